// Hooke's law: linear springs and dashpots. It is LAMMPS's gran/hooke/history, so its sliding spring does not twist.
#include "laws/dashpot.h"
#include "laws/on_touch.h"

struct coefficients {
    dashpot springs;
};

FORMULA soft_contact law_force(const coefficients *with, soft_pair pair, soft_history *history, bool rolls, real dt) {
    return with_friction(damped_springs(with->springs, pair, REAL(1.0), REAL(1.0)), pair, history, rolls, dt);
}

#ifndef __OPENCL_VERSION__
static const char *derive(const law_materials *given, coefficients *with) {
    const prill_surface *pair = &given->pair;
    dashpot made = {.stiffness = pair->stiffness,
                    .drag = given_or(pair->damping, 0),
                    .friction = pair->friction,
                    .rolling_friction = pair->rolling_friction};
    made.tangential_stiffness = given_or(pair->tangential_stiffness, 2 * made.stiffness / 7);
    made.tangential_drag = given_or(pair->tangential_damping, made.drag / 2);
    made.loss = isnan(pair->damping) ? 2 * damping_ratio(pair->restitution) * sqrt(made.stiffness) : 0;
    made.tangential_loss = isnan(pair->tangential_damping) ? made.loss / 2 : 0;
    with->springs = made;
    return isfinite(made.stiffness) ? NULL : "a stiffness";
}

static time_scale time_scale_of(const coefficients *with, head_on_impact hit) {
    const double stiffer = greatest(with->springs.stiffness, with->springs.tangential_stiffness);
    return damped_time_scale(with->springs, PI * sqrt(hit.reduced_mass / stiffer));
}

const contact_law hooke_law = {
    .keys = {{.offset = SURFACE(stiffness), .unit = {1, 0, -2}},
             {.offset = SURFACE(tangential_stiffness), .unit = {1, 0, -2}, .needs_friction = true},
             {.offset = SURFACE(damping), .unit = {0, 0, -1}},
             {.offset = SURFACE(tangential_damping), .unit = {0, 0, -1}, .needs_friction = true},
             {.offset = SURFACE(restitution), .yields_to_damping = true},
             {.offset = SURFACE(friction)},
             {.offset = SURFACE(rolling_friction)}},
    .derive = derive,
    .time_scale = time_scale_of,
    LAW_FORMULAS,
};
#endif
