// Walls in the colours of their pressure, shear or wear. OpenGL draws them over the lit picture, whichever rasteriser
// made that. A triangle that has had no load is not painted.
#ifndef PRILL_VIEWER_LOADS_WALL_PAINT_H
#define PRILL_VIEWER_LOADS_WALL_PAINT_H

#include "model/drawing/recorded.h"
#include "viewer/drawing/camera.h"
#include "viewer/drawing/palette.h"
#include "viewer/drawing/scenery.h"
#include "viewer/loads/load_meter.h"

typedef struct painted_triangle {
    prill_triangle where; // in the user's coordinates
    double value;
    bool is_of_plane; // so that it shows only its front
} painted_triangle;

// Starts zeroed.
typedef struct wall_paint {
    ARRAY(painted_triangle) triangles;
    snapshot_summary values; // one for each patch that is painted
    double greatest_area;    // of those
    colour_scale scale;
    bool is_known;          // false where there are no loads to be had
    char remark[64];        // for the legend
    triangle_array outline; // of one wall
    GLuint program;
    wall_drawing drawn;
} wall_paint;

void wall_paint_release(wall_paint *self);

// These two replace the triangles. The scenery has been placed at the moment. `recorded` may be null.
prill_status wall_paint_of_world(wall_paint *self, enum wall_colouring kind, load_meter *meter, prill_world *world,
                                 const scenery *walls, const wall_moment *moment, prill_error *error);
prill_status wall_paint_of_recording(wall_paint *self, enum wall_colouring kind, const recorded_walls *recorded,
                                     const scenery *walls, const wall_moment *moment, prill_error *error);

// `noise` is a force.
void wall_paint_choose_scale(wall_paint *self, const view_settings *view, double noise, bool keeps_scale);

// Over the picture that the renderer has bound, which has a depth buffer for this alone.
prill_status wall_paint_draw(wall_paint *self, const view_settings *view, const lens *seen, const snapshot_frame *frame,
                             bool is_flat, prill_error *error);

#endif
