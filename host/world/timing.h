// The choice of dt, and of the number of sub-steps.
#ifndef PRILL_WORLD_TIMING_H
#define PRILL_WORLD_TIMING_H

#include "model/backend.h"

enum {
    MOST_SUBSTEPS = 64,
    SUBSTEP_REVIEW = 16, // steps between changes; tied to the step count, so that results repeat
};

// Zero where nothing sets a time scale. It allows for rules once time_rules has sampled them.
double advised_dt(const model *world);

// Steps in a unit of time, such that in each the acceleration `pull` moves a resting sphere under 1/2000 of `diameter`.
double resting_rate(double pull, double diameter);

// The fastest that two spheres, or a sphere and a wall, are likely to meet.
double closing_speed(const model *world);

firmness first_firmness(void);

// Follows the strain of the last step. False if even the most sub-steps are too few.
bool review_firmness(firmness *contacts, strain last);

#endif
