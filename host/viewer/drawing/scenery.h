// The walls and the domain, as triangles and as edges.
#ifndef PRILL_VIEWER_DRAWING_SCENERY_H
#define PRILL_VIEWER_DRAWING_SCENERY_H

#include "viewer/drawing/caps.h"
#include "viewer/drawing/wall_drawing.h"

// A mesh or a cylinder. It is drawn as glass, because the spheres are mostly inside it.
typedef struct glass_wall {
    size_t index;
    wall_drawing drawn; // unturned, with its own origin at `origin`
    real3 origin;
    uint64_t shape_hash; // of what it was drawn from; a change of motion turns a wall's own shape
    float placing[16];   // from there to where it is now, column by column
    bool is_there;
} glass_wall;

typedef struct scenery {
    box3 spheres;                  // where they were first seen; these three are in the user's units
    box3 stage;                    // holds them, the domain, and the walls or their nearest parts
    box3 bounds;                   // of what is drawn
    wall_drawing planes;           // with the domain's edges
    uint64_t planes_hash;          // of what they were drawn from
    wall_vertex_array plane_faces; // a copy of their triangles, for the rasteriser
    cap_array caps;
    ARRAY(glass_wall) glasses;
} scenery;

// `spheres` bounds the spheres, and ends whatever the domain leaves endless.
prill_status scenery_create(scenery *self, const wall_moment *moment, const snapshot_frame *frame, box3 spheres,
                            prill_error *error);
void scenery_release(scenery *self);

// Puts the walls and the domain where they are at that moment.
prill_status scenery_place(scenery *self, const wall_moment *moment, const snapshot_frame *frame, prill_error *error);

// Appends the triangles of a wall that has been placed, as it is drawn.
prill_status scenery_triangles(const scenery *self, const wall_moment *moment, size_t index, triangle_array *triangles,
                               prill_error *error);

// What the camera is to show: the spheres, the meshes and the cylinders, and the sides of the stage that are near
// them. Spheres that are yet to move get more room, and the floor that they will fall to.
box3 scenery_subject(const scenery *self, const wall_moment *moment, box3 spheres, bool will_move);

#endif
