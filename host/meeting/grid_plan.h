// Choosing, from a sample of a crowd, the units in which a device sees it and the grid for each slice of time. A poor
// choice costs time, and never a meeting.
#ifndef PRILL_MEETING_GRID_PLAN_H
#define PRILL_MEETING_GRID_PLAN_H

#include "meeting/chord.h"
#include "meeting/crowd_layout.h"
#include "prill/meet.h"

enum { SAMPLED_SPHERES = 256 };

// The crowd as an observer with its median place and motion sees it, in units that bring its size and `until` to 1.
typedef struct crowd_view {
    prill_mover observer;
    double length_scale, velocity_scale, acceleration_scale;
    free_flight sample[SAMPLED_SPHERES];
} crowd_view;

// False if the units are too extreme to be safe.
bool view_crowd(const prill_mover *crowd, uint32_t count, double until, crowd_view *view);

static inline free_flight flight_in_view(const crowd_view *view, const prill_mover *mover) {
    return (free_flight){scale3(subtract3(mover->position, view->observer.position), view->length_scale),
                         scale3(subtract3(mover->velocity, view->observer.velocity), view->velocity_scale),
                         scale3(subtract3(mover->acceleration, view->observer.acceleration), view->acceleration_scale),
                         mover->radius * view->length_scale};
}

typedef enum slice_kind {
    MOVING_SLICE,  // a shorter one would have much smaller chords
    MIXED_SLICE,   // many chords would shrink, but not the largest
    STILL_SLICE,   // few would
    BLURRED_SLICE, // many chords are mostly their margin for rounding, so floats cannot tell the spheres apart
} slice_kind;

// Fills in the levels and the blocks of a slice that has its count and its times.
slice_kind plan_grid(const crowd_view *view, crowd_slice *slice);

size_t most_grid_blocks(uint32_t count); // that any slice of such a crowd has

#endif
