// Where the force solver keeps its pairs on a CPU. For a GPU, see listed_contacts.h.
//
// A chunk of spheres has a list of the pairs that involve any of them, so a pair within a chunk is worked out once, and
// a pair across two chunks by both. A pair is always seen from its sphere of lower id, which gives both chunks the same
// bits. The list is in order of that id, and then of the other. So each sphere meets its partners in order of id,
// wherever the chunks happen to end.
#ifndef PRILL_FORCE_PAIRS_H
#define PRILL_FORCE_PAIRS_H

#include "core/world.h"

// The first is a multiple of LANES.
typedef struct {
    uint from, until;
} pair_span;

FORMULA global pair_span *pair_span_of(const world *w, uint item) {
    return (global pair_span *)rows_of(w, ROW_KINDS) + item;
}

// A pair is two entries: the sphere of lower id, then the other. Each is its index times PAIRED, which a CPU's
// addressing modes can scale to a ball, a record or a sum.
#define PAIRED 8u
FORMULA global uint *pair_at(const world *w, uint pair) {
    return w->pairs + 2 * (size_t)pair;
}

FORMULA mask is_in_chunk(const world *w, uint item, word spheres) {
    return spheres - item * CHUNK < CHUNK;
}

// Whether a sphere's entry for a neighbour gives its chunk a pair. On a GPU only the lower id does.
FORMULA mask lists_pair(const world *w, uint item, word id, word other_id, word other) {
    return LANES == 1 ? id < other_id : (id < other_id) | !is_in_chunk(w, item, other);
}

#endif
