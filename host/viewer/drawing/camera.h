// The camera's geometry, in double and in the user's units.
#ifndef PRILL_VIEWER_DRAWING_CAMERA_H
#define PRILL_VIEWER_DRAWING_CAMERA_H

#include "geometry/box.h"
#include "model/drawing/view.h"

// Where rays start and where they go. The half sizes are slopes, or with parallel rays lengths.
typedef struct lens {
    real3 eye, right, up, back;
    double half_width, half_height;
    double far; // no nearer than anything that is drawn
    bool is_parallel;
} lens;

// `aspect` is the picture's width over its height, and `bounds` holds all that is drawn.
lens camera_lens(const camera *own, double aspect, box3 bounds);

// The main light, over the viewer's left shoulder. It sees all of `casters`.
lens light_lens(const lens *viewer, box3 casters);

// The point at a depth behind a place in the picture, whose coordinates run from -1 to 1, with y upwards.
real3 lens_point(const lens *own, double x, double y, double depth);

// Fills in the target and the distance where they are NaN, so that the box is in view.
void camera_frame(camera *own, double aspect, box3 box);

void camera_orbit(camera *own, double azimuth_degrees, double elevation_degrees);

// Moves the scene with the pointer, by so many heights of the picture.
void camera_pan(camera *own, double right, double up);

#endif
