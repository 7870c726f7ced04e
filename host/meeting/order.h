// Putting a crowd's meetings in order.
#ifndef PRILL_MEETING_ORDER_H
#define PRILL_MEETING_ORDER_H

#include "base/thread_pool.h"
#include "meeting/crowd.h"

// Drops the candidates whose time is NaN, and all copies but one. Sorts the rest by time, and then by their indices.
// `threads` may be null.
prill_status keep_meetings_in_order(encounter_array *found, thread_pool *threads, prill_error *error);

#endif
