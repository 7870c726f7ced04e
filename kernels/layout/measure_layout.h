// What the host and the kernels that measure must agree on. Compiled both as C and as OpenCL C.
#ifndef PRILL_LAYOUT_MEASURE_LAYOUT_H
#define PRILL_LAYOUT_MEASURE_LAYOUT_H

#include "layout/wall_layout.h"

// A sum of floats with no rounding, in bins as the loads on walls are. Each bin is two words, the low one first.
typedef struct exact_sum {
    uint32_t words[2 * LOAD_BINS];
} exact_sum;

// The buffer `counting_planes` has one for each probe that is a plane.
typedef struct counting_plane {
    float point[3], remainder[3], normal[3];
    float inverse_period; // along the normal, or zero
    exact_sum crossed;    // the mass, in the steps since the host wrote this
} counting_plane;

#endif
