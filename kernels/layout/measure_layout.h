// What the host and the kernels that measure must agree on. Compiled both as C and as OpenCL C.
#ifndef PRILL_LAYOUT_MEASURE_LAYOUT_H
#define PRILL_LAYOUT_MEASURE_LAYOUT_H

#include "layout/wall_layout.h"
#include "physics/stress.h"

// A sum of floats with no rounding, in bins as the loads on walls are. Each bin is two words, the low one first.
typedef struct exact_sum {
    uint32_t words[2 * LOAD_BINS];
} exact_sum;

#define ANY_MATERIAL 0xffffffffu

// The buffer `counting_planes` has one for each probe that is a plane.
typedef struct counting_plane {
    float point[3], remainder[3], normal[3];
    float period, inverse_period; // along the normal, or zero
    float radius;                 // of a disc, or zero
    uint32_t material;            // or ANY_MATERIAL
    exact_sum crossed;            // the mass, in the steps since the host wrote this
} counting_plane;

// The buffer `measuring` has a request, then its boxes, and then for each stripe the totals and each box's sums.
typedef struct measure_request {
    uint32_t boxes, stripes;
    uint32_t wants_forces, wants_loads; // the latter of each sphere
    float since_springs;                // the time since the force solver's springs were last stretched
    float ahead;                        // the time over which the impulse solver's impacts are foreseen, or zero
    float gradient[6];                  // of the flow of a cell that deforms
    uint32_t deepest;                   // a result: the bits of the greatest overlap, in smaller diameters
} measure_request;

// A probe that is a box or a cylinder. The middle of a cylinder is in `low`.
typedef struct measured_box {
    float low[3], low_remainder[3], high[3], high_remainder[3];
    uint32_t wraps[3];                  // it lies across a periodic face, so its high face is below its low one
    float axis[3], radius, half_length; // of a cylinder; a box has no radius
    uint32_t material;                  // or ANY_MATERIAL
    float velocity[3];                  // the mean of its spheres, once that is known
} measured_box;

enum total {
    TOTAL_KINETIC,
    TOTAL_ROTATIONAL,
    TOTAL_POTENTIAL, // zero at the model's origin; with the weight, the host moves that to the user's
    TOTAL_WEIGHT,
    TOTAL_MOMENTUM = TOTAL_WEIGHT + 3,
    TOTAL_RADII = TOTAL_MOMENTUM + 3,
    TOTAL_SQUARED_SPEEDS, // relative to the flow of a cell that deforms
    TOTAL_CONTACTS,
    TOTAL_OVERLAPPING,
    TOTAL_OVERLAPS,
    TOTAL_STRESS, // of a cell that deforms, times its volume
    TOTALS = TOTAL_STRESS + STRESS_PARTS
};

enum box_sum {
    BOX_COUNT,
    BOX_COVERED, // the radii, to the power of the dimensions
    BOX_MASS,
    BOX_MOMENTUM,
    BOX_DRIFT = BOX_MOMENTUM + 3, // the momentum relative to the box's velocity
    BOX_STRESS = BOX_DRIFT + 3,   // times the volume
    BOX_SUMS = BOX_STRESS + STRESS_PARTS
};
#define FIRST_BOX_SUM(box) (TOTALS + (box)*BOX_SUMS)

// Spheres' loads are left in the buffer `found`, in slices. The id of a sphere that has been removed is NONE.
enum measured_column {
    MEASURED_ID,
    MEASURED_CONTACTS,
    MEASURED_FORCE,
    MEASURED_PRESSING = MEASURED_FORCE + 3,
    MEASURED_COLUMNS
};

#define MEASURE_STAGES(X) X(sum_motion) X(sum_contacts)
#define PARTED_STAGES(X) X(clear_slots) X(enter_slots) X(link_parted) // only under the impulse solver

#endif
