// How short a step a force on single spheres needs.
#ifndef PRILL_WORLD_RUNNING_FORCE_TIMING_H
#define PRILL_WORLD_RUNNING_FORCE_TIMING_H

#include "world/world.h"

// Samples the force at this index among the rules, at each of the times, and sets its step rate and strongest pull.
prill_status time_force(const prill_world *world, size_t index, const double *times, size_t time_count,
                        prill_error *error);

#endif
