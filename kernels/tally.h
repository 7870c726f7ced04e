// Results that many work-items add to. Sums are in integers, so the order of adding does not matter.
#ifndef PRILL_TALLY_H
#define PRILL_TALLY_H

#include "world.h"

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

// Adds a float exactly: bin b counts in units of 2^(16 b - 150).
FORMULA void add_exactly(global uint *bins, float value) {
    const uint exponent = (as_uint(value) >> 23) & 0xff;
    const long digits = (long)((as_uint(value) & 0x7fffff) | 0x800000) << (exponent % 16);
    if (exponent)
        add_wide(bins + exponent / 16 * 2, bins + exponent / 16 * 2 + 1, value < 0.0f ? -digits : digits);
}

// `impulse` acts on the spheres, and `keys` names their partners.
FORMULA void tally_wall_impulses(const world *w, mask on_wall, word keys, real3 impulse) {
    const word_lanes key = {keys};
    const real_lanes parts[3] = {{impulse.x}, {impulse.y}, {impulse.z}};
    FOR_LANES (lane, lane_bits(on_wall))
        for (uint axis = 0; axis < 3; axis++)
            add_exactly(w->wall_impulses + ((key.lane[lane] - FIRST_WALL_KEY) * 3 + axis) * 2 * FORCE_BINS,
                        -parts[axis].lane[lane]);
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

FORMULA bool measures_walls(const world *w) {
    return w->set.measures_walls && is_last_step(w);
}

#endif
