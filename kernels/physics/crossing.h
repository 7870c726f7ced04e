// Counting how often a moving centre passes a plane.
#ifndef PRILL_PHYSICS_CROSSING_H
#define PRILL_PHYSICS_CROSSING_H

#include "physics/real.h"

// The passes along the normal, less those against it. `before` and `after` are the centre's heights above the plane,
// as it is stored. So the passes of successive steps add up exactly, however long a sphere lingers at the plane.
//
// Across a periodic axis the plane and both centres lie within one period. The `advance` along the normal, which is not
// wrapped, then tells the number of whole laps. Along any other axis `inverse_period` is zero.
FORMULA real passes_of_plane(real before, real after, real advance, real inverse_period) {
    const real sides = (after > REAL(0.0) ? REAL(1.0) : REAL(0.0)) - (before > REAL(0.0) ? REAL(1.0) : REAL(0.0));
    return sides + nearest_whole((advance - (after - before)) * inverse_period);
}

#endif
