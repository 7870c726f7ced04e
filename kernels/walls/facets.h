// Reading the facets that the impulse solver's program for shapes has found.
#ifndef PRILL_WALLS_FACETS_H
#define PRILL_WALLS_FACETS_H

#include "impulse/paths.h"

// Lanes whose place is NONE read the first.
FORMULA real4 facet_record(const world *w, word places, uint part) {
    return gather_records(w->facets + part, places != NONE ? places * (uint)FACET_RECORDS : (word)(0));
}

// As a partner, a facet is named by its place in the pool.
FORMULA word place_of_facet(word names) {
    return ((names >= FIRST_FACET_KEY) & (names != NONE)) ? names - FIRST_FACET_KEY : (word)(NONE);
}

// A wall of either kind, as one sphere meets it.
typedef struct {
    real3 normal, offset, velocity; // the offset is the sphere's, from any point of the plane
    word key, traits;
    real height; // the offset along the normal, to the last digit
} obstacle;

FORMULA obstacle plain_obstacle(path own, plane wall, word key) {
    const obstacle made = {wall.normal, offset_from(own.position, own.remainder, wall), zero3(), key,
                           wall.traits, height_above(own.position, own.remainder, wall)};
    return made;
}

FORMULA obstacle facet_obstacle(const world *w, word places) {
    const real4 normal = facet_record(w, places, FACET_NORMAL), velocity = facet_record(w, places, FACET_VELOCITY);
    const obstacle made = {normal.xyz,
                           scale3(normal.xyz, normal.w),
                           velocity.xyz,
                           as_word(velocity.w),
                           as_word(facet_record(w, places, FACET_SPIN).w) | (uint)FIXED,
                           normal.w};
    return made;
}

// The plain walls with these keys, in the lanes that are wanted.
FORMULA plane gather_planes(const world *w, mask wanted, word keys) {
    const word at = wanted ? (keys - FIRST_WALL_KEY) * (uint)WALL_RECORDS : (word)(0);
    return plane_from(gather_records(w->walls + WALL_POINT, at).xyz, gather_records(w->walls + WALL_REMAINDER, at).xyz,
                      gather_records(w->walls + WALL_NORMAL, at), gather_records(w->walls + WALL_NORMAL_REMAINDER, at));
}

// A wall is a fixed partner of no size.
FORMULA pairing pair_with_wall(const world *w, path own, obstacle wall) {
    const path other = {zero3(), zero3(), wall.velocity, zero3(), REAL(0.0), REAL(0.0), REAL(0.0), wall.traits};
    return pairing_from(w, own, other, scale3(wall.normal, wall.height));
}

#endif
