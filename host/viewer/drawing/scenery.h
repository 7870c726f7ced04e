// The walls and the domain, as triangles and as edges.
#ifndef PRILL_VIEWER_DRAWING_SCENERY_H
#define PRILL_VIEWER_DRAWING_SCENERY_H

#include "model/drawing/snapshot.h"
#include "viewer/drawing/wall_drawing.h"

// A mesh or a cylinder. It is drawn as glass, because the spheres are mostly inside it.
typedef struct glass_wall {
    size_t index;
    wall_drawing drawn; // as it is when it appears
    float placing[16];  // from there to where it is now, column by column
    bool is_there;
} glass_wall;

typedef struct scenery {
    box3 spheres;                  // where they were first seen; these three are in the user's units
    box3 stage;                    // what framing shows
    box3 bounds;                   // of what is drawn
    wall_drawing planes;           // with the domain's edges
    wall_vertex_array plane_faces; // a copy of their triangles, for the rasteriser
    ARRAY(glass_wall) glasses;
} scenery;

// `spheres` bounds the spheres, and ends whatever the domain leaves endless.
prill_status scenery_create(scenery *self, const model *world, const snapshot_frame *frame, box3 spheres, double time,
                            prill_error *error);
void scenery_release(scenery *self);

// Puts the walls where they are at that time.
prill_status scenery_place(scenery *self, const model *world, const snapshot_frame *frame, double time,
                           prill_error *error);

#endif
