// The directions of the axes, and a bar of known length.
#ifndef PRILL_VIEWER_DRAWING_AXES_H
#define PRILL_VIEWER_DRAWING_AXES_H

#include "viewer/drawing/camera.h"
#include "viewer/drawing/overlay.h"

// They go at the bottom left of `room`, and take their height from that. `pixel` is the length that one covers, at the
// depth of the camera's target.
prill_status axes_draw(const lens *seen, double pixel, overlay *onto, picture_size *room, const theme *colours,
                       prill_error *error);

#endif
