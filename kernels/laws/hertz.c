// Hertz's law, with Mindlin's tangential spring. Both springs stiffen with the radius of the circle of contact.
#include "laws/dashpot.h"
#include "laws/on_touch.h"

struct coefficients {
    dashpot springs; // the stiffnesses are 2 E* and 8 G*
};

FORMULA soft_contact law_force(const coefficients *with, soft_pair pair, soft_history *history, bool rolls, real dt) {
    const real width = sqrt(reduced_radius(pair.own.radius, pair.other.radius) * greatest(pair.overlap, REAL(0.0)));
    friction_springs springs = damped_springs(with->springs, pair, width, REAL(2.0) / REAL(3.0));
    springs.twists = true;
    return with_friction(springs, pair, history, rolls, dt);
}

#ifndef __OPENCL_VERSION__
static const char *derive(const law_materials *given, coefficients *with) {
    const prill_surface *a = &given->first, *b = &given->second;
    const double young = 1 / ((1 - a->poisson * a->poisson) / a->young + (1 - b->poisson * b->poisson) / b->young);
    const double shear =
        1 / (2 * (2 - a->poisson) * (1 + a->poisson) / a->young + 2 * (2 - b->poisson) * (1 + b->poisson) / b->young);
    const double loss = 2 * sqrt(5.0 / 6) * damping_ratio(given->pair.restitution);
    with->springs = (dashpot){.stiffness = 2 * young,
                              .tangential_stiffness = 8 * shear,
                              .loss = loss * sqrt(2 * young),
                              .tangential_loss = loss * sqrt(8 * shear),
                              .friction = given->pair.friction,
                              .rolling_friction = given->pair.rolling_friction};
    return isfinite(2 * young) ? NULL : isnan(young) ? "young, for each material" : "one of the two not to be rigid";
}

static time_scale time_scale_of(const coefficients *with, head_on_impact hit) {
    const double factor = with->springs.stiffness * (4.0 / 15 * sqrt(hit.radius));
    return damped_time_scale(with->springs, stiffening_duration(factor, 2.5, hit));
}

const contact_law hertz_law = {
    .keys = {{.offset = SURFACE(young), .unit = {1, -1, -2}},
             {.offset = SURFACE(poisson)},
             {.offset = SURFACE(restitution)},
             {.offset = SURFACE(friction)},
             {.offset = SURFACE(rolling_friction)}},
    .derive = derive,
    .time_scale = time_scale_of,
    LAW_FORMULAS,
};
#endif
