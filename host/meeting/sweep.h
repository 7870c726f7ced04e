// Bounds on where a sphere goes in a slice of time. They allow for rounding, so they never lose a meeting.
#ifndef PRILL_MEETING_SWEEP_H
#define PRILL_MEETING_SWEEP_H

#include "physics/real.h"
#include "prill/meet.h"

typedef struct bounds {
    double low[3], high[3];
} bounds;

// A slice of time, seen by an observer who starts at the origin. Who meets whom does not depend on the observer.
typedef struct time_slice {
    double start, end;
    real3 velocity, acceleration; // the observer's
} time_slice;

static const bounds ALL_SPACE = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};

static inline bool bounds_overlap(const bounds *a, const bounds *b) {
    bool overlap = true;
    for (int axis = 0; axis < 3; axis++)
        overlap &= (a->low[axis] <= b->high[axis]) & (b->low[axis] <= a->high[axis]);
    return overlap;
}

// Holds the sphere throughout the slice. All of space, where that overflows.
bounds swept_bounds(const prill_mover *mover, const time_slice *slice);

// The share of the swept bounds' width that is due to motion, and that a shorter slice would take away: 0 to 1.
double swept_share(const prill_mover *mover, const time_slice *slice);

// False only if the two do not touch within the slice.
bool may_touch(const prill_mover *first, const prill_mover *second, const time_slice *slice);

#endif
