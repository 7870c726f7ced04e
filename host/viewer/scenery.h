// The walls and the domain, as triangles and as edges.
#ifndef PRILL_VIEWER_SCENERY_H
#define PRILL_VIEWER_SCENERY_H

#include "model/snapshot.h"
#include "viewer/graphics.h"

typedef struct scenery {
    box3 stage;  // what framing shows, in the user's units
    box3 bounds; // of what is drawn
    GLuint array, buffer;
    GLsizei wall_vertices, edge_vertices; // in this order in the buffer
} scenery;

// `spheres` bounds the spheres, and ends whatever the domain leaves endless.
prill_status scenery_create(scenery *self, const model *world, const snapshot_frame *frame, box3 spheres,
                            prill_error *error);

#endif
