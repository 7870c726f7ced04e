// The pairs that touch now, as two ids and an overlap. Runs after begin_paths and link_strays.
#include "candidates.h"

STAGE(find_touching) {
    FOR_BLOCKS (first, w->set.count) {
        global const uint *home = w->state + HOME(first);
        const word_lanes id = {WORDS_IN(home, ID)};
        candidates c = candidates_of_block(w, first, (mask)(-1), REMOVED);
        while (next_candidate(w, &c) && !c.is_wall) {
            const path other = gather_paths(w, c.name);
            const word_lanes key = {key_of_candidate(w, &c)};
            const real_lanes overlap = {overlap_at_start(pair_spheres(w, c.own, other))};
            const uint lanes = lane_bits(c.valid & !has_trait(other.traits, REMOVED) & (id.all < key.all) &
                                         (overlap.all >= REAL(0.0)));
            uint place = lanes ? atomic_add(&w->control->found, popcount(lanes)) : 0;
            FOR_LANES (lane, lanes) {
                if (place < w->set.found_capacity)
                    vstore3((uint3)(id.lane[lane], key.lane[lane], as_uint(overlap.lane[lane])), place, w->found);
                place++;
            }
        }
    }
    if (item == 0)
        w->control->overflow = overflow_of(w);
}
