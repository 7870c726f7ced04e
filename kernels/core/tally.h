// Results that many work-items add to. Sums are in integers, so the order of adding does not matter.
#ifndef PRILL_CORE_TALLY_H
#define PRILL_CORE_TALLY_H

#include "core/world.h"

// A 64-bit sum from two 32-bit atomics.
#define DEFINE_ADD_WIDE(name, space)                                                                                   \
    FORMULA void name(space uint *words, ulong amount) {                                                               \
        const uint before = atomic_add(words, (uint)amount);                                                           \
        const uint carried = (uint)(amount >> 32) + (before + (uint)amount < before);                                  \
        if (carried)                                                                                                   \
            atomic_add(words + 1, carried);                                                                            \
    }
DEFINE_ADD_WIDE(add_wide, global)
DEFINE_ADD_WIDE(add_wide_locally, local)

FORMULA uint sum_stripes(const world *w) {
    return clamp((w->set.count + CHUNK - 1) / CHUNK, 1u, (uint)SUM_STRIPES);
}

FORMULA global uint *striped_sum(const world *w, uint index) {
    return w->control->sums[OWN_GROUP(w) % sum_stripes(w)][index];
}

// `index` is a tally, or a bin of an energy. On a CPU a work-group is one work-item, and needs no atomics.
FORMULA void tally(const world *w, uint index, ulong amount) {
    if (!amount)
        return;
    if (!w->has_group_sums) {
        add_wide(striped_sum(w, index), amount);
        return;
    }
    GROUP_SHARED uint *words = w->group_sums + 2 * index;
#if LANES == 1
    add_wide_locally(words, amount);
#else
    const ulong sum = upsample(words[1], words[0]) + amount;
    words[0] = (uint)sum;
    words[1] = (uint)(sum >> 32);
#endif
}

// Every work-item of a group must call these two. Their loops are behind the workaround in lanes.h.
FORMULA void begin_group_sums(const world *w) {
    for (uint k = PLACE_IN_GROUP; is_work_item() && k < 2 * SUMS; k += GROUP_SIZE)
        w->group_sums[k] = 0;
    if (LANES == 1)
        barrier(CLK_LOCAL_MEM_FENCE);
}

FORMULA void hand_in_group_sums(const world *w) {
    if (LANES == 1)
        barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = PLACE_IN_GROUP; is_work_item() && k < SUMS; k += GROUP_SIZE)
        if (w->group_sums[2 * k] | w->group_sums[2 * k + 1])
            add_wide(striped_sum(w, k), upsample(w->group_sums[2 * k + 1], w->group_sums[2 * k]));
}

// Returns the sum over all stripes, and resets the tally to zero.
FORMULA ulong take_tally(const world *w, uint index) {
    ulong total = 0;
    for (uint stripe = 0; stripe < sum_stripes(w); stripe++) {
        global uint *words = w->control->sums[stripe][index];
        total += upsample(words[1], words[0]);
        words[0] = words[1] = 0;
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
