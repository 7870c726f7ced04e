// Adding what a fill or an emitter has found room for: spheres, or clumps.
#ifndef PRILL_WORLD_GRAINS_H
#define PRILL_WORLD_GRAINS_H

#include "world/changes.h"
#include "world/sources/packing.h"

// Refuses a recipe whose grains this world cannot have, even if none is yet due.
prill_status check_grains(const model *contents, const recipe *makes, prill_error *error);

// Moves the grains from the model's frame to the user's, and adds them. `temperature` may be null.
prill_status add_grains(prill_world *world, const recipe *makes, sphere_array *placed, const turn_array *turns,
                        const double *temperature, prill_error *error);

// The spheres that new ones must keep clear of. Of a live or distributed world, only those nearby are fetched. Starts
// zeroed.
typedef struct surroundings {
    model *nearby; // the world's, but for its spheres; null until it is needed
    sphere_index index;
    turn_array turns; // room for those of a batch of clumps
} surroundings;

box3 room_of_recipe(const model *contents, const recipe *makes); // in the model's frame
prill_status look_around(prill_world *world, box3 within, surroundings *around, prill_error *error);
void surroundings_release(surroundings *around);

#endif
