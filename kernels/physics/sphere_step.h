// What a column that changes with each step is told of that step. Its formula is in a file under kernels/columns.
#ifndef PRILL_PHYSICS_SPHERE_STEP_H
#define PRILL_PHYSICS_SPHERE_STEP_H

#include "physics/real.h"

// The sphere is as the step leaves it. Where a step is taken in parts, each part is a step here.
typedef struct {
    real3 velocity;
    real radius, inverse_mass; // also of a fixed sphere
    real dt;
} sphere_step;

#endif
