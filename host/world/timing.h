// The choice of dt, and of the number of sub-steps.
#ifndef PRILL_WORLD_TIMING_H
#define PRILL_WORLD_TIMING_H

#include "model/backend.h"

enum {
    FIRST_SUBSTEPS = 6,
    FEWEST_SUBSTEPS = 4,
    MOST_SUBSTEPS = 64,
    SUBSTEP_REVIEW = 16, // steps between changes; tied to the step count, so that results repeat
};

// Zero where nothing moves or accelerates.
double advised_dt(const model *world);

// May be more than MOST_SUBSTEPS.
uint32_t needed_substeps(uint32_t substeps, strain last);

#endif
