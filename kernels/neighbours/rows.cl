// Sharing out rows: each slice gets as many as its longest list, so a crowded sphere costs only its own slice.
#include "core/world.h"

// So many entries of each list fit in a draft. Lanes with nothing to add write into one more row.
#define DRAFT_ROWS (COLUMNS - 1u)

// On a CPU every lane reads a first neighbour, whether it has one or not, and a list that is too long for its draft
// needs the draft's spare row.
FORMULA uint rows_for_lists(uint longest) {
    return longest + (LANES > 1 && (longest == 0 || longest > DRAFT_ROWS));
}

FORMULA uint rows_needed(const world *w, uint kind, uint slice) {
    uint most = 0;
    for (uint first = slice * SLICE; first < (slice + 1) * SLICE; first += LANES)
        most = max(most, greatest_lane(WORDS_AT(counts_of(w, kind), first)));
    return kind == NEIGHBOUR_ROWS ? rows_for_lists(most) : most;
}

// A CPU reads whole blocks of a list, and so past the end of the last.
FORMULA void clear_spare_rows(const world *w, uint item) {
    for (uint row = 0; LANES > 1 && item == 0 && row < SPARE_ROWS; row++)
        WORDS_AT(w->neighbours, (w->control->rows[NEIGHBOUR_ROWS] + row) * SLICE) = 0;
}

// Takes so many more from a pool whose use is counted in `used`, and returns the first.
FORMULA uint allot(const world *w, global uint *used, uint amount) {
    const uint start = amount ? atomic_add(used, amount) : 0;
    if (start + amount < start)
        w->control->too_many_rows = 1;
    return start;
}

STAGE(allot_rows) {
    const uint from = (item * CHUNK + SLICE - 1) / SLICE;
    const uint until = (min((item + 1) * CHUNK, w->set.count) + SLICE - 1) / SLICE;
    uint total = 0;
    for (uint slice = from; slice < until; slice++) {
        rows_of(w, phase)[slice] = total;
        total += rows_needed(w, phase, slice);
    }
    const uint start = allot(w, &w->control->rows[phase], total);
    for (uint slice = from; slice < until; slice++)
        rows_of(w, phase)[slice] += start;

    // A rebuild that the host does not wait for may run out of room. Empty lists keep the step safe until it is
    // refused.
    if (LANES == 1 && phase == NEIGHBOUR_ROWS && total && w->control->plans_rebuilds &&
        start + total > w->set.list_capacity)
        for (uint k = 0; k < SLICE; k++)
            counts_of(w, NEIGHBOUR_ROWS)[item + k] = 0;
}
