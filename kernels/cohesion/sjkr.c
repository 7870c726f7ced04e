// LIGGGHTS's sjkr. Its area is that of the circle in which the two surfaces cut.
#include "cohesion/by_area.h"

// Heron's formula, as a product that keeps its digits however small the overlap.
FORMULA real cohesion_pull(const attraction *with, real radius, real other_radius, real overlap) {
    const real depth = clamped(overlap, REAL(0.0), REAL(2.0) * smaller_radius(radius, other_radius));
    const real distance = radius + other_radius - depth;
    const real rest = REAL(2.0) * radius - depth, other_rest = REAL(2.0) * other_radius - depth;
    const real of_pair = ratio(rest * other_rest * (REAL(2.0) * distance + depth), REAL(4.0) * distance * distance);
    return with->energy_density * PI * depth * (other_radius > REAL(0.0) ? of_pair : rest);
}

#ifndef __OPENCL_VERSION__
const cohesion_model sjkr_cohesion = {BY_AREA};
#endif
