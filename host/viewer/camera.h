// The camera's geometry, in double and in the user's units.
#ifndef PRILL_VIEWER_CAMERA_H
#define PRILL_VIEWER_CAMERA_H

#include "model/view.h"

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

static inline real3 box_middle(box3 box) {
    return scale3(add3(box.low, box.high), 0.5);
}

static inline double box_radius(box3 box) {
    return 0.5 * length3(subtract3(box.high, box.low));
}

// Bit n of `corner` chooses the high side of axis n.
static inline real3 box_corner(box3 box, int corner) {
    return make3(corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                 corner & 4 ? box.high.z : box.low.z);
}

static inline real3 unit3(real3 vector) {
    return divide3(vector, length3(vector));
}

static inline real3 axis_vector(int axis) {
    return make3(axis == 0, axis == 1, axis == 2);
}

// The axis along which a vector is longest; z in a tie.
static inline int longest_axis(real3 vector) {
    int longest = 2;
    for (int axis = 0; axis < 2; axis++)
        longest = fabs(along(vector, axis)) > fabs(along(vector, longest)) ? axis : longest;
    return longest;
}

static inline double radians(double degrees) {
    return degrees * M_PI / 180;
}

#endif
