// The facets of shapes that a block of spheres meets at the end of a step.
#ifndef PRILL_MEASURE_SHAPES_H
#define PRILL_MEASURE_SHAPES_H

#include "measure/pairs.h"
#include "walls/shape_touches.h"

// Spheres were marked with the shapes near their anchors. One that has left its anchor's ball looks at them all.
FORMULA travellers standing_spheres(const world *w, uint first, placed_sphere own, trip standing) {
    const real4 anchor = load_records(w->anchors, first);
    const real reach = length3(subtract3(own.position, anchor.xyz)) + standing.along.radius + standing.along.margin;
    const word near = reach < anchor.w + w->set.wall_reach ? WORDS_AT(near_plane(w, NEAR_SHAPES), first) : (word)(NONE);
    const travellers who = {{own.position, own.remainder}, standing, has_trait(own.traits, FIXED) ? (word)(0) : near};
    return who;
}

FORMULA uint standing_touches(const world *w, uint number, travellers who, shape_touches *touches) {
    return touches_of(w, number, (who.near >> number % 32 & 1u) != 0u, who, touches);
}

#endif
