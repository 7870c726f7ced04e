// Hertz's and Mindlin's springs, from two elastic materials.
#ifndef PRILL_LAWS_ELASTIC_H
#define PRILL_LAWS_ELASTIC_H

#include "laws/dashpot.h"

#ifndef __OPENCL_VERSION__
// clang-format off
#define ELASTIC_KEYS \
    {.offset = SURFACE(young), .unit = {1, -1, -2}}, {.offset = SURFACE(poisson)}, {.offset = SURFACE(restitution)}, \
    {.offset = SURFACE(friction)}, {.offset = SURFACE(rolling_friction)}
// clang-format on

// E*, the modulus of a contact.
static inline double effective_young(const prill_surface *a, const prill_surface *b) {
    return 1 / ((1 - a->poisson * a->poisson) / a->young + (1 - b->poisson * b->poisson) / b->young);
}

// The stiffnesses are 2 E* and 8 G*. Returns what the materials lack, or null.
static inline const char *derive_elastic(const law_materials *given, dashpot *springs) {
    const prill_surface *a = &given->first, *b = &given->second;
    const double young = effective_young(a, b);
    const double shear =
        1 / (2 * (2 - a->poisson) * (1 + a->poisson) / a->young + 2 * (2 - b->poisson) * (1 + b->poisson) / b->young);
    const double loss = 2 * sqrt(5.0 / 6) * damping_ratio(given->pair.restitution);
    *springs = (dashpot){.stiffness = 2 * young,
                         .tangential_stiffness = 8 * shear,
                         .loss = loss * sqrt(2 * young),
                         .tangential_loss = loss * sqrt(8 * shear),
                         .friction = given->pair.friction,
                         .rolling_friction = given->pair.rolling_friction};
    return isfinite(2 * young) ? NULL : isnan(young) ? "young, for each material" : "one of the two not to be rigid";
}

static inline double elastic_duration(dashpot springs, head_on_impact hit) {
    return stiffening_duration(springs.stiffness * (4.0 / 15 * sqrt(hit.radius)), 2.5, hit);
}
#endif

#endif
