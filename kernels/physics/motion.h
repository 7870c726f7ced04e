// Motion under a constant acceleration, and periodic space.
#ifndef PRILL_PHYSICS_MOTION_H
#define PRILL_PHYSICS_MOTION_H

#include "physics/real.h"

// Time is counted from the start of the step.
typedef struct {
    real3 position, velocity, acceleration;
} motion;

FORMULA real3 velocity_at(motion path, real time) {
    return add_scaled3(path.velocity, path.acceleration, time);
}

FORMULA real3 travel_by(motion path, real time) {
    return scale3(velocity_at(path, REAL(0.5) * time), time);
}

FORMULA real3 position_at(motion path, real time) {
    return add3(path.position, travel_by(path, time));
}

// A run has diverged when a sphere is this many radii away, or travels as many in a step: soon a square would overflow.
FORMULA mask is_in_range(real3 position, real3 travel, real radius) {
    const real limit = REAL(1e12) * radius;
    return dot3(position, position) + dot3(travel, travel) < limit * limit;
}

typedef struct {
    real3 low, high;
} box3;

FORMULA box3 including(box3 box, real3 point) {
    box.low = make3(least(box.low.x, point.x), least(box.low.y, point.y), least(box.low.z, point.z));
    box.high = make3(greatest(box.high.x, point.x), greatest(box.high.y, point.y), greatest(box.high.z, point.z));
    return box;
}

FORMULA box3 widened(box3 box, real margin) {
    box.low = subtract3(box.low, make3(margin, margin, margin));
    box.high = add3(box.high, make3(margin, margin, margin));
    return box;
}

FORMULA mask is_outside(real3 point, box3 box) {
    return (point.x < box.low.x) | (point.y < box.low.y) | (point.z < box.low.z) | (point.x > box.high.x) |
           (point.y > box.high.y) | (point.z > box.high.z);
}

// An upper triangular matrix. The edges of a periodic cell are the columns of one, as in LAMMPS.
typedef struct {
    real3 diagonal;
    real3 tilt; // xy, xz and yz
} triangular;

FORMULA real3 times_vector(triangular matrix, real3 vector) {
    return make3(matrix.diagonal.x * vector.x + matrix.tilt.x * vector.y + matrix.tilt.y * vector.z,
                 matrix.diagonal.y * vector.y + matrix.tilt.z * vector.z, matrix.diagonal.z * vector.z);
}

typedef struct {
    real3 length, inverse_length; // zero on an axis that is not periodic
    real shortest_squared;        // infinite if none is
    bool deforms;                 // only then do the next two count
    real3 tilt;
    triangular rate; // at which the edges change, so an image n periods away moves at rate * n
} periods;

// How many of each edge, taken from a separation, leave the nearest image. That is exact within half a period.
FORMULA real3 nearest_turns(real3 separation, periods box) {
    const real z = nearest_whole(separation.z * box.inverse_length.z);
    const real y = nearest_whole((separation.y - z * box.tilt.z) * box.inverse_length.y);
    return make3(nearest_whole((separation.x - z * box.tilt.y - y * box.tilt.x) * box.inverse_length.x), y, z);
}

// What the partner's nearest image has on top of the partner's own velocity.
FORMULA real3 image_velocity(real3 separation, periods box) {
    return times_vector(box.rate, nearest_turns(separation, box));
}

FORMULA real nearest_along(real separation, real period, real inverse_period) {
    return separation - period * nearest_whole(separation * inverse_period);
}

// The whole periods that, taken from a separation, leave the nearest image.
FORMULA real3 image_shift(real3 separation, periods box) {
    const triangular edges = {box.length, box.tilt};
    if (box.deforms)
        return times_vector(edges, nearest_turns(separation, box));
    return make3(box.length.x * nearest_whole(separation.x * box.inverse_length.x),
                 box.length.y * nearest_whole(separation.y * box.inverse_length.y),
                 box.length.z * nearest_whole(separation.z * box.inverse_length.z));
}

FORMULA real3 nearest_image(real3 separation, periods box) {
    if (box.deforms)
        return subtract3(separation, image_shift(separation, box));
    return make3(nearest_along(separation.x, box.length.x, box.inverse_length.x),
                 nearest_along(separation.y, box.length.y, box.inverse_length.y),
                 nearest_along(separation.z, box.length.z, box.inverse_length.z));
}

// The relative motion towards the image that is nearest at `time`.
FORMULA motion image_at(motion relative, real time, periods box) {
    relative.position = subtract3(relative.position, image_shift(position_at(relative, time), box));
    return relative;
}

// Whether distance + travel + reach might span a period, so that a second image might be met. Takes their squares.
FORMULA mask may_reach_other_image(real distance_squared, real travel_squared, real reach_squared, periods box) {
    return REAL(3.0) * (distance_squared + travel_squared + reach_squared) >= box.shortest_squared;
}

#endif
