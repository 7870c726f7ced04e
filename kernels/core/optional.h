// The optional columns of layout/columns.h, which lie in a buffer of their own. A world has only those that it was
// given.
#ifndef PRILL_CORE_OPTIONAL_H
#define PRILL_CORE_OPTIONAL_H

#include "core/world.h"
#include "physics/sphere_step.h"

// This stands for an #include of every file in kernels/columns.
#include "columns/"

// A macro, since an array in the settings must never be given a variable index.
#define HAS_OPTIONAL(w, name) ((w)->set.optional_starts[OPTIONAL_##name] != NONE)
#define OPTIONAL_HOME(w, array, first, name)                                                                           \
    ((array) + HOME_AMONG(first, SLICE, (w)->set.optional_width) + (w)->set.optional_starts[OPTIONAL_##name] * SLICE)

FORMULA real3 with_external_torque(const world *w, uint first, real3 torque) {
    return HAS_OPTIONAL(w, external_torque)
               ? add3(torque, read3(OPTIONAL_HOME(w, w->optional, first, external_torque), 0))
               : torque;
}

// To a float's precision, and zero in a world that has none.
FORMULA real temperature_of(const world *w, uint first) {
    return HAS_OPTIONAL(w, temperature) ? REALS_IN(OPTIONAL_HOME(w, w->optional, first, temperature), 0) : REAL(0.0);
}

FORMULA void advance_optional_columns(const world *w, uint first, sphere_step step) {
#define ADVANCE(name, shape, mass_power, length_power, time_power, changes)                                            \
    IF_##changes(if (HAS_OPTIONAL(w, name)) {                                                                          \
        global uint *home = OPTIONAL_HOME(w, w->optional, first, name);                                                \
        real values[WIDTH_OF(shape)];                                                                                  \
        for (uint k = 0; k < WIDTH_OF(shape); k++)                                                                     \
            values[k] = REALS_IN(home, k);                                                                             \
        advance_##name(values, step);                                                                                  \
        for (uint k = 0; k < WIDTH_OF(shape); k++)                                                                     \
            write1(home, k, values[k]);                                                                                \
    })
    OPTIONAL_COLUMNS(ADVANCE)
#undef ADVANCE
}

#endif
