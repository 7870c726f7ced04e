// Two rigid spheres that carried a load in the last step may have slid so far apart that no list has them. These stages
// link such pairs. A history names its partners by id, so they first make a hash table of the spheres' slots.
#include "impulse/strays.cl"
#include "measure/partners.h"

FORMULA uint table_size(const world *w) {
    return 2 * w->set.count;
}

FORMULA uint first_guess(const world *w, uint id) {
    return mul_hi(id * 0x9e3779b1u, table_size(w));
}

FORMULA uint next_guess(const world *w, uint guess) {
    return guess + 1 < table_size(w) ? guess + 1 : 0;
}

// NONE for a sphere that has gone.
FORMULA uint slot_of(const world *w, uint id) {
    uint guess = first_guess(w, id);
    while (w->slots_by_id[guess] != NONE && w->identities[w->slots_by_id[guess]] != id)
        guess = next_guess(w, guess);
    return w->slots_by_id[guess];
}

STAGE(clear_slots) {
    FOR_BLOCKS (first, w->set.count)
        WORDS_AT(w->slots_by_id, first) = WORDS_AT(w->slots_by_id, w->set.count + first) = NONE;
}

// Only a sphere that has a history, or is fixed, can be in another's.
STAGE(enter_slots) {
    FOR_BLOCKS (first, w->set.count) {
        global const uint *home = w->state + HOME(first);
        const word traits = WORDS_IN(home, TRAITS);
        const mask may_bear = (WORDS_IN(home, HISTORY_COUNT) > 0u) | has_trait(traits, FIXED);
        FOR_LANES (lane, lane_bits(may_bear & !has_trait(traits, REMOVED))) {
            uint guess = first_guess(w, w->identities[first + lane]);
            while (atomic_cmpxchg(w->slots_by_id + guess, NONE, first + lane) != NONE)
                guess = next_guess(w, guess);
        }
    }
}

// This looks for a partner only in the neighbour list, and not among the links, which other work-items are adding to.
STAGE(link_parted) {
    FOR_BLOCKS (first, w->set.count) {
        const mask moves = !has_trait(WORDS_IN(w->state + HOME(first), TRAITS), FIXED);
        const partners listed = listed_partners_of(w, first, moves);
        for (history_cursor past = history_in(w, listed.self, moves); any_lane(past.key < FIRST_WALL_KEY);
             next_entry(w, &past)) {
            word_lanes slots = {(word)(NONE)};
            const word_lanes ids = {past.key};
            FOR_LANES (lane, lane_bits(is_kept(&past, past.key < FIRST_WALL_KEY)))
                slots.lane[lane] = slot_of(w, ids.lane[lane]);
            FOR_LANES (lane, lane_bits((slots.all != NONE) & !is_listed(&listed, slots.all)))
                add_links(w, first + lane, 1, slots.lane[lane], 0);
        }
    }
}
