// The host's routines that look at contacts need a sphere's neighbours, and in a distributed world those have other
// homes. So for the time being the spheres are shared out by place, with ghosts, as the devices share them.
#ifndef PRILL_MODEL_RANKS_NEIGHBOURHOOD_H
#define PRILL_MODEL_RANKS_NEIGHBOURHOOD_H

#include "model/ranks/territories.h"

typedef struct neighbourhood {
    model local; // it is not distributed, and borrows the scenery
    territories map;
} neighbourhood;

// The world must be distributed and up to date. Release the neighbourhood whether or not this succeeds.
prill_status neighbourhood_gather(const model *world, neighbourhood **made, prill_error *error);
void neighbourhood_release(neighbourhood *self);

// Whether the sphere at this place of the local model has all its neighbours there. That is so on just one rank.
bool neighbourhood_owns(const neighbourhood *self, size_t place);
bool neighbourhood_owns_id(const neighbourhood *self, uint32_t id); // of a sphere that it has

// Replaces an allocated item for each of the local model's spheres by one for each whose home this rank is.
prill_status neighbourhood_send_home(const neighbourhood *self, void **items, size_t item_bytes, prill_error *error);

// Runs a routine that allocates an item for each sphere, on any world. Free the items whether or not this succeeds.
typedef prill_status sphere_finder(const model *world, const void *context, void **items, prill_error *error);
prill_status find_with_neighbours(const model *world, sphere_finder *find, const void *context, size_t item_bytes,
                                  void **items, prill_error *error);

#endif
