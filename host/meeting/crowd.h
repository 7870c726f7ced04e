// Screening a crowd: finding the few pairs that may meet, without looking at every pair.
#ifndef PRILL_MEETING_CROWD_H
#define PRILL_MEETING_CROWD_H

#include "base/memory.h"
#include "prill/meet.h"

typedef ARRAY(prill_encounter) encounter_array;

// Appends, with a time of 0, every pair that meets by `until` and some that come near; a pair may be listed more than
// once. The movers have no fault and `until` is finite. Adds the pairs of bounds that it compared to `tests`.
prill_status crowd_screen(const prill_mover *crowd, uint32_t count, double until, encounter_array *candidates,
                          uint64_t *tests, prill_error *error);

#endif
