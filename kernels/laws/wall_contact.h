// What a soft contact does to a wall that wears, or that is a servo. These serve any law.
#ifndef PRILL_LAWS_WALL_CONTACT_H
#define PRILL_LAWS_WALL_CONTACT_H

#include "laws/law.h"
#include "physics/wear.h"

FORMULA real wear_of_soft_contact(wear_law law, soft_pair pair, real normal_force, real3 stretch, real3 new_stretch,
                                  real dt) {
    const real3 velocity = subtract3(pair.own.velocity, pair.other.velocity);
    const real3 slip = slip_velocity(velocity, add3(pair.own.rim, pair.other.rim), pair.normal);
    return wear_of_soft_step(law, pair.own.inverse_mass, velocity, pair.normal, pair.overlap, normal_force,
                             soft_slip(slip, pair.normal, stretch, new_stretch, dt), dt);
}

// A servo asks the law for the force that its speed adds in a step: once with both at rest, and once as the wall
// presses on at this speed, which deepens the contact by a hundredth.
FORMULA real probing_speed(soft_pair pair, real dt) {
    return REAL(0.01) * greatest(pair.overlap, REAL(1e-6) * pair.own.radius) / dt;
}

FORMULA soft_pair probed_pair(soft_pair pair, real speed, real dt) {
    pair.own.velocity = pair.own.rim = pair.other.rim = zero3();
    pair.other.velocity = scale3(pair.normal, speed);
    pair.overlap += speed * dt;
    return pair;
}

#endif
