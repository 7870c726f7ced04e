// What the two simplified JKR models of LIGGGHTS share: a pull in proportion to an area, while the surfaces overlap.
#ifndef PRILL_COHESION_BY_AREA_H
#define PRILL_COHESION_BY_AREA_H

#include "cohesion/cohesion.h"

struct attraction {
    real energy_density;
};

enum { OUTLASTS_TOUCH = false };

FORMULA real cohesion_reach(const attraction *with, real radius, real other_radius) {
    return REAL(0.0);
}

#ifndef __OPENCL_VERSION__
static inline const char *derive_by_area(const prill_surface *pair, attraction *with) {
    with->energy_density = pair->cohesion_energy_density;
    return isnan(with->energy_density) ? "cohesion_energy_density, for each material; 0 is none" : NULL;
}

#define BY_AREA                                                                                                        \
    .keys = {{.offset = SURFACE(cohesion_energy_density), .unit = {1, -1, -2}}}, .derive = derive_by_area, PULL_FORMULAS
#endif

#endif
