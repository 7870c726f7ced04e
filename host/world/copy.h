// A world as it was at one moment: for another thread to read while the world steps on, or to go back to.
#ifndef PRILL_WORLD_COPY_H
#define PRILL_WORLD_COPY_H

#include "world/world.h"

// Starts zeroed, and may be taken again and again. It has no back end, and borrows from the world all that stepping
// leaves alone, such as names and meshes.
typedef struct world_copy {
    prill_world world;
    model storage; // owns the arrays that stepping changes
} world_copy;

// The world's model must be up to date. Release the copy whether or not this succeeds.
prill_status world_copy_take(world_copy *copy, const prill_world *world, prill_error *error);
void world_copy_release(world_copy *copy);

// Call this before changing what a copy borrows: the materials, the keys of their law, or a mesh's triangles.
void world_await_copies(const prill_world *world);

// The same as world_copy_take, for any world that has started.
prill_status world_remember(prill_world *world, world_copy *copy, prill_error *error);

// Undoes the stepping since, and any change of spheres or gravity, without reading the scene or opening the device
// again. The walls must not have been changed, but by stages.
prill_status world_rewind(prill_world *world, const world_copy *copy, prill_error *error);

#endif
