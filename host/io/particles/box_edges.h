// A box as its three edges, as dumps, data files and XYZ give it. prill's own boxes may be tilted, but not turned.
#ifndef PRILL_IO_PARTICLES_BOX_EDGES_H
#define PRILL_IO_PARTICLES_BOX_EDGES_H

#include "io/particles/particles.h"

typedef struct box_edges {
    real3 origin, edges[3];
} box_edges;

// Unless the first edge runs forwards along x, the second lies in the plane of x and y, and neither of the last two
// runs backwards.
static inline bool is_turned(const box_edges *box) {
    const real3 *edges = box->edges;
    return edges[0].y != 0 || edges[0].z != 0 || edges[1].z != 0 || edges[0].x < 0 || edges[1].y < 0 || edges[2].z < 0;
}

// A set's box_max, for a box that is not turned.
static inline real3 upper_bounds(const box_edges *box) {
    return add3(box->origin, make3(box->edges[0].x, box->edges[1].y, box->edges[2].z));
}

static inline real3 tilt_of(const box_edges *box) {
    return make3(box->edges[1].x, box->edges[2].x, box->edges[2].y);
}

// `is_declared` if the file's box is triclinic even with no tilt.
static inline void take_tilt(particle_set *set, real3 tilt, bool is_declared) {
    set->is_triclinic = set->has_box && (is_declared || tilt.x != 0 || tilt.y != 0 || tilt.z != 0);
    set->tilt = set->is_triclinic ? tilt : zero3();
}

static inline prill_status note_turn(const input *file, note_list *notes, prill_error *error) {
    return notes_add(notes, error, "%s: the box is turned from the axes, so it is not used", file->name);
}

#endif
