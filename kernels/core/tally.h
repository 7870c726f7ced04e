// Results that many work-items add to. Sums are in integers, so the order of adding does not matter.
#ifndef PRILL_CORE_TALLY_H
#define PRILL_CORE_TALLY_H

#include "core/world.h"

// A 64-bit sum from two 32-bit atomics.
FORMULA void add_wide(global uint *low, global uint *high, ulong amount) {
    const uint before = atomic_add(low, (uint)amount);
    const uint carried = (uint)(amount >> 32) + (before + (uint)amount < before);
    if (carried)
        atomic_add(high, carried);
}

FORMULA void tally(const world *w, uint kind, uint item, ulong amount) {
    const uint stripe = item % TALLY_STRIPES;
    if (amount)
        add_wide(&w->control->tally_low[kind][stripe], &w->control->tally_high[kind][stripe], amount);
}

// Returns the sum over all stripes, and resets the tally to zero.
FORMULA ulong take_tally(const world *w, uint kind) {
    ulong total = 0;
    for (uint stripe = 0; stripe < TALLY_STRIPES; stripe++) {
        total += upsample(w->control->tally_high[kind][stripe], w->control->tally_low[kind][stripe]);
        w->control->tally_high[kind][stripe] = w->control->tally_low[kind][stripe] = 0;
    }
    return total;
}

// An atomic maximum of floats. Floats that are not negative sort as their bits do, so the integer atomic serves. Values
// up to `floor` are skipped, which saves most of the atomics.
FORMULA void tally_greatest(global uint *bits, real values, float floor) {
    if (any_lane(values > floor))
        atomic_max(bits, greatest_lane(as_word(values > floor ? values : REAL(0.0))));
}

// Lists the pairs that touch, as two ids and an overlap, from the side of the lower id.
FORMULA void report_touching(const world *w, mask valid, word ids, word other_ids, real overlaps) {
    const word_lanes id = {ids}, other = {other_ids}, overlap = {as_word(overlaps)};
    const uint lanes = lane_bits(valid & (ids < other_ids) & (overlaps >= REAL(0.0)));
    uint place = lanes ? atomic_add(&w->control->found, popcount(lanes)) : 0;
    FOR_LANES (lane, lanes) {
        if (place < w->set.found_capacity)
            vstore3((uint3)(id.lane[lane], other.lane[lane], overlap.lane[lane]), place, w->found);
        place++;
    }
}

#endif
