// The images of a mesh or a tube in a periodic domain.
//
// What repeats is the part of the wall within a window, at most one period wide. Along an axis on which the wall fits
// into a period, the window is the wall's own bounds. Along any other it is the domain, and the images are cut to it.
#ifndef PRILL_PHYSICS_TILING_H
#define PRILL_PHYSICS_TILING_H

#include "physics/facet.h"

typedef struct {
    real3 inverse_period;    // zero along an axis on which nothing repeats
    real3 middle, half_size; // of the window; its middle is measured from the wall's origin
    real3 cut_size;          // the half size along an axis on which images are cut, and NEVER along the others
} tiling;

// The images that a sphere may meet, one after another. An image is named by its shift, in periods.
typedef struct {
    real3 nearest;
    real3 low, high, now; // counted from the nearest, so that adding one always changes them
    mask is_open;         // false after the last
} image_walk;

#define MOST_TURNS REAL(8.0) // periods that a sphere is followed for in one step

FORMULA real3 product3(real3 a, real3 b) {
    return make3(a.x * b.x, a.y * b.y, a.z * b.z);
}

FORMULA real3 whole_turns(real3 turns) {
    return make3(floor(clamped(turns.x, -MOST_TURNS, MOST_TURNS)), floor(clamped(turns.y, -MOST_TURNS, MOST_TURNS)),
                 floor(clamped(turns.z, -MOST_TURNS, MOST_TURNS)));
}

// Those whose windows come within `reach` of a centre that goes by `travel` from `offset`, which is from the origin.
FORMULA image_walk images_along(tiling tiles, real3 offset, real3 travel, real reach) {
    const real3 from_middle = subtract3(offset, tiles.middle);
    const real3 turns = product3(from_middle, tiles.inverse_period);
    const real3 nearest = make3(nearest_whole(turns.x), nearest_whole(turns.y), nearest_whole(turns.z));
    const box3 here = {zero3(), zero3()};
    const box3 swept = widened(including(here, travel), reach + REAL(1e-6) * (length3(offset) + length3(tiles.middle)));
    const real3 start = subtract3(turns, nearest);
    const real3 back = subtract3(product3(subtract3(tiles.half_size, swept.low), tiles.inverse_period), start);
    const real3 low = subtract3(zero3(), whole_turns(back));
    const real3 high = whole_turns(add3(product3(add3(tiles.half_size, swept.high), tiles.inverse_period), start));
    const image_walk walk = {nearest, low, high, low, (low.x <= high.x) & (low.y <= high.y) & (low.z <= high.z)};
    return walk;
}

FORMULA image_walk next_image(image_walk walk) {
    const mask ends_row = walk.now.x >= walk.high.x, ends_layer = ends_row & (walk.now.y >= walk.high.y);
    walk.now.x = ends_row ? walk.low.x : walk.now.x + REAL(1.0);
    walk.now.y = ends_layer ? walk.low.y : (ends_row ? walk.now.y + REAL(1.0) : walk.now.y);
    walk.now.z = ends_layer ? walk.now.z + REAL(1.0) : walk.now.z;
    walk.is_open &= walk.now.z <= walk.high.z;
    return walk;
}

FORMULA real3 turns_of(image_walk walk) {
    return add3(walk.nearest, walk.now);
}

// Whether a point of an image, measured from that image's origin, is outside the window. The wall itself is never cut.
// A side that lies in a face of the domain must stay, whichever way it was rounded.
FORMULA mask is_cut_off(tiling tiles, real3 turns, real3 point, real radius) {
    const real3 apart = subtract3(point, tiles.middle);
    const real slack = REAL(0.001) * radius + REAL(1e-6) * (length3(point) + length3(tiles.middle));
    const real3 past = subtract3(make3(magnitude(apart.x), magnitude(apart.y), magnitude(apart.z)), tiles.cut_size);
    return ((turns.x != REAL(0.0)) & (past.x > slack)) | ((turns.y != REAL(0.0)) & (past.y > slack)) |
           ((turns.z != REAL(0.0)) & (past.z > slack));
}

#endif
