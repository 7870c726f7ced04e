// A solid sphere's response to being pushed. `normal` points from the partner to the sphere.
// A wall is a partner whose radius and inverse mass are zero.
#ifndef PRILL_PHYSICS_SPHERE_H
#define PRILL_PHYSICS_SPHERE_H

#include "physics/real.h"

#define SPIN_EASE REAL(2.5) // m r^2 / I

FORMULA real inverse_inertia(real inverse_mass, real radius) {
    return SPIN_EASE * ratio(ratio(inverse_mass, radius), radius);
}

FORMULA real reduced_radius(real radius, real other_radius) {
    return other_radius > REAL(0.0) ? radius * other_radius / (radius + other_radius) : radius;
}

FORMULA real smaller_radius(real radius, real other_radius) {
    return other_radius > REAL(0.0) ? least(radius, other_radius) : radius;
}

// The lever arm that turns a partner's spin into its rim. For a wall it is minus the sphere's radius, because the
// wall's velocity is taken at the sphere's centre, and the contact is one radius away from there.
FORMULA real rim_lever(real radius, real other_radius) {
    return other_radius > REAL(0.0) ? other_radius : -radius;
}

// How the surfaces slide. `rims` is the sum, over both spheres, of lever arm times spin.
FORMULA real3 slip_velocity(real3 relative_velocity, real3 rims, real3 normal) {
    return subtract3(tangential3(relative_velocity, normal), cross3(rims, normal));
}

// A rim is radius times spin.
FORMULA real3 relative_spin(real3 rim, real radius, real3 other_rim, real other_radius) {
    return subtract3(divide3(rim, radius), divide3(other_rim, rim_lever(radius, other_radius)));
}

// The torque of `force` on the sphere, per unit of lever arm. Its reaction turns the partner the same way.
FORMULA real3 turning(real3 force, real3 normal) {
    return cross3(force, normal);
}

#endif
