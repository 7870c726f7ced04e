// The force solver's history between two sets of lists. The contacts that remember anything are packed with their
// partners' keys, in the form that the impulse solver keeps its history in.
#ifndef PRILL_FORCE_PACKED_HISTORY_H
#define PRILL_FORCE_PACKED_HISTORY_H

#include "force/chosen_law.h"

#define PACKED_STRIDE ((FORCE + SPRING_WIDTH) * SLICE)

typedef struct {
    word_lanes columns[SPRING_WIDTH];
} lane_histories;

FORMULA void split_by_lane(soft_history history, lane_histories *into) {
    const spring_columns columns = columns_of(history);
    FOR_SPRING_COLUMNS (k)
        into->columns[k].all = as_word(columns.at[k]);
}

// Adds one lane's history to a sphere's, or only counts it. Keys must come in rising order.
FORMULA void pack_entry(const world *w, bool counting, uint sphere, uint key, const lane_histories *from, uint lane) {
    if (counting) {
        counts_of(w, CONTACT_ROWS)[sphere]++;
        return;
    }
    global uint *home = w->state + HOME(sphere);
    global uint *packed = w->even_history + home[HISTORY_ROW * SLICE] + home[HISTORY_COUNT * SLICE]++ * PACKED_STRIDE;
    packed[KEY * SLICE] = key;
    FOR_SPRING_COLUMNS (k)
        packed[(FORCE + k) * SLICE] = from->columns[k].lane[lane];
}

// The same for a row of a block's contacts.
FORMULA void pack_row(const world *w, bool counting, uint first, word keys, soft_history history) {
    lane_histories each;
    split_by_lane(history, &each);
    const word_lanes key = {keys};
    FOR_LANES (lane, lane_bits(is_remembered(history)))
        pack_entry(w, counting, first + lane, key.lane[lane], &each, lane);
}

FORMULA history_cursor packed_history_of(const world *w, uint first) {
    history_cursor past = history_of(w->even_history, w->state + HOME(first));
    read_key(&past);
    return past;
}

FORMULA history_cursor packed_history_at(const world *w, word spheres, mask wanted) {
    history_cursor past = {w->even_history, gather_column(w, spheres, HISTORY_ROW),
                           wanted ? gather_column(w, spheres, HISTORY_COUNT) : (word)(0)};
    read_key(&past);
    return past;
}

// A pair takes its history from the sphere of lower id. A fixed sphere remembers nothing, so where that one has no
// history at all, the other is asked.
FORMULA mask asks_partner(const world *w, word lower) {
    return gather_column(w, lower, HISTORY_COUNT) == 0u;
}

// Keys must come in rising order.
FORMULA soft_history find_history(history_cursor *past, word key) {
    skip_to(past, key, (mask)(-1), PACKED_STRIDE);
    return recall_soft_history(past, past->key == key);
}

#endif
