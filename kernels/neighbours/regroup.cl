// All the lanes of a block loop for as long as the one with the longest list, or the most contacts. So once the lists
// are known, each run of spheres is sorted by how much work they have, and the lists move with them.
#include "neighbours/predicted_paths.h"
#include "neighbours/rows.cl"
#include "neighbours/sort.cl"

enum { REGROUPED = 128 }; // spheres in a run: more would even the lanes out further, but scatter their partners

// Estimates each sphere's work as the length of its list. Under the impulse solver, a neighbour that is within reach
// now adds 16 more, because it is likely to need the exact test.
STAGE(weigh_spheres) {
    FOR_BLOCKS (first, w->set.count) {
        const word count = WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first);
        WORDS_AT(sort_array(w, SORT_WEIGHT), first) =
            w->set.is_soft ? count : count + 16u * count_within_reach(w, first, count);
    }
}

// Fills SORT_ORDER for move_spheres. For move_lists, it leaves the address of each sphere's old list in SORT_KEY, and
// its new slot in SORT_RANK. The lists' lengths wait in the contact counts until move_counts copies them back.
STAGE(rank_by_weight) {
    global const uint *weights = sort_array(w, SORT_WEIGHT);
    FOR_BLOCKS (first, w->set.stored) {
        const word sphere = first + LANE_NUMBERS;
        word_lanes place = {sphere}, length = {(word)(0)};
        if (first < w->set.count) {
            const uint from = first / REGROUPED * REGROUPED;
            const word weight = WORDS_AT(weights, first);
            length.all = WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first);
            place.all = from;
            for (uint other = from; other < min(from + REGROUPED, w->set.count); other++)
                place.all += one_if(weights[other] < weight + one_if(other < sphere));
            WORDS_AT(sort_array(w, SORT_KEY), first) =
                ROW_HOME(rows_of(w, NEIGHBOUR_ROWS)[first / SLICE], first, 1) + LANE_NUMBERS;
        }
        WORDS_AT(sort_array(w, SORT_RANK), first) = place.all;
        if (!w->set.is_soft)
            WORDS_AT(w->places, first) = place.all;
        for (uint lane = 0; lane < LANES; lane++) {
            sort_array(w, SORT_ORDER)[place.lane[lane]] = first + lane;
            counts_of(w, CONTACT_ROWS)[place.lane[lane]] = length.lane[lane];
        }
    }
}

STAGE(move_counts) {
    FOR_BLOCKS (first, w->set.count)
        WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first) = WORDS_AT(counts_of(w, CONTACT_ROWS), first);
}

// From a copy of the old lists. Short lists are padded with the sphere itself.
STAGE(move_lists) {
    clear_spare_rows(w, item);
    FOR_BLOCKS (first, w->set.count) {
        global uint *row = list_of(w, first);
        const word count = WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first);
        const word was = WORDS_AT(sort_array(w, SORT_ORDER), first), list = gather_words(sort_array(w, SORT_KEY), was);
        for (uint slot = 0; slot < rows_for_lists(greatest_lane(count)); slot++) {
            const mask listed = slot < count;
            const word entry = gather_words(w->draft_lists, listed ? list + slot * SLICE : list);
            WORDS_IN(row, slot) = gather_words(sort_array(w, SORT_RANK), listed ? entry / LISTED : was) * LISTED;
        }
    }
}
