// Heat through a contact. A circle of radius a between two conductors passes H = 4 a k1 k2 / (k1 + k2) for each degree
// between them.
#ifndef PRILL_PHYSICS_HEAT_H
#define PRILL_PHYSICS_HEAT_H

#include "physics/soft.h"

// What two materials have together. Both are zero if either insulates.
typedef struct {
    real by_radius; // H over the radius that an overlap gives, with the correction for a modulus that was lowered
    real by_load;   // H over the cube root of the normal force times R*
} conduction;

// A wall's radius is zero. A fixed sphere may lie deep in a wall, but no contact is wider than its sphere.
FORMULA real conductance_of_circle(conduction with, real contact_radius, real radius, real other_radius) {
    return with.by_radius * least(contact_radius, smaller_radius(radius, other_radius));
}

// Rigid spheres have no overlap that means anything, so their circle is the one that Hertz gives for their load.
FORMULA real conductance_of_load(conduction with, real normal_force, real radius, real other_radius) {
    const real product = normal_force * reduced_radius(radius, other_radius);
    const real root = inverse_cube_root(greatest(product, REAL_TINY));
    return product > REAL_TINY ? with.by_load * (product * root * root) : REAL(0.0);
}

#endif
