// Taking a world back to its start, without reading its scene or opening its device again.
#ifndef PRILL_WORLD_REWIND_H
#define PRILL_WORLD_REWIND_H

#include "world/world.h"

// What stepping, pushing and tilting change. Starts zeroed.
typedef struct world_start {
    sphere_array spheres;
    history_array history;
    own_number_array own_history;
    real3 gravity;
    firmness contacts;
    uint32_t greatest_id;
    uint64_t steps, removed; // this and the rest matter where the start is a checkpoint
    long_sum removed_mass;
    ARRAY(emitter) emitters;
    ARRAY(probe) probes;
} world_start;

// Takes a world that has started. Release `start` whether or not this succeeds.
prill_status world_remember(prill_world *world, world_start *start, prill_error *error);
prill_status world_rewind(prill_world *world, const world_start *start, prill_error *error);
void world_start_release(world_start *start);

#endif
