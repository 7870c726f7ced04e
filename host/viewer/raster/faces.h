// The planes' triangles, in the form that the rasteriser's kernels test samples against.
#ifndef PRILL_VIEWER_RASTER_FACES_H
#define PRILL_VIEWER_RASTER_FACES_H

#include "viewer/drawing/wall_drawing.h"

#include "drawing/raster_layout.h"

typedef ARRAY(wall_face) face_array;

// Replaces `faces` by those of the triangles that face the eye. `corners` has three vertices for each.
prill_status faces_towards(const lens_block *lens, const wall_vertex_array *corners, face_array *faces,
                           prill_error *error);

#endif
