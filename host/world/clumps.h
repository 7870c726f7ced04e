// What a world does for its clumps, beside the public functions.
#ifndef PRILL_WORLD_CLUMPS_H
#define PRILL_WORLD_CLUMPS_H

#include "world/changes.h"

// Refuses a world that can have no clumps.
prill_status check_clumps_allowed(const model *contents, prill_error *error);

// Refuses a clump that reaches so far from its centre that it could touch its own image, in a domain of these periods.
prill_status check_clump_fits(const model *contents, real3 period, double reach, prill_error *error);

// Both, for the clumps that the model has.
prill_status check_clumps(const model *contents, real3 period, prill_error *error);

// Makes a clump of plain spheres that are already its members in all but name, before the world starts. It takes its
// place and motion from the first of them. Its id, and theirs, must be above those of all other clumps.
prill_status world_join_clump(prill_world *world, clump grain, prill_error *error);

// Adds the other members of every clump that has one among these places, which are in order and stay so.
prill_status complete_clumps(const model *contents, place_array *places, prill_error *error);

#endif
