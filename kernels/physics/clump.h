// A clump: spheres that move as one rigid body. Its orientation takes its principal axes to the world's, and an arm
// leads from its centre of mass to the centre of a member.
#ifndef PRILL_PHYSICS_CLUMP_H
#define PRILL_PHYSICS_CLUMP_H

#include "physics/rotation.h"
#include "physics/soft.h"
#include "physics/tiling.h"

// All zero if it is fixed.
typedef struct {
    real3 inverse_moments;
    real inverse_mass;
} clump_ease;

FORMULA real3 spin_of_clump(quaternion turn, clump_ease ease, real3 angular_momentum) {
    return rotated_by(turn, product3(rotated_by(inverse_rotation(turn), angular_momentum), ease.inverse_moments));
}

// Turns `so_far` on about a principal axis. `rates` has the axis, and the angle for each unit of angular momentum.
FORMULA quaternion turned_about_axis(quaternion so_far, real3 own_momentum, real3 rates) {
    const real3 turn = product3(rotated_by(inverse_rotation(so_far), own_momentum), rates);
    return composed_rotation(so_far, small_rotation(turn));
}

// How a body with this angular momentum turns in a step, about the world's axes.
//
// Its energy is that of a ball with its middle moment, plus a term for each of the other two axes. Each part alone is
// an exact turn: about the angular momentum, or about that axis. The ball's commutes with the others, which are taken
// in the order 1, 3, 1. So the step is exact for a body with two equal moments, and bounds the energy of any other.
FORMULA quaternion free_rotation(quaternion turn, clump_ease ease, real3 angular_momentum, real dt) {
    const real3 own = rotated_by(inverse_rotation(turn), angular_momentum), rates = scale3(ease.inverse_moments, dt);
    const real3 first = make3(REAL(0.5) * (rates.x - rates.y), REAL(0.0), REAL(0.0));
    quaternion made = turned_about_axis(small_rotation(scale3(own, rates.y)), own, first);
    made = turned_about_axis(made, own, make3(REAL(0.0), REAL(0.0), rates.z - rates.y));
    made = turned_about_axis(made, own, first);
    made.axial = rotated_by(turn, made.axial);
    return made;
}

// Adds a member's load to its clump's. Contacts are found where the member has flown straight on for half a step, so
// the arm must lead there for angular momentum to be kept.
FORMULA net_load with_member_load(net_load sum, net_load own, real3 arm, real3 spin, real dt) {
    const real3 halfway = add_scaled3(arm, cross3(spin, arm), REAL(0.5) * dt);
    const net_load made = {add3(sum.force, own.force), add3(sum.torque, add3(own.torque, cross3(halfway, own.force)))};
    return made;
}

// What a member adds to the virial, on top of what it would as a free sphere. The forces that hold it in its clump take
// back that of its turning, and move its load to the centre of mass.
FORMULA real virial_of_member(real mass, real3 velocity, real3 clump_velocity, real3 arm, real3 force) {
    return mass * (dot3(clump_velocity, clump_velocity) - dot3(velocity, velocity)) - dot3(arm, force);
}

// One over the mass that a contact on a member meets. The normal force passes through the member's centre, which is at
// `offset`. Both vectors are in the principal axes.
FORMULA real inverse_mass_met(clump_ease ease, real3 offset, real3 normal) {
    const real3 moment = cross3(offset, normal);
    return ease.inverse_mass + dot3(moment, product3(moment, ease.inverse_moments));
}

// A contact finds that mass as it forms, and keeps it. It keeps this factor, which takes its spheres' own inverse
// masses to the sum that it meets. A wall's own is left as it is.
FORMULA real mass_factor_for(soft_body own, soft_body other, real own_met, real other_met) {
    const real plain = own.inverse_mass + (other.radius > REAL(0.0) ? other.inverse_mass : REAL(0.0));
    return plain > REAL(0.0) ? (own_met + other_met) / plain : REAL(1.0);
}

FORMULA soft_body with_mass_factor(soft_body side, real factor) {
    side.inverse_mass *= ((side.radius > REAL(0.0)) & (factor > REAL(0.0))) ? factor : REAL(1.0);
    return side;
}

#endif
