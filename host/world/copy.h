// A world as it was at one moment, for another thread to read while the world steps on.
#ifndef PRILL_WORLD_COPY_H
#define PRILL_WORLD_COPY_H

#include "world/world.h"

// The model's arrays that stepping changes.
#define CHANGING_ARRAYS(X)                                                                                             \
    X(spheres) X(history) X(own_history) X(normal_loads) X(splits) X(virial_shares) X(walls) X(emitters) X(probes)

#define AS_STORAGE(name) ARRAY(char) name; // NOLINT(bugprone-macro-parentheses): a member

// Starts zeroed, and may be taken again and again. It has no back end, and borrows from the world all that stepping
// leaves alone, such as names and meshes.
typedef struct world_copy {
    prill_world world;
    struct {
        CHANGING_ARRAYS(AS_STORAGE)
    } storage;
} world_copy;

// The world's model must be up to date.
prill_status world_copy_take(world_copy *copy, const prill_world *world, prill_error *error);
void world_copy_release(world_copy *copy);

#endif
