// The turn that a quaternion of any length stands for.
#ifndef PRILL_GEOMETRY_UNIT_QUATERNION_H
#define PRILL_GEOMETRY_UNIT_QUATERNION_H

#include "physics/yield_state.h"

static inline quaternion unit_quaternion(double real_part, real3 axial) {
    const double length = hypot(real_part, length3(axial));
    return (quaternion){divide3(axial, length), real_part / length - 1};
}

static inline quaternion of_unit_length(quaternion turn) {
    return unit_quaternion(1 + turn.dip, turn.axial);
}

#endif
