// Putting a world in a fluid.
#ifndef PRILL_WORLD_FLUID_H
#define PRILL_WORLD_FLUID_H

#include "world/world.h"

prill_status check_fluid(const model *contents, const prill_fluid *fluid, prill_error *error);

#endif
