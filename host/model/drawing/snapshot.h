// A world packed for drawing: what is asked of a back end, and what it reports besides the spheres' records.
#ifndef PRILL_MODEL_DRAWING_SNAPSHOT_H
#define PRILL_MODEL_DRAWING_SNAPSHOT_H

#include "model/model.h"

#include "drawing/drawn.h"
#include "prill/opencl.h"

// Places and scales a snapshot, so that floats hold it in any units and at any distance from the origin.
typedef struct snapshot_frame {
    real3 centre;
    double length, mass;
} snapshot_frame;

typedef struct snapshot_request {
    snapshot_frame frame;
    enum colouring colouring;
    uint32_t chosen_id;         // the sphere to read in full, or zero
    double sphere_size;         // the share of its radius that is drawn
    const sphere_value *values; // for BY_COLUMN
    size_t value_count;
} snapshot_request;

// In the frame's units.
typedef struct snapshot_summary {
    uint64_t count, valued; // of all, and of those that have a value
    uint64_t materials;     // a bit for each that a sphere has
    box3 bounds;            // of the surfaces
    double energy;
    range extremes; // this and the two sums are of the colouring's values
    double values, squares;
    sphere_reading chosen; // its id is zero if there is no such sphere
} snapshot_summary;

typedef ARRAY(sphere_mark) mark_array;
typedef ARRAY(sphere_value) value_array;

typedef struct recorded_pair {
    uint32_t first, second; // ids
    real3 force;            // on the first
} recorded_pair;

typedef ARRAY(recorded_pair) recorded_pair_array;

// One frame of a recording, in the user's coordinates. It borrows its arrays.
typedef struct recorded_frame {
    const prill_sphere *spheres;
    const double *loads; // the sum of the sizes of each one's contact forces
    const uint32_t *contact_counts;
    size_t count;
    const real3 *forces;                    // the sum of each one's contact forces
    const double *optional[OPTIONAL_COUNT]; // as in a particle_frame
    const double *extra;                    // the file's own column that the view names, or null
    const recorded_pair_array *bonds;       // those that are intact; null if none were recorded
} recorded_frame;

typedef struct backend_packer backend_packer;

// Packs a back end's spheres where they are, without bringing the model up to date.
struct backend_packer {
    // The marks must outlive the packer, which may change them.
    prill_status (*set_marks)(backend_packer *self, mark_array *marks, prill_error *error);

    // Turns the marks by one step's worth of spin.
    prill_status (*turn_marks)(backend_packer *self, const model *world, prill_error *error);

    // How many records a snapshot has; some may be empty.
    size_t (*record_count)(const backend_packer *self, const model *world);

    // Writes the records into the shared buffer if there is one, which OpenGL must have finished with; otherwise into
    // `drawn`. Returns when they are there.
    prill_status (*pack)(backend_packer *self, const model *world, const snapshot_request *request, drawn_sphere *drawn,
                         snapshot_summary *summary, prill_error *error);

    // Only a back end with a device has these two. The first takes up an OpenGL buffer in place of the last one, or
    // with zero none. The second checks a buffer of the user's, and writes prill_packed_sphere records into it.
    prill_status (*share_buffer)(backend_packer *self, unsigned name, prill_error *error);
    prill_status (*pack_for_user)(backend_packer *self, const model *world, real3 origin, struct _cl_mem *records,
                                  prill_error *error);

    void (*destroy)(backend_packer *self);
};

void backend_packer_destroy(backend_packer *self); // accepts null

snapshot_summary empty_summary(void);
void summary_join(snapshot_summary *summary, const snapshot_summary *other); // keeps its own chosen sphere
void summary_add(snapshot_summary *summary, const snapshot_tally *tally);

static inline real3 into_frame(const snapshot_frame *frame, real3 point) {
    return divide3(subtract3(point, frame->centre), frame->length);
}

static inline real3 out_of_frame(const snapshot_frame *frame, real3 point) {
    return add_scaled3(frame->centre, point, frame->length);
}

#endif
