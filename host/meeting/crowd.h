// Screening a crowd: finding the few pairs that may meet, without looking at every pair.
#ifndef PRILL_MEETING_CROWD_H
#define PRILL_MEETING_CROWD_H

#include "base/memory.h"
#include "prill/meet.h"

typedef ARRAY(prill_encounter) encounter_array;

// A screen appends to `candidates`, with a time of 0, every pair that touches between `start` and `until`, and some
// that come near; a pair may be listed more than once. The movers have no fault and `until` is finite.
typedef struct screening {
    const prill_mover *crowd;
    uint32_t count;
    double start, until;
    bool is_done;
    encounter_array *candidates;
    uint64_t tests; // pairs of bounds compared
} screening;

// Finishes a screening on the host, in double. It takes any crowd, and the device's screen is tested against it.
prill_status crowd_screen(screening *job, prill_error *error);

// The i-th of a sample of `count` things. Steps of the golden ratio do not fall in with the rows of a lattice.
static inline size_t sampled_index(int i, size_t count) {
    const uint64_t fraction = (uint32_t)(0x9e3779b9u * (uint32_t)(i + 1));
    return fraction * count >> 32;
}

#endif
