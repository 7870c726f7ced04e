// LIGGGHTS's sjkr2. Between spheres its area is about twice sjkr's, and against a wall about the same.
#include "cohesion/by_area.h"

FORMULA real cohesion_pull(const attraction *with, real radius, real other_radius, real overlap) {
    const real factor = other_radius > REAL(0.0) ? REAL(4.0) * PI : REAL(2.0) * PI;
    return with->energy_density * factor * reduced_radius(radius, other_radius) * greatest(overlap, REAL(0.0));
}

#ifndef __OPENCL_VERSION__
const cohesion_model sjkr2_cohesion = {BY_AREA};
#endif
