// Finding room for new spheres among those that a world already has.
#ifndef PRILL_WORLD_SOURCES_PACKING_H
#define PRILL_WORLD_SOURCES_PACKING_H

#include "world/sources/grading.h"
#include "world/sources/packing_space.h"

// The purposes of random numbers. A batch's places take the last plus its step.
enum { FOR_RADII, FOR_PLACES, FOR_SHAKING, FOR_CHOOSING, FOR_VELOCITIES, FOR_SHUFFLING, FOR_BATCHES };

// Checks all of a definition but its count and fraction. Release `surface` whether or not this succeeds.
prill_status read_recipe(const prill_fill_def *def, uint32_t dimensions, recipe *makes, mesh *surface,
                         prill_error *error);

// Checks `def`, then appends to `placed` as many of its spheres as fit, with id 0 and in the model's frame.
// `wanted` is how many were asked for. The same model, definition and `stream` give the same spheres.
prill_status pack_spheres(const model *world, sphere_index *index, const prill_fill_def *def, uint64_t stream,
                          sphere_array *placed, uint64_t *wanted, prill_error *error);

// packing_batch.c. Sphere `index` of an emitter, complete but for its place and its id.
prill_sphere draw_sphere(const model *world, const recipe *makes, uint64_t stream, uint64_t index);

// Gives places, in the model's frame, to the spheres at the head of the batch, and drops the rest.
prill_status place_in_turn(const model *world, sphere_index *index, const recipe *makes, uint64_t stream,
                           sphere_array *batch, prill_error *error);

#endif
