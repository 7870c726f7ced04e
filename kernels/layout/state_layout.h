// The words of a sphere's state on a device. Compiled both as C and as OpenCL C.
#ifndef PRILL_LAYOUT_STATE_LAYOUT_H
#define PRILL_LAYOUT_STATE_LAYOUT_H

#include "layout/columns.h"

#define FIELD_COLUMNS(name, NAME, shape, floats, length_power, time_power)                                             \
    NAME, NAME##_LAST = NAME + 3 * (floats)-1, // NOLINT
enum column {
    VECTOR_COLUMNS(FIELD_COLUMNS) RADIUS,
    INVERSE_MASS, // also of a fixed sphere
    VIRIAL,       // the forces' virial plus twice the kinetic energy, integrated over time
    VIRIAL_REMAINDER,
    ID,
    TRAITS,
    HISTORY_ROW, // where the history of the last step is
    HISTORY_COUNT,
    NORMAL_FORCE, // the sum of the normal forces in the force solver's last step, and their number
    TOUCHING,
    COLUMNS
};

enum trait {
    MATERIAL_BITS = 0xff,
    LEVEL_SHIFT = 8,
    LEVEL_BITS = 0xf,
    FIXED = 1 << 12,
    LOADED = 1 << 13,
    REMOVED = 1 << 14, // also marks the padding after the last sphere; always with FIXED
    PILED = 1 << 15,   // pressed by another sphere, not only by walls
    GHOST = 1 << 20,   // another rank steps it, and what this one makes of it is overwritten

    IDLE = FIXED | GHOST,        // either of these: no force on it counts
    UNCOUNTED = REMOVED | GHOST, // no sum takes it in

    // These last only through a step of the impulse solver.
    CROWDED = 1 << 16, // struck in one of the last rounds
    DEEP = 1 << 17,    // the sub-steps have left it far into a partner
    STRUCK = 1 << 18,
    RECAST = 1 << 19, // its path has become the point where the step ends
};

#endif
