// What spheres read of the walls that yield, and give to them. A wall is named by its entry in the buffer `yielding`.
#ifndef PRILL_WALLS_YIELDING_H
#define PRILL_WALLS_YIELDING_H

#include "walls/wall_tally.h"

FORMULA real3 answer_at(const world *w, word entries, uint record) {
    return gather_records((global const float4 *)w->yielding + record, entries * (uint)(sizeof(yielding_wall) / 16))
        .xyz;
}

FORMULA screw answered(const world *w, word entries, uint record) {
    const screw made = {answer_at(w, entries, record), answer_at(w, entries, record + 1)};
    return made;
}

FORMULA mobility mobility_of(const world *w, word entries) {
    const mobility made = {{answer_at(w, entries, ANSWER_EASE), answer_at(w, entries, ANSWER_EASE + 1)},
                           {answer_at(w, entries, ANSWER_EASE + 2), answer_at(w, entries, ANSWER_EASE + 3)}};
    return made;
}

FORMULA bool any_yields(const world *w, word entries) {
    return w->set.yielding_count && any_lane(entries != 0u);
}

// A wall's motion feeds back into its load, so the sums must be exact for results to repeat.
FORMULA void load_yielding(const world *w, word entries, screw taken, real weight, real time) {
    while (any_yields(w, entries)) {
        const uint entry = first_of(lane_bits(entries != 0u), entries);
        add_to_bins(w, w->yielding[entry].bins[0], entries == entry, taken, weight, weight * time);
        entries = entries == entry ? (word)(0) : entries;
    }
}

#endif
