// Deciding a meeting in exact arithmetic, for the pairs that no fixed precision can decide.
#ifndef PRILL_MEETING_EXACT_H
#define PRILL_MEETING_EXACT_H

#include "prill/meet.h"

// The pair has no fault, and `until` is not negative.
prill_meeting meeting_decide_exactly(const prill_mover_pair *pair, double until);

#endif
