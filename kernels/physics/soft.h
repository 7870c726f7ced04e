// The force solver's contact laws. As in contact.h, both spheres of a pair must reach the same bits.
#ifndef PRILL_PHYSICS_SOFT_H
#define PRILL_PHYSICS_SOFT_H

#include "physics/contact.h"

enum law { HERTZ, HOOKE, VOLUME }; // as in prill_law

#define PI REAL(3.14159265358979323846)

// Volume shared by two spheres, or by a sphere and a wall. Written in terms of the overlap, because the textbook form
// loses every digit in float when the overlap is a millionth of the radius.
FORMULA real lens_volume(real radius, real other_radius, real overlap) {
    const real smaller = smaller_radius(radius, other_radius);
    const real depth = clamped(overlap, REAL(0.0), REAL(2.0) * smaller);
    const real sum = radius + other_radius;
    const real difference = radius - other_radius;
    const real distance = sum - depth;
    const real lens = (distance + REAL(2.0) * sum - REAL(3.0) * ratio(difference * difference, distance)) / REAL(12.0);
    return PI * depth * depth * (other_radius > REAL(0.0) ? lens : radius - depth / REAL(3.0));
}

// For two materials. Under Hertz the stiffnesses are 2 E* and 8 G*, which times the contact's radius give the springs'.
typedef struct {
    real stiffness, tangential_stiffness;
    real drag, tangential_drag; // per unit of reduced mass; under the volume law, the viscosity
    real loss, tangential_loss; // from restitution: per square root of reduced mass, times Hertz's contact radius
    real friction, rolling_friction;
} coefficients;

typedef struct {
    real3 velocity, rim;       // the rim is radius times spin
    real radius, inverse_mass; // zero inverse mass if fixed; both zero for a wall
} soft_body;

// How far the springs of a contact are stretched: a length along the surface, and an angle.
typedef struct {
    real3 shear, roll;
} springs;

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
    const real ease =
        ratio(own.inverse_mass, own.radius * own.radius) + ratio(other.inverse_mass, other.radius * other.radius);
    const real damping = REAL(0.6) * sqrt(ratio(stiffness, SPIN_EASE * ease));
    spring_response made = stretched(roll, relative_spin(own.rim, own.radius, other.rim, other.radius), stiffness,
                                     damping, arm * normal_force, dt);
    made.stretch = choose3(made.slips & (dot3(made.stretch, made.force) > REAL(0.0)), zero3(), made.stretch);
    return made;
}

typedef struct {
    load applied;
    real3 grip;        // the part of the force that turns the sphere
    real normal_force; // the normal force; damping can make it pull
    springs after;
} soft_contact;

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

// `normal` points from the partner to the sphere, and the overlap is positive. Hooke's spring is not twisted, because
// that law is LAMMPS's.
FORMULA soft_contact contact_force(enum law law, bool rolls, coefficients with, soft_body own, soft_body other,
                                   real3 normal, real overlap, springs before, real dt) {
    const real3 velocity = subtract3(own.velocity, other.velocity);
    soft_contact made = {{zero3(), zero3()}, zero3(), REAL(0.0), {zero3(), zero3()}};
    if (law == VOLUME) {
        const real volume = lens_volume(own.radius, other.radius, overlap);
        made.applied.force = scale3(add_scaled3(scale3(normal, with.stiffness), velocity, -with.drag), volume);
        made.normal_force = dot3(made.applied.force, normal);
        return made;
    }
    const real mass = reciprocal(own.inverse_mass + other.inverse_mass);
    const real width = law == HERTZ ? sqrt(reduced_radius(own.radius, other.radius) * overlap) : REAL(1.0);
    const real root = any_lane(with.loss + with.tangential_loss > REAL(0.0)) ? sqrt(mass * width) : REAL(0.0);
    const real stiffness = with.stiffness * width;
    made.normal_force = (law == HERTZ ? REAL(2.0) / REAL(3.0) : REAL(1.0)) * stiffness * overlap -
                        (with.drag * mass + with.loss * root) * dot3(velocity, normal);

    const real3 slip = synchronised_slip(own, other, normal, dt);
    const real3 kept = tangential3(before.shear, normal);
    const spring_response shear = stretched(
        law == HERTZ ? twisted(kept, own, other, normal, dt) : kept, slip, with.tangential_stiffness * width,
        with.tangential_drag * mass + with.tangential_loss * root, with.friction * magnitude(made.normal_force), dt);
    made.grip = shear.force;
    made.after.shear = shear.stretch;
    made.applied.force = add_scaled3(shear.force, normal, made.normal_force);
    if (rolls) {
        const spring_response roll =
            rolled(own, other, before.roll, stiffness, magnitude(made.normal_force), with.rolling_friction, dt);
        made.applied.rolling_torque = roll.force;
        made.after.roll = roll.stretch;
    }
    return made;
}

// The sums over one sphere's contacts.
typedef struct {
    real3 force, turn, rolling_torque; // the turn is torque per unit of radius
    real virial;                       // half of each pair's
} soft_sum;

// One contact's share of them. `distance` is that of the centres, and zero for a wall.
FORMULA soft_sum terms_of(soft_contact contact, real3 normal, real distance) {
    const soft_sum terms = {contact.applied.force, turning(contact.grip, normal), contact.applied.rolling_torque,
                            REAL(0.5) * distance * contact.normal_force};
    return terms;
}

FORMULA soft_sum summed(soft_sum sum, soft_sum terms) {
    const soft_sum both = {add3(sum.force, terms.force), add3(sum.turn, terms.turn),
                           add3(sum.rolling_torque, terms.rolling_torque), sum.virial + terms.virial};
    return both;
}

FORMULA real3 spin_gained(soft_sum sum, soft_body own, real dt) {
    return scale3(add_scaled3(sum.rolling_torque, sum.turn, own.radius),
                  inverse_inertia(own.inverse_mass, own.radius) * dt);
}

// No step short enough to resolve a contact lets it move a sphere by half its radius.
FORMULA mask is_unstable(soft_sum sum, soft_body own, real dt) {
    const real3 shift = scale3(sum.force, own.inverse_mass * dt * dt);
    return !(REAL(4.0) * dot3(shift, shift) < own.radius * own.radius);
}

#endif
