// Numbers held as a float and its remainder, so that small steps far from the origin are not lost.
#ifndef PRILL_COMPENSATED_H
#define PRILL_COMPENSATED_H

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

// To the nearest image. The period comes off the greater coordinate, where that is exact.
FORMULA real periodic_difference(real own, real other, real remainders, float period, float period_remainder,
                                 float inverse_period) {
    const real turns = nearest_whole((own - other + remainders) * inverse_period);
    const real own_image = own - greatest(turns, REAL(0.0)) * period;
    const real other_image = other - greatest(-turns, REAL(0.0)) * period;
    return (own_image - other_image) + (remainders - turns * period_remainder);
}

// Into [0, period], on an axis that is periodic.
FORMULA void wrap(real *value, real *remainder, float period, float period_remainder) {
    const mask outside = (*value < REAL(0.0)) | (*value > period);
    if (period == 0.0f || !any_lane(outside))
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
