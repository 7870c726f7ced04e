// Sums of floats that are exact, so that neither the order of adding nor the spheres' places in lanes matter.
#ifndef PRILL_CORE_EXACT_SUM_H
#define PRILL_CORE_EXACT_SUM_H

#include "core/tally.h"

FORMULA uint first_of(uint lanes, word values) {
    const word_lanes each = {values};
    return each.lane[31 - clz(lanes)];
}

// Each lane's float, in fixed point. The exponent picks a bin. The significand is split into two halves of 12 bits, so
// that each can be shifted into the bin's units and summed over the lanes in 32 bits.
typedef struct {
    word bin, high, low;
    mask is_left;
} addends;

FORMULA addends addends_of(mask wanted, real value) {
    const word exponent = as_word(value) >> 23 & 0xffu, digits = (as_word(value) & 0x7fffffu) | 0x800000u;
    const word bin = exponent / (uint)BIN_SPACING, shift = exponent - bin * (uint)BIN_SPACING;
    const word sign = value < REAL(0.0) ? (word)(NONE) : (word)(1);
    const addends made = {bin, (digits >> 12 << shift) * sign, ((digits & 0xfffu) << shift) * sign,
                          wanted & (exponent != 0u)};
    return made;
}

// Picks the bin of one lane that is left, returns the sum of all the lanes in that bin, and marks them as done.
FORMULA long take_addends(addends *left, uint *bin) {
    *bin = first_of(lane_bits(left->is_left), left->bin);
    const mask shares = left->is_left & (left->bin == *bin);
    left->is_left &= !shares;
    return (long)as_int(sum_of_lanes(shares ? left->high : (word)(0))) * 4096 +
           as_int(sum_of_lanes(shares ? left->low : (word)(0)));
}

FORMULA void add_exactly(global uint *bins, mask wanted, real value) {
    uint bin;
    for (addends left = addends_of(wanted, value); any_lane(left.is_left);) {
        const long sum = take_addends(&left, &bin);
        add_wide(bins + 2 * bin, sum);
    }
}

FORMULA void add_energy(const world *w, uint kind, mask wanted, real value) {
    uint bin;
    for (addends left = addends_of(wanted, value); any_lane(left.is_left);) {
        const long sum = take_addends(&left, &bin);
        tally(w, ENERGY_BIN(kind, bin), sum);
    }
}

FORMULA float value_of_bin(long sum, uint bin) {
    return ldexp((float)sum, (int)bin * BIN_SPACING - 150);
}

// Returns the sum of one number's bins, and resets them to zero.
FORMULA float take_exactly(global uint *bins) {
    float total = 0;
    for (uint bin = 0; bin < LOAD_BINS; bin++, bins += 2) {
        if (bins[0] | bins[1])
            total += value_of_bin(as_long(upsample(bins[1], bins[0])), bin);
        bins[0] = bins[1] = 0;
    }
    return total;
}

// Returns the sum over all stripes and bins, and resets them to zero.
FORMULA float take_energy(const world *w, uint kind) {
    float total = 0;
    for (uint bin = 0; bin < LOAD_BINS; bin++) {
        const long sum = as_long(take_tally(w, ENERGY_BIN(kind, bin)));
        if (sum)
            total += value_of_bin(sum, bin);
    }
    return total;
}

#endif
