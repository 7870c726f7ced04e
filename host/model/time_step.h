// The choice of dt.
#ifndef PRILL_MODEL_TIME_STEP_H
#define PRILL_MODEL_TIME_STEP_H

#include "model/model.h"

// Zero where nothing sets a time scale. It allows for rules once time_rules has sampled them.
double advised_dt(const model *world);

// Steps in a unit of time, such that in each the acceleration `pull` moves a resting sphere under 1/2000 of `diameter`.
double resting_rate(double pull, double diameter);

// The fastest that two spheres, or a sphere and a wall, are likely to meet.
double closing_speed(const model *world);

// The greatest speed of any part of a wall that may matter to the spheres.
double fastest_wall(const model *world);

// The shortest of any sphere that moves; NaN if none has a finite Young's modulus.
double rayleigh_time(const model *world);

#endif
