// Impacts go in rounds. A sphere that has changed its path, or is still waiting, proposes its next impact and lays a
// claim on the partner. An impact happens if it comes first among all proposals that involve either of the two.
#ifndef PRILL_ROUNDS_H
#define PRILL_ROUNDS_H

#include "world.h"

enum pending { WAITS = 1, HAS_LOWER_KEY = 2, PARTNER_MOVES = 4 };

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
