// Spheres that start inside a wall.
#ifndef PRILL_WORLD_RUNNING_BURIED_H
#define PRILL_WORLD_RUNNING_BURIED_H

#include "world/world.h"

// Gives one warning for each wall that has any. A sphere that only rests on a wall is not one.
prill_status warn_of_buried_spheres(prill_world *world, prill_error *error);

#endif
