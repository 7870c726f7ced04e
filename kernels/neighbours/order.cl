// Putting each list in order of id, for the stages that sum forces straight from it, or make contacts in its order.
#include "core/history.h"
#include "force/pairs.h"
#include "neighbours/predicted_paths.h"
#include "neighbours/rows.cl"

FORMULA word listed_ids(const world *w, global const uint *row, uint slot) {
    return gather_ids(w, WORDS_IN(row, slot) / LISTED);
}

// The ids are kept in the place of the drafts, if they fit.
FORMULA void order_lists(const world *w, global uint *row, word count, global uint *ids) {
    const uint longest = greatest_lane(count);
    if (longest > DRAFT_ROWS) {
        FOR_EXCHANGES (low, high, longest)
            swap_where((high < count) & (listed_ids(w, row, high) < listed_ids(w, row, low)), row + low * SLICE,
                       row + high * SLICE, 0);
        return;
    }
    for (uint slot = 0; slot < longest; slot++) {
        const word id = slot < count ? listed_ids(w, row, slot) : (word)(NONE), entry = WORDS_IN(row, slot);
        word carried_id = id, carried = entry;
        for (uint earlier = 0; earlier < slot; earlier++) {
            const word held_id = WORDS_IN(ids, earlier), held = WORDS_IN(row, earlier);
            const mask swap = carried_id < held_id;
            WORDS_IN(ids, earlier) = swap ? carried_id : held_id;
            WORDS_IN(row, earlier) = swap ? carried : held;
            carried_id = swap ? held_id : carried_id;
            carried = swap ? held : carried;
        }
        WORDS_IN(ids, slot) = carried_id;
        WORDS_IN(row, slot) = carried;
    }
}

// It also counts the force solver's pairs, and on a CPU allots each chunk the room for them.
STAGE(order_neighbours) {
    const bool has_pairs = w->set.is_soft;
    word pairs = 0;
    FOR_BLOCKS (first, w->set.count) {
        global uint *row = list_of(w, first), *ids = w->draft_lists + HOME(first);
        const word count = WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first);
        order_lists(w, row, count, ids);
        if (w->set.is_regrouped)
            predict_paths(w, first);
        for (uint slot = 0; has_pairs && slot < greatest_lane(count); slot++) {
            const word id = greatest_lane(count) > DRAFT_ROWS ? listed_ids(w, row, slot) : WORDS_IN(ids, slot);
            pairs += one_if((slot < count) &
                            lists_pair(w, item, WORDS_AT(w->identities, first), id, WORDS_IN(row, slot) / LISTED));
        }
        if (has_pairs && LANES == 1)
            WORDS_AT(counts_of(w, CONTACT_ROWS), first) = pairs;
    }
    if (has_pairs && LANES > 1)
        pair_span_of(w, item)->from = LANES * allot(w, &w->control->pair_blocks, sum_of_lanes(pairs) / LANES + 1);
}
