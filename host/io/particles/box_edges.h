// A box as its three edges, as dumps, data files and XYZ give it. prill's own boxes lie along the axes.
#ifndef PRILL_IO_PARTICLES_BOX_EDGES_H
#define PRILL_IO_PARTICLES_BOX_EDGES_H

#include "io/particles/particles.h"

typedef struct box_edges {
    real3 origin, edges[3];
} box_edges;

// Whether each edge runs forwards along its own axis.
static inline bool is_upright(const box_edges *box) {
    for (int edge = 0; edge < 3; edge++)
        for (int axis = 0; axis < 3; axis++)
            if (axis == edge ? along(box->edges[edge], axis) < 0 : along(box->edges[edge], axis) != 0)
                return false;
    return true;
}

static inline real3 far_corner(const box_edges *box) {
    return add3(box->origin, add3(box->edges[0], add3(box->edges[1], box->edges[2])));
}

static inline prill_status note_tilt(const input *file, note_list *notes, prill_error *error) {
    return notes_add(notes, error, "%s: the box is tilted, so it is not used", file->name);
}

#endif
