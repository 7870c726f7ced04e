// The choice of dt.
#ifndef PRILL_MODEL_TIME_STEP_H
#define PRILL_MODEL_TIME_STEP_H

#include "contact/law_table.h"
#include "model/model.h"

// Zero where nothing sets a time scale. It allows for rules once time_rules has sampled them.
double advised_dt(const model *world);

// Steps in a unit of time, such that in each the acceleration `pull` moves a resting sphere under 1/2000 of `diameter`.
double resting_rate(double pull, double diameter);

// The fastest that two spheres, or a sphere and a wall, are likely to meet.
double closing_speed(const model *world);

// The greatest speed of any part of a wall that may matter to the spheres.
double fastest_wall(const model *world);

// Under the force solver, the impact that needs the shortest step. Its advised_dt is infinite if there is none.
typedef struct brief_impact {
    coefficients with;
    head_on_impact hit;
    double advised_dt;
} brief_impact;

brief_impact briefest_impact(const model *world);

// The shortest of any sphere that moves; NaN if none has a finite Young's modulus.
double rayleigh_time(const model *world);

#endif
