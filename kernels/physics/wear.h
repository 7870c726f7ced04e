// The volume that a contact wears from a wall. Both coefficients are a volume for each unit of energy.
#ifndef PRILL_PHYSICS_WEAR_H
#define PRILL_PHYSICS_WEAR_H

#include "physics/impact.h"

typedef struct {
    real archard, finnie;
} wear_law;

// Finnie's m v^2 f(angle), written in the velocity's two parts. That is the sphere's, relative to the surface.
FORMULA real cutting_of(real inverse_mass, real3 velocity, real3 normal) {
    const real down = greatest(-dot3(velocity, normal), REAL(0.0)), across = length3(tangential3(velocity, normal));
    const real cut =
        REAL(3.0) * down <= across ? down * (REAL(2.0) * across - REAL(3.0) * down) : across * across / REAL(3.0);
    return ratio(cut, inverse_mass);
}

// An impact slips for as much of its normal impulse as its friction shows, and slows steadily as it does.
FORMULA real wear_of_impact(wear_law law, striker own, real3 wall_spin, real3 normal, real3 velocity, impact hit,
                            real friction) {
    const real3 before = slip_velocity(velocity, scale3(subtract3(own.spin, wall_spin), own.radius), normal);
    const real3 after = slip_velocity(add_scaled3(velocity, hit.impulse, own.inverse_mass),
                                      scale3(subtract3(hit.spin, wall_spin), own.radius), normal);
    const real pressed = dot3(hit.impulse, normal), grip = length3(tangential3(hit.impulse, normal));
    const real slipping = grip < friction * pressed ? ratio(grip, friction) : pressed;
    return law.archard * slipping * REAL(0.5) * (length3(before) + length3(after)) +
           law.finnie * cutting_of(own.inverse_mass, velocity, normal);
}

// A lasting contact slips while its friction is at Coulomb's limit.
FORMULA real wear_of_substep(wear_law law, real3 impulse, real3 normal, real3 slip, real friction) {
    const real pressed = dot3(impulse, normal);
    return length3(tangential3(impulse, normal)) >= REAL(0.999) * friction * pressed
               ? law.archard * pressed * length3(slip)
               : REAL(0.0);
}

// A soft contact slips by as much as its surfaces move and its spring does not stretch. What is left of a spring that
// holds is rounding.
FORMULA real soft_slip(real3 slip, real3 normal, real3 stretch, real3 new_stretch, real dt) {
    const real3 wanted = add_scaled3(tangential3(stretch, normal), slip, dt);
    const real slipped = length3(subtract3(wanted, new_stretch));
    return slipped > REAL(1e-5) * length3(wanted) ? least(slipped, length3(slip) * dt) : REAL(0.0);
}

// A soft impact is counted in its first step: the one before, it did not overlap.
FORMULA real wear_of_soft_step(wear_law law, real inverse_mass, real3 velocity, real3 normal, real overlap,
                               real normal_force, real slipped, real dt) {
    const mask begins = (overlap > REAL(0.0)) & (overlap <= -dot3(velocity, normal) * dt);
    return law.archard * greatest(normal_force, REAL(0.0)) * slipped +
           (begins ? law.finnie * cutting_of(inverse_mass, velocity, normal) : REAL(0.0));
}

#endif
