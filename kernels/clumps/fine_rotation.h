// An orientation held as floats and their remainders. An overlap is known to the last digit of a radius, and a
// member's arm may be many radii long, so arms are turned with both.
#ifndef PRILL_CLUMPS_FINE_ROTATION_H
#define PRILL_CLUMPS_FINE_ROTATION_H

#include "core/compensated.h"
#include "physics/rotation.h"

typedef struct {
    quaternion value, remainder;
} fine_rotation;

// a + b * factor, which must be a power of two or its negative.
FORMULA twofold twofold_plus(twofold a, twofold b, real factor) {
    a.remainder += factor * b.remainder;
    accumulate(&a.value, &a.remainder, factor * b.value);
    return a;
}

FORMULA twofold3 twofold_vector(twofold x, twofold y, twofold z) {
    const twofold3 made = {make3(x.value, y.value, z.value), make3(x.remainder, y.remainder, z.remainder)};
    return made;
}

FORMULA twofold3 twofold_cross(twofold3 a, twofold3 b) {
#define PART(i, j) twofold_plus(TWOFOLD_PRODUCT(a, i, b, j), TWOFOLD_PRODUCT(a, j, b, i), REAL(-1.0))
    return twofold_vector(PART(y, z), PART(z, x), PART(x, y));
#undef PART
}

// As rotated_by.
FORMULA twofold3 finely_rotated(fine_rotation turn, real3 vector) {
    const twofold3 axial = {turn.value.axial, turn.remainder.axial};
    const twofold3 aside = twofold_cross(axial, (twofold3){scale3(vector, REAL(2.0)), zero3()});
    const twofold3 inward = twofold_cross(axial, aside);
    const twofold whole =
        twofold_plus((twofold){turn.value.dip, turn.remainder.dip}, (twofold){REAL(1.0), REAL(0.0)}, REAL(1.0));
#define PART(i)                                                                                                        \
    twofold_plus(                                                                                                      \
        twofold_plus((twofold){inward.value.i, inward.remainder.i}, (twofold){vector.i, REAL(0.0)}, REAL(1.0)),        \
        twofold_product(whole.value, whole.remainder, aside.value.i, aside.remainder.i), REAL(1.0))
    return twofold_vector(PART(x), PART(y), PART(z));
#undef PART
}

// As excess_of.
FORMULA real fine_excess_of(fine_rotation turn) {
    const twofold3 axial = {turn.value.axial, turn.remainder.axial};
    const twofold dip = {turn.value.dip, turn.remainder.dip};
    const twofold squares = twofold_plus(
        twofold_dot(axial, axial), twofold_product(dip.value, dip.remainder, dip.value, dip.remainder), REAL(1.0));
    return twofold_plus(squares, dip, REAL(2.0)).value;
}

FORMULA fine_rotation finely_turned(fine_rotation turn, quaternion further) {
    const quaternion change = step_of_rotation(turn.value, further, fine_excess_of(turn));
    accumulate3(&turn.value.axial, &turn.remainder.axial, change.axial);
    accumulate(&turn.value.dip, &turn.remainder.dip, change.dip);
    return turn;
}

#endif
