// What a bond keeps of the moment when it formed.
#ifndef PRILL_PHYSICS_BOND_SHAPE_H
#define PRILL_PHYSICS_BOND_SHAPE_H

#include "physics/rotation.h"

// With no strain, the second sphere's orientation times `offset` is the first's.
typedef struct {
    real3 span; // from the first centre to the second, in the first sphere's frame
    quaternion offset;
    real radius;
} bond_shape;

#endif
