// Lanes follow their lists together, as far as the longest. So once the force solver's lists are known, each run of
// spheres is put in order of their length, and the lists move with them.
#include "near_walls.h"
#include "sort.cl"

enum { REGROUPED = 128 }; // spheres in a run: more would even the lanes out further, but scatter their partners

// Leaves the order for move_spheres. The key is where a sphere's list is, and the rank is its new place.
STAGE(rank_by_length) {
    global const uint *lengths = counts_of(w, NEIGHBOUR_ROWS);
    FOR_BLOCKS (first, w->set.stored) {
        const word sphere = first + LANE_NUMBERS;
        word_lanes place = {sphere}, length = {(word)(0)};
        if (first < w->set.count) {
            const uint from = first / REGROUPED * REGROUPED;
            length.all = WORDS_AT(lengths, first);
            place.all = from;
            for (uint other = from; other < min(from + REGROUPED, w->set.count); other++)
                place.all += one_if(lengths[other] < length.all + one_if(other < sphere));
            WORDS_AT(sort_array(w, SORT_KEY), first) =
                ROW_HOME(rows_of(w, NEIGHBOUR_ROWS)[first / SLICE], first, 1) + LANE_NUMBERS;
        }
        WORDS_AT(sort_array(w, SORT_RANK), first) = place.all;
        for (uint lane = 0; lane < LANES; lane++) {
            sort_array(w, SORT_ORDER)[place.lane[lane]] = first + lane;
            counts_of(w, CONTACT_ROWS)[place.lane[lane]] = length.lane[lane];
        }
    }
}

STAGE(count_walls) {
    FOR_BLOCKS (first, w->set.count) {
        WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first) = WORDS_AT(counts_of(w, CONTACT_ROWS), first);
        find_walls(w, first, 0);
    }
}

// From a copy of the old lists in the spare buffer. Short lists are padded with the sphere itself.
STAGE(move_lists) {
    FOR_BLOCKS (first, w->set.count) {
        global uint *row = w->neighbours + ROW_HOME(rows_of(w, NEIGHBOUR_ROWS)[first / SLICE], first, 1);
        const word count = WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first);
        const word was = WORDS_AT(sort_array(w, SORT_ORDER), first), list = gather_words(sort_array(w, SORT_KEY), was);
        for (uint slot = 0; slot < greatest_lane(count); slot++) {
            const mask listed = slot < count;
            const word entry = gather_words((global const uint *)w->spare, listed ? list + slot * SLICE : list);
            WORDS_IN(row, slot) = gather_words(sort_array(w, SORT_RANK), listed ? entry / LISTED : was) * LISTED;
        }
        find_walls(w, first, row + greatest_lane(count) * SLICE);
    }
}
