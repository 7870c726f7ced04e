// Impacts go in rounds. A sphere that has changed its path, or is still waiting, proposes its next impact and lays a
// claim on the partner. An impact happens if it comes first among all proposals that involve either of the two.
#ifndef PRILL_IMPULSE_ROUNDS_H
#define PRILL_IMPULSE_ROUNDS_H

#include "core/world.h"

enum pending { WAITS = 1, HAS_LOWER_KEY = 2, PARTNER_MOVES = 4 };
enum { HAS_FOLLOWED = 2 }; // the flag CHANGED of a sphere that serve_followers has struck

typedef struct {
    float time;
    uint hash;
    uint partner;    // an index, a plain wall's key or a facet's name
    uint next_claim; // the claim that was on the partner before this one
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

// A sort key with the same order as comes_first: by time, then by hash. A float that is not negative sorts as its bits
// do, and adding zero turns -0 into +0.
FORMULA ulong order_of(proposal made) {
    return upsample(as_uint(made.time + 0.0f), made.hash);
}

// A claim names the sphere and the round, so that the claims of earlier rounds need no clearing.
#define ROUND_SHIFT 28
#define CLAIM_OF(sphere, round) ((sphere) | (round) << ROUND_SHIFT)
#define IS_CLAIM(claim, round) ((claim) >> ROUND_SHIFT == (round))
#define CLAIMANT(claim) ((claim) & ((1u << ROUND_SHIFT) - 1))

FORMULA word gather_flags(const world *w, uint which, word spheres) {
    addresses at = {spheres};
#define ITEM(k) flags(w, which)[at.lane[k]]
    return (word)(EACH_LANE(ITEM));
#undef ITEM
}

// Few spheres have work to do in a round, so they are put on a list, and the lanes of a CPU and of a GPU stay full.
// Those that propose an impact are `listed` for the next round, and the partners that are struck unawares are `joined`
// after them. The audit's suspects are listed in the same way.
FORMULA global uint *due_list(const world *w, uint round) {
    return chain(w, DUE_LISTS + round % 2);
}

// A work-item's shares of a list, each at most a chunk long. A GPU has a work-item for each sphere, since a loop here
// would cost it 15 registers.
#define FOR_SHARES(from, until, count)                                                                                 \
    for (uint all = (count), share = share_of(w, all), from = item * share, until;                                     \
         from < all && (until = LANES == 1 ? from + 1 : min(from + share, all), true);                                 \
         from = LANES == 1 && !w->is_for_few ? all : from + w->items * share)

FORMULA uint share_of(const world *w, uint count) {
    return LANES == 1 ? 1 : min(((count + w->items - 1) / w->items + LANES - 1) / LANES * LANES, CHUNK);
}

// Spare lanes repeat the first.
FORMULA word due_spheres(global const uint *list, uint first, uint until, mask *valid) {
    *valid = first + LANE_NUMBERS < until;
    return gather_words(list, *valid ? first + LANE_NUMBERS : (word)(first));
}

// What one share has picked.
typedef struct {
    uint spheres[(LANES == 1 ? 1 : RIGID_CHUNK) + LANES];
    uint count;
} queue;

FORMULA void enqueue(queue *q, mask wanted, word spheres) {
#if LANES == 1
    q->spheres[0] = wanted ? spheres : q->spheres[0]; // a variable index would put the queue on a GPU's stack
    q->count += one_if(wanted);
#else
    addresses each = {spheres}, adds = {one_if(wanted)};
    uint count = q->count;
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++) {
        q->spheres[count] = each.lane[lane];
        count += adds.lane[lane];
    }
    q->count = count;
#endif
}

// The place of each block in a queue. As in FOR_CHUNK, a GPU's compiler must see that this is no loop.
#if LANES == 1
#define FOR_QUEUED(place, count) for (uint place = 0, once = (count) > 0; once; once = 0)
#else
#define FOR_QUEUED(place, count) for (uint place = 0; place < (count); place += LANES)
#endif

FORMULA uint queued_at(const queue *q, uint place) {
    return q->spheres[LANES == 1 ? 0 : place];
}

FORMULA word queued(const queue *q, uint first, mask *valid) {
    word_lanes spheres;
    for (uint lane = 0; lane < LANES; lane++)
        spheres.lane[lane] = queued_at(q, first + lane);
    *valid = first + LANE_NUMBERS < q->count;
    return *valid ? spheres.all : (word)(queued_at(q, first));
}

// Adds a queue to a list whose length is counted in `length`.
FORMULA void enlist(global uint *list, global uint *length, const queue *q) {
    if (!q->count)
        return;
    list += atomic_add(length, q->count);
    for (uint k = 0; k < q->count; k++)
        list[k] = queued_at(q, k);
}

#endif
