// Deciding a meeting on the host, as both back ends do: in double where that is certain, and otherwise exactly.
#ifndef PRILL_MEETING_DECIDE_H
#define PRILL_MEETING_DECIDE_H

#include "meeting/relative_motion.h"
#include "prill/meet.h"

// How many pairs the host has decided, and how many of those exactly.
typedef struct meeting_tally {
    uint64_t host_pairs, exact_pairs;
} meeting_tally;

static inline relative_motion relative_motion_of(const prill_mover_pair *pair, double until) {
    relative_motion relative = {.offset = subtract3(pair->second.position, pair->first.position),
                                .velocity = subtract3(pair->second.velocity, pair->first.velocity),
                                .acceleration = subtract3(pair->second.acceleration, pair->first.acceleration),
                                .reach = pair->first.radius + pair->second.radius,
                                .until = until};
    relative.receding = dot3(relative.offset, relative.velocity);
    relative.clearance = dot3(relative.offset, relative.offset) - relative.reach * relative.reach;
    return relative;
}

// The one fault that a pair's relative motion can hide. Any other leaves its estimate in doubt.
static inline bool has_negative_radius(const prill_mover_pair *pair) {
    return least(pair->first.radius, pair->second.radius) < 0;
}

static inline prill_meeting meeting_from(double time, double closest_time, double closest_gap) {
    const bool meets = closest_gap <= 0;
    return (prill_meeting){meets, meets ? time : NAN, closest_time, closest_gap};
}

// Why no query can take the mover, or null. The reason is static text.
const char *mover_fault(const prill_mover *mover);

prill_status check_until(double until, prill_error *error);

// Decides a pair, or refuses it by its `index`.
prill_status meeting_decide(const prill_mover_pair *pair, size_t index, double until, prill_meeting *meeting,
                            meeting_tally *tally, prill_error *error);

#endif
