// Orientations, as quaternions.
#ifndef PRILL_PHYSICS_ROTATION_H
#define PRILL_PHYSICS_ROTATION_H

#include "physics/real.h"

// A unit quaternion less 1, so that zero is no turn.
typedef struct {
    real3 axial;
    real dip;
} quaternion;

FORMULA real3 rotated_by(quaternion turn, real3 vector) {
    const real3 aside = scale3(cross3(turn.axial, vector), REAL(2.0));
    return add3(vector, add3(add_scaled3(aside, aside, turn.dip), cross3(turn.axial, aside)));
}

FORMULA quaternion inverse_rotation(quaternion turn) {
    const quaternion back = {scale3(turn.axial, REAL(-1.0)), turn.dip};
    return back;
}

// About a vector, by its length in radians, which must be well under 1.
FORMULA quaternion small_rotation(real3 turn) {
    const real square = REAL(0.25) * dot3(turn, turn);
    const quaternion made = {scale3(turn, REAL(0.5) - square * (REAL(1.0) / REAL(12.0) - square / REAL(240.0))),
                             square * (square / REAL(24.0) - REAL(0.5))};
    return made;
}

// What a further rotation, about the world's axes, adds to one.
FORMULA quaternion added_rotation(quaternion before, quaternion further) {
    const real whole = REAL(1.0) + before.dip;
    const quaternion made = {
        add_scaled3(add_scaled3(cross3(further.axial, before.axial), further.axial, whole), before.axial, further.dip),
        further.dip * whole - dot3(further.axial, before.axial)};
    return made;
}

FORMULA quaternion quaternion_sum(quaternion a, quaternion b) {
    const quaternion made = {add3(a.axial, b.axial), a.dip + b.dip};
    return made;
}

// The product: `first` is applied to a vector, and then `second`.
FORMULA quaternion composed_rotation(quaternion second, quaternion first) {
    return quaternion_sum(first, added_rotation(first, second));
}

// What rounding has added to the square of its length.
FORMULA real excess_of(quaternion turn) {
    return dot3(turn.axial, turn.axial) + turn.dip * (REAL(2.0) + turn.dip);
}

// As added_rotation, for one of many small steps. It also takes back that excess.
FORMULA quaternion step_of_rotation(quaternion before, quaternion further, real excess) {
    further.dip -= REAL(0.5) * excess;
    return added_rotation(before, further);
}

FORMULA quaternion change_of_rotation(quaternion before, real3 turn) {
    return step_of_rotation(before, small_rotation(turn), excess_of(before));
}

#endif
