// What a sphere feels of a wall, among the other walls and the wall's own periodic images.
#ifndef PRILL_MODEL_WALLS_TOUCHES_H
#define PRILL_MODEL_WALLS_TOUCHES_H

#include "model/model.h"
#include "physics/touch.h"

bool wall_has_images(const model *world, const wall *own);

// The same placement, with the images that the world's periodic axes give the wall.
placement wall_repeated(const model *world, const wall *own, placement at);

// That placement at the end of the last step.
static inline placement wall_placed_now(const model *world, const wall *own) {
    const bool has_stepped = world->steps > 0;
    return wall_repeated(world, own, wall_placed_in_step(own, world->steps - has_stepped, world->dt, has_stepped));
}

// How many facets of this wall one sphere can have.
int wall_most_facets(const model *world, const wall *own);

// The facets of one wall that a sphere comes within its margin of, in order of key; a plain wall always has one.
// `places` has every wall's placement, and the sphere is at `centre` at the time `going.from`. Returns how many there
// are.
size_t wall_touches(const model *world, const placement *places, uint32_t index, real3 centre, trip going,
                    wall_touch found[MOST_FACETS]);

// The facet that a rigid sphere's load has come from, as it is now. A sphere that has rolled off an edge in the last
// step may be near none, and keeps the `rough` one.
wall_touch loaded_touch(const model *world, const placement *places, const prill_sphere *own, wall_touch rough);

#endif
