// Finding room for new spheres among those that a world already has.
#ifndef PRILL_WORLD_SOURCES_PACKING_H
#define PRILL_WORLD_SOURCES_PACKING_H

#include "world/sources/clump_packing.h"
#include "world/sources/grading.h"

// The purposes of random numbers. A batch's places take the last plus its step.
enum { FOR_RADII, FOR_PLACES, FOR_SHAKING, FOR_CHOOSING, FOR_VELOCITIES, FOR_SHUFFLING, FOR_BATCHES };

// Checks all of a definition but its count and fraction. Release `surface` whether or not this succeeds.
prill_status read_recipe(const model *world, const prill_fill_def *def, recipe *makes, mesh *surface,
                         prill_error *error);

// Of a distributed world.
typedef struct fill_share {
    const communicator *ranks;
    uint32_t first_id;
} fill_share;

typedef struct packed_grains {
    recipe makes;
    sphere_array placed;    // with id 0 and in the model's frame; for a clump, the sphere of its volume
    turn_array turns;       // of clumps
    uint64_t wanted, count; // how many were asked for, and how many fitted
} packed_grains;

// Checks `def`, and finds room for as many of its spheres or clumps as fit. The same model, definition and `stream`
// give the same ones. Free both arrays whether or not this succeeds.
//
// A rank may be given only the spheres whose home it is. Those then have their ids.
prill_status pack_grains(const model *world, sphere_index *index, const prill_fill_def *def, uint64_t stream,
                         fill_share share, packed_grains *found, prill_error *error);

// packing_batch.c. Sphere `index` of an emitter, complete but for its place and its id.
prill_sphere draw_sphere(const model *world, const recipe *makes, uint64_t stream, uint64_t index);

// Gives places, in the model's frame, to the spheres at the head of the batch, and drops the rest. Clumps get turns
// too.
prill_status place_in_turn(const model *world, sphere_index *index, const recipe *makes, uint64_t stream,
                           sphere_array *batch, turn_array *turns, prill_error *error);

#endif
