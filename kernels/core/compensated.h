// Numbers held as a float and its remainder, so that small steps far from the origin are not lost.
#ifndef PRILL_CORE_COMPENSATED_H
#define PRILL_CORE_COMPENSATED_H

#include "physics/real.h"

// Knuth's two-sum, then a renormalisation.
FORMULA void accumulate(real *value, real *remainder, real amount) {
    const real sum = *value + amount;
    const real taken = sum - *value;
    const real lost = *remainder + ((*value - (sum - taken)) + (amount - taken));
    *value = sum + lost;
    *remainder = lost - (*value - sum);
}

FORMULA void accumulate3(real3 *value, real3 *remainder, real3 amount) {
    accumulate(&value->x, &remainder->x, amount.x);
    accumulate(&value->y, &remainder->y, amount.y);
    accumulate(&value->z, &remainder->z, amount.z);
}

typedef struct {
    real value, remainder;
} twofold;

typedef struct {
    real3 value, remainder;
} twofold3;

FORMULA twofold3 twofold_difference(twofold3 a, twofold3 b) {
    a.remainder = subtract3(a.remainder, b.remainder);
    accumulate3(&a.value, &a.remainder, scale3(b.value, REAL(-1.0)));
    return a;
}

// A fused multiply-add gives exactly what a product loses to rounding. The product is written as one too, so that no
// compiler can fuse it into the sum that follows and skip that rounding.
FORMULA twofold twofold_product(real a, real a_remainder, real b, real b_remainder) {
    const real product = fma(a, b, REAL(0.0));
    const twofold made = {product, fma(a, b, -product) + (a * b_remainder + a_remainder * b)};
    return made;
}

#define TWOFOLD_PRODUCT(a, i, b, j) twofold_product((a).value.i, (a).remainder.i, (b).value.j, (b).remainder.j)

FORMULA twofold twofold_dot(twofold3 a, twofold3 b) {
    const twofold x = TWOFOLD_PRODUCT(a, x, b, x), y = TWOFOLD_PRODUCT(a, y, b, y), z = TWOFOLD_PRODUCT(a, z, b, z);
    twofold sum = {x.value, x.remainder + y.remainder + z.remainder};
    accumulate(&sum.value, &sum.remainder, y.value);
    accumulate(&sum.value, &sum.remainder, z.value);
    return sum;
}

FORMULA real3 rounded3(twofold3 a) {
    return add3(a.value, a.remainder);
}

// Kahan's a b - c d, which is right to the last digit however nearly the two cancel.
FORMULA real product_difference(real a, real b, real c, real d) {
    const real product = fma(c, d, REAL(0.0));
    return fma(a, b, -product) - fma(c, d, -product);
}

// The remainders need not be small beside the values.
FORMULA real3 rounded_cross(twofold3 a, twofold3 b) {
    const real3 u = a.value, v = b.value;
    const real3 leading = make3(product_difference(u.y, v.z, u.z, v.y), product_difference(u.z, v.x, u.x, v.z),
                                product_difference(u.x, v.y, u.y, v.x));
    return add3(leading, add3(cross3(u, b.remainder), cross3(a.remainder, rounded3(b))));
}

// The minimum-image difference along one axis. The period is subtracted from the greater coordinate before the two are
// differenced, because that subtraction is exact.
FORMULA real periodic_difference(real own, real other, real remainders, float period, float period_remainder,
                                 float inverse_period) {
    const real turns = nearest_whole((own - other + remainders) * inverse_period);
    const real own_image = own - greatest(turns, REAL(0.0)) * period;
    const real other_image = other - greatest(-turns, REAL(0.0)) * period;
    return (own_image - other_image) + (remainders - turns * period_remainder);
}

FORMULA mask is_beyond_period(real value, float period) {
    return (value < (period > 0.0f ? 0.0f : -INFINITY)) | (value > (period > 0.0f ? period : INFINITY));
}

// Into [0, period], on an axis that is periodic.
FORMULA void wrap(real *value, real *remainder, float period, float period_remainder) {
    const mask outside = is_beyond_period(*value, period);
    if (!any_lane(outside))
        return;
    const real turns = -floor(*value / period);
    const real shift = turns * period;
    real wrapped = *value;
    real left = *remainder;
    accumulate(&wrapped, &left, shift);
    accumulate(&wrapped, &left, fma(turns, (real)(period), -shift) + turns * period_remainder);
    *value = outside ? wrapped : *value;
    *remainder = outside ? left : *remainder;
}

#endif
