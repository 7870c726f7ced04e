// A world packed for drawing: what is asked of a back end, and what it reports besides the spheres' records.
#ifndef PRILL_MODEL_SNAPSHOT_H
#define PRILL_MODEL_SNAPSHOT_H

#include "model/model.h"

#include "drawing/drawn.h"

// Places and scales a snapshot, so that floats hold it in any units and at any distance from the origin.
typedef struct snapshot_frame {
    real3 centre;
    double length, mass;
} snapshot_frame;

typedef struct snapshot_request {
    snapshot_frame frame;
    enum colouring colouring;
    uint32_t chosen_id; // the sphere to read in full, or zero
} snapshot_request;

// In the frame's units.
typedef struct snapshot_summary {
    uint64_t count;
    box3 bounds; // of the surfaces
    double energy;
    range extremes; // this and the two sums are of the colouring's values
    double values, squares;
    sphere_reading chosen; // its id is zero if there is no such sphere
} snapshot_summary;

typedef ARRAY(sphere_mark) mark_array;

snapshot_summary empty_summary(void);
void summary_add(snapshot_summary *summary, const snapshot_tally *tally);

static inline real3 into_frame(const snapshot_frame *frame, real3 point) {
    return divide3(subtract3(point, frame->centre), frame->length);
}

static inline real3 out_of_frame(const snapshot_frame *frame, real3 point) {
    return add_scaled3(frame->centre, point, frame->length);
}

#endif
