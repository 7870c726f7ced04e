// Small things about vectors, boxes and directions.
#ifndef PRILL_GEOMETRY_BOX_H
#define PRILL_GEOMETRY_BOX_H

#include "physics/plate.h"

static inline double *component(real3 *vector, int axis) {
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

static inline double along(real3 vector, int axis) {
    return *component(&vector, axis);
}

// For qsort and bsearch.
static inline int compare_words(uint32_t first, uint32_t second) {
    return (first > second) - (first < second);
}

static inline int compare_numbers(double first, double second) {
    return (first > second) - (first < second);
}

static inline bool is_finite3(real3 vector) {
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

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

// The vector, turned about `turn` by as many radians as that is long.
static inline real3 turned3(real3 vector, real3 turn) {
    const double angle = length3(turn);
    const real3 axis = scale3(turn, ratio(1, angle)), aside = cross3(axis, vector);
    return add_scaled3(add_scaled3(vector, aside, sin(angle)), cross3(axis, aside), 1 - cos(angle));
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

// How far a disc with this unit normal reaches from its centre along each axis.
static inline real3 disc_reach(real3 normal, double radius) {
    return scale3(make3(hypot(normal.y, normal.z), hypot(normal.z, normal.x), hypot(normal.x, normal.y)), radius);
}

#endif
