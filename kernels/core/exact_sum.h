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
        add_wide(bins + 2 * bin, bins + 2 * bin + 1, sum);
    }
}

FORMULA uint energy_stripes(const world *w) {
    return clamp((w->set.count + CHUNK - 1) / CHUNK, 1u, (uint)ENERGY_STRIPES);
}

FORMULA global uint *energy_bins(const world *w, uint kind) {
    return w->control->energies[kind][(uint)get_group_id(0) % energy_stripes(w)];
}

// A work-item's part of an energy. One that has many spheres sums them first, and spares the atomics.
typedef struct {
    long bins[LANES > 1 ? LOAD_BINS : 1];
} energy_part;

FORMULA void add_energy(const world *w, uint kind, energy_part *part, mask wanted, real value) {
    if (LANES == 1)
        add_exactly(energy_bins(w, kind), wanted, value);
    uint bin;
    for (addends left = addends_of(wanted, value); LANES > 1 && any_lane(left.is_left);) {
        const long sum = take_addends(&left, &bin);
        part->bins[bin] += sum;
    }
}

FORMULA void hand_in_energy(const world *w, uint kind, const energy_part *part) {
    for (uint bin = 0; LANES > 1 && bin < LOAD_BINS; bin++)
        if (part->bins[bin])
            add_wide(energy_bins(w, kind) + 2 * bin, energy_bins(w, kind) + 2 * bin + 1, part->bins[bin]);
}

// Returns the sum over all stripes and bins, and resets them to zero.
FORMULA float take_energy(const world *w, uint kind) {
    float total = 0;
    for (uint bin = 0; bin < LOAD_BINS; bin++) {
        long sum = 0;
        for (uint stripe = 0; stripe < energy_stripes(w); stripe++) {
            global uint *at = w->control->energies[kind][stripe] + 2 * bin;
            sum += as_long(upsample(at[1], at[0]));
            at[0] = at[1] = 0;
        }
        if (sum)
            total += ldexp((float)sum, (int)bin * BIN_SPACING - 150);
    }
    return total;
}

#endif
