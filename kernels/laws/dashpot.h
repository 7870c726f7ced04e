// A spring with a dashpot beside it, both along the normal and along the surface: what Hertz's law and Hooke's share.
#ifndef PRILL_LAWS_DASHPOT_H
#define PRILL_LAWS_DASHPOT_H

#include "laws/friction.h"

// The stiffnesses are per unit of the contact's width, which is its radius under Hertz's law and 1 under Hooke's.
typedef struct {
    real stiffness, tangential_stiffness;
    real drag, tangential_drag; // damping per unit of reduced mass
    real loss, tangential_loss; // from restitution: damping per square root of reduced mass times width
    real friction, rolling_friction;
} dashpot;

// The elastic force is `secant` times the stiffness times the overlap; that is less than 1 for a spring that stiffens.
FORMULA friction_springs damped_springs(dashpot with, soft_pair pair, real width, real secant) {
    const real root_of_mass = inverse_root(pair.own.inverse_mass + pair.other.inverse_mass);
    const real mass = root_of_mass * root_of_mass, root = root_of_mass * sqrt(width);
    const real parting = dot3(subtract3(pair.own.velocity, pair.other.velocity), pair.normal);
    const real stiffness = with.stiffness * width;
    const real normal_force = secant * stiffness * pair.overlap - (with.drag * mass + with.loss * root) * parting;
    const friction_springs made = {.normal_force = normal_force,
                                   .normal_stiffness = stiffness,
                                   .pressing = magnitude(normal_force),
                                   .stiffness = with.tangential_stiffness * width,
                                   .damping = with.tangential_drag * mass + with.tangential_loss * root,
                                   .friction = with.friction,
                                   .rolling_friction = with.rolling_friction};
    return made;
}

#ifndef __OPENCL_VERSION__
// Of a linear spring that has this restitution.
static inline double damping_ratio(double restitution) {
    return restitution > 0 ? -log(restitution) / hypot(PI, log(restitution)) : 1;
}

static inline time_scale damped_time_scale(dashpot with, double duration) {
    return (time_scale){duration, with.loss / (2 * sqrt(with.stiffness)) +
                                      greatest(with.drag, with.tangential_drag) * duration / (2 * PI)};
}
#endif

#endif
