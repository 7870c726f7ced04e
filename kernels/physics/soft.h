// What the force solver is made of under any law: two bodies, the force between them, and the sum of such forces.
#ifndef PRILL_PHYSICS_SOFT_H
#define PRILL_PHYSICS_SOFT_H

#include "physics/contact.h"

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

typedef struct {
    real3 velocity, rim;       // the rim is radius times spin
    real radius, inverse_mass; // zero inverse mass if fixed; both zero for a wall
} soft_body;

typedef struct {
    load applied;
    real3 grip;        // the part of the force that turns the sphere
    real normal_force; // negative where it pulls
} soft_contact;

// A contact with no friction.
FORMULA soft_contact central_contact(real3 normal, real normal_force) {
    const soft_contact made = {{scale3(normal, normal_force), zero3()}, zero3(), normal_force};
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

// The whole force on a sphere, and the torque about its centre.
typedef struct {
    real3 force, torque;
} net_load;

FORMULA net_load net_load_of(soft_sum sum, real radius) {
    const net_load made = {sum.force, add_scaled3(sum.rolling_torque, sum.turn, radius)};
    return made;
}

FORMULA real3 spin_gained(real3 torque, soft_body own, real dt) {
    return scale3(torque, inverse_inertia(own.inverse_mass, own.radius) * dt);
}

// No step short enough to resolve a contact lets it move a sphere by half its radius.
FORMULA mask is_unstable(real3 force, soft_body own, real dt) {
    const real3 shift = scale3(force, own.inverse_mass * dt * dt);
    return !(REAL(4.0) * dot3(shift, shift) < own.radius * own.radius);
}

#endif
