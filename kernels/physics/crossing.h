// Counting how often a moving centre passes a plane.
#ifndef PRILL_PHYSICS_CROSSING_H
#define PRILL_PHYSICS_CROSSING_H

#include "physics/motion.h"

// The passes along the normal, less those against it. `before` and `after` are the centre's heights above the plane,
// as it is stored. So the passes of successive steps add up exactly, however long a sphere lingers at the plane.
//
// Across a periodic axis the plane and both centres lie within one period. The `advance` along the normal, which is not
// wrapped, then tells the number of whole laps. Along any other axis `inverse_period` is zero.
FORMULA real passes_of_plane(real before, real after, real advance, real inverse_period) {
    const real sides = (after > REAL(0.0) ? REAL(1.0) : REAL(0.0)) - (before > REAL(0.0) ? REAL(1.0) : REAL(0.0));
    return sides + nearest_whole((advance - (after - before)) * inverse_period);
}

enum { MOST_LAPS = 16 }; // that are looked at in one step; the rest are taken to be like them

// Those of the passes that lie within `radius` of the plane's point, or of its images. The centre came by `travel`, and
// has ended at `offset` from that point and `after` above the plane. The `period` along the normal may be zero.
FORMULA real passes_of_disc(real passes, real after, real3 offset, real3 travel, real3 normal, real period, real radius,
                            periods box) {
    const mask is_upwards = passes > REAL(0.0),
               has_lapped = (is_upwards & (after <= REAL(0.0))) | (!is_upwards & (after > REAL(0.0)));
    const real laps = least(magnitude(passes), (real)(MOST_LAPS)), advance = magnitude(dot3(travel, normal));
    real beyond = has_lapped ? period - magnitude(after) : magnitude(after), hits = REAL(0.0);
    for (int lap = 0; any_lane((real)(lap) < laps); lap++, beyond += period) {
        const real3 passed = add_scaled3(offset, travel, -least(ratio(beyond, advance), REAL(1.0)));
        const real3 aside = tangential3(nearest_image(passed, box), normal);
        hits += (((real)(lap) < laps) & (dot3(aside, aside) <= radius * radius)) ? REAL(1.0) : REAL(0.0);
    }
    return passes * ratio(hits, laps);
}

#endif
