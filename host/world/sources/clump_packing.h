// Finding room for new clumps. Each comes as the sphere of its volume, which has its mass and its motion.
#ifndef PRILL_WORLD_SOURCES_CLUMP_PACKING_H
#define PRILL_WORLD_SOURCES_CLUMP_PACKING_H

#include "world/sources/clump_space.h"

typedef ARRAY(quaternion) turn_array;

// Checks the template and the sizes that a definition gives, and sets them in the recipe.
prill_status read_clump_sizes(const model *world, const prill_fill_def *def, recipe *makes, prill_error *error);

// The clumps that are wanted, and then those that have found room.
typedef struct grain_order {
    const model *world;
    sphere_index *index;
    const recipe *makes;
    const mesh *surface;
    random_key key;
    sphere_array *wholes; // those that find room get places in the model's frame, and the rest are dropped
    turn_array *turns;    // one for each that is left
} grain_order;

// Places as many as it can. `fraction` is the share of the region that all would cover.
prill_status pack_clumps(const grain_order *order, double fraction, prill_error *error);

// Quickly places them in turn, until one finds no room.
prill_status place_clumps_in_turn(const grain_order *order, prill_error *error);

// One of those that were placed, for prill_world_add_clumps.
prill_clump placed_clump(const model *world, const recipe *makes, const prill_sphere *whole, quaternion turn);

#endif
