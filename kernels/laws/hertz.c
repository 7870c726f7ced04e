// Hertz's law, with Mindlin's tangential spring. Both springs stiffen with the radius of the circle of contact.
#include "laws/elastic.h"
#include "laws/on_touch.h"

struct coefficients {
    dashpot springs;
};

FORMULA soft_contact law_force(const coefficients *with, soft_pair pair, soft_history *history, bool rolls, real dt) {
    friction_springs springs = damped_springs(with->springs, pair, hertz_radius(pair), REAL(2.0) / REAL(3.0));
    springs.twists = true;
    return with_friction(springs, pair, history, rolls, dt);
}

#ifndef __OPENCL_VERSION__
static const char *derive(const law_materials *given, coefficients *with) {
    return derive_elastic(given, &with->springs);
}

static time_scale time_scale_of(const coefficients *with, head_on_impact hit) {
    return damped_time_scale(with->springs, elastic_duration(with->springs, hit));
}

const contact_law hertz_law = {
    .keys = {ELASTIC_KEYS},
    .derive = derive,
    .time_scale = time_scale_of,
    LAW_FORMULAS,
};
#endif
