// A pendular bridge of liquid, in the short form of Willett, Adams, Johnson and Seville. It breaks at Lian's distance.
#include "cohesion/cohesion.h"

struct attraction {
    real tension; // 2 pi times the surface tension and the cosine of the wetting angle
    real inverse_volume, rupture_gap;
};

enum { OUTLASTS_TOUCH = true };

FORMULA real cohesion_reach(const attraction *with, real radius, real other_radius) {
    return with->rupture_gap;
}

// In overlap the pull stays what it is at touching.
FORMULA real cohesion_pull(const attraction *with, real radius, real other_radius, real overlap) {
    const real mean_radius = REAL(2.0) * reduced_radius(radius, other_radius);
    const real gap = greatest(-overlap, REAL(0.0)) * sqrt(mean_radius * with->inverse_volume);
    return with->tension * mean_radius / (REAL(1.0) + gap * (REAL(1.05) + REAL(2.5) * gap));
}

#ifndef __OPENCL_VERSION__
static const char *derive(const prill_surface *pair, attraction *with) {
    const double angle = pair->wetting_degrees * PI / 180, volume = pair->bridge_volume;
    const bool is_wet = pair->surface_tension > 0 && volume > 0;
    *with = is_wet
                ? (attraction){2 * PI * pair->surface_tension * cos(angle), 1 / volume, (1 + angle / 2) * cbrt(volume)}
                : (attraction){0};
    return isnan(pair->surface_tension + volume) ? "surface_tension and bridge_volume, for each material; 0 is dry"
                                                 : NULL;
}

const cohesion_model liquid_cohesion = {
    .keys = {{.offset = SURFACE(surface_tension), .unit = {1, 0, -2}},
             {.offset = SURFACE(bridge_volume), .unit = {0, 3, 0}},
             {.offset = SURFACE(wetting_degrees)}},
    .is_for_rigid = true,
    .derive = derive,
    PULL_FORMULAS,
};
#endif
