// Impacts go in rounds. A sphere that has changed its path, or is still waiting, proposes its next impact and lays a
// claim on the partner. An impact happens if it comes first among all proposals that involve either of the two.
#ifndef PRILL_IMPULSE_ROUNDS_H
#define PRILL_IMPULSE_ROUNDS_H

#include "core/world.h"

enum pending { WAITS = 1, HAS_LOWER_KEY = 2, PARTNER_MOVES = 4 };

typedef struct {
    float time;
    uint hash;
    uint partner;    // an index, a plain wall's key or a facet's name
    uint next_claim; // another sphere that proposes the same partner
} proposal;

// A proposal is stored as a record, so that lanes can gather it.
FORMULA proposal proposal_of(const world *w, uint sphere) {
    const float4 record = w->proposals[sphere];
    const proposal made = {record.x, as_uint(record.y), as_uint(record.z), as_uint(record.w)};
    return made;
}

FORMULA void store_proposal(const world *w, uint sphere, proposal made) {
    w->proposals[sphere] = as_float4((uint4)(as_uint(made.time), made.hash, made.partner, made.next_claim));
}

// The spheres of a chunk that have work to do, packed so that lanes stay full when few have.
typedef struct {
    uint spheres[CHUNK_FOR(LANES, false) + LANES];
    uint count;
} queue;

FORMULA word queued(const queue *q, uint first, mask *valid) {
    word_lanes spheres;
    for (uint lane = 0; lane < LANES; lane++)
        spheres.lane[lane] = q->spheres[first + lane];
    *valid = first + LANE_NUMBERS < q->count;
    return *valid ? spheres.all : (word)(q->spheres[first]);
}

#endif
