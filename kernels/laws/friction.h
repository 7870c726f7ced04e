// Sliding and rolling friction, as springs that slip, for any law that wants them.
#ifndef PRILL_LAWS_FRICTION_H
#define PRILL_LAWS_FRICTION_H

#include "laws/law.h"

typedef struct {
    real3 force, stretch;
    mask slips;
} spring_response;

// A spring and a dashpot that slip at `limit`. On slipping, the spring is reset to what gives the capped force.
FORMULA spring_response stretched(real3 stretch, real3 rate, real stiffness, real damping, real limit, real dt) {
    stretch = add_scaled3(stretch, rate, dt);
    const real3 viscous = scale3(rate, damping);
    const real3 wanted = add_scaled3(viscous, stretch, stiffness);
    const real size_squared = dot3(wanted, wanted);
    const mask slips = size_squared > limit * limit;
    const real3 held = scale3(wanted, slips ? limit * inverse_root(size_squared) : REAL(1.0));
    const real compliance = stiffness > REAL(0.0) ? reciprocal(stiffness) : REAL(0.0);
    const spring_response made = {scale3(held, REAL(-1.0)),
                                  choose3(slips, scale3(subtract3(held, viscous), compliance), stretch), slips};
    return made;
}

// Rolling friction is an elastic-plastic spring (Ai, Chen, Rotter and Ooi's model C), damped at 0.3 of critical. In
// fast rolling the dashpot alone passes the limit. The spring is then left slack, and not wound backwards to make up
// the difference: as Hertz's stiffness grew through an impact, that would reverse the torque.
FORMULA spring_response rolled(soft_body own, soft_body other, real3 roll, real normal_stiffness, real normal_force,
                               real rolling_friction, real dt) {
    const real arm = rolling_friction * reduced_radius(own.radius, other.radius);
    const real stiffness = REAL(2.25) * normal_stiffness * arm * arm;
    const real lever = rim_lever(own.radius, other.radius);
    const real ease = ratio(own.inverse_mass, own.radius * own.radius) + ratio(other.inverse_mass, lever * lever);
    const real damping = REAL(0.6) * sqrt(ratio(stiffness, SPIN_EASE * ease));
    spring_response made = stretched(roll, relative_spin(own.rim, own.radius, other.rim, other.radius), stiffness,
                                     damping, arm * normal_force, dt);
    made.stretch = choose3(made.slips & (dot3(made.stretch, made.force) > REAL(0.0)), zero3(), made.stretch);
    return made;
}

// Velocities are those of half a step before the normal's time. Taken together as they are, a sphere that only rolls
// seems to slip, and the springs gather the error until a fine sphere hangs between coarse ones (arXiv:2410.14798).
// This is the slip about the earlier normal, n - v dt / (2 distance). Of the difference it keeps what remains in pure
// rolling, which comes from spin about the normal. The distance is that of touching; a wall's normal does not turn.
FORMULA real3 synchronised_slip(soft_body own, soft_body other, real3 normal, real dt) {
    const real3 velocity = subtract3(own.velocity, other.velocity), rims = add3(own.rim, other.rim);
    const real lag = other.radius > REAL(0.0) ? REAL(0.5) * dt * reciprocal(own.radius + other.radius) : REAL(0.0);
    return slip_velocity(velocity, add_scaled3(rims, velocity, lag * dot3(rims, normal)), normal);
}

// A spring turns about the normal at the mean of the two spheres' spins. One that kept its direction would, as a sphere
// rolls round a cleft, come to point into the cleft and wedge it there.
FORMULA real3 twisted(real3 shear, soft_body own, soft_body other, real3 normal, real dt) {
    const real own_twist = dot3(own.rim, normal) * reciprocal(own.radius);
    const real other_twist = dot3(other.rim, normal) * reciprocal(rim_lever(own.radius, other.radius));
    const real angle = other.radius > REAL(0.0) ? REAL(0.5) * dt * (own_twist + other_twist) : REAL(0.0);
    return add_scaled3(shear, cross3(normal, shear), angle);
}

// What a law has found along the normal, and what it makes of friction's springs as the contact now is.
typedef struct {
    real normal_force, normal_stiffness;
    real pressing; // the force that the two coefficients of friction multiply; never negative
    real stiffness, damping, friction, rolling_friction;
    bool twists; // the sliding spring turns about the normal with the spheres
} friction_springs;

FORMULA soft_contact with_friction(friction_springs with, soft_pair pair, soft_history *history, bool rolls, real dt) {
    const real3 slip = synchronised_slip(pair.own, pair.other, pair.normal, dt);
    const real3 kept = tangential3(history->shear, pair.normal);
    const spring_response shear = stretched(with.twists ? twisted(kept, pair.own, pair.other, pair.normal, dt) : kept,
                                            slip, with.stiffness, with.damping, with.friction * with.pressing, dt);
    history->shear = shear.stretch;
    soft_contact made = {
        {add_scaled3(shear.force, pair.normal, with.normal_force), zero3()}, shear.force, with.normal_force};
    if (rolls) {
        const spring_response roll = rolled(pair.own, pair.other, history->roll, with.normal_stiffness, with.pressing,
                                            with.rolling_friction, dt);
        made.applied.rolling_torque = roll.force;
        history->roll = roll.stretch;
    }
    return made;
}

#endif
