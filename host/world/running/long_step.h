// What a given dt costs, if it is much longer than the advised one.
#ifndef PRILL_WORLD_RUNNING_LONG_STEP_H
#define PRILL_WORLD_RUNNING_LONG_STEP_H

#include "world/world.h"

prill_status warn_of_long_step(prill_world *world, prill_error *error);

#endif
