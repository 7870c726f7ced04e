// The choice of the number of sub-steps.
#ifndef PRILL_WORLD_TIMING_H
#define PRILL_WORLD_TIMING_H

#include "model/backend.h"
#include "model/time_step.h"

enum {
    MOST_SUBSTEPS = 64,
    SUBSTEP_REVIEW = 16, // steps between changes; tied to the step count, so that results repeat
};

firmness first_firmness(void);

// Follows the strain of the last step. False if even the most sub-steps are too few.
bool review_firmness(firmness *contacts, strain last);

#endif
