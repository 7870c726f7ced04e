// Asking a world's back end to measure it.
#ifndef PRILL_WORLD_MEASURE_READINGS_H
#define PRILL_WORLD_MEASURE_READINGS_H

#include "world/world.h"

// Starts the world, and brings the model's list of spheres up to date, but not their motion.
prill_status world_measure(prill_world *world, bool with_loads, measurements *found, prill_error *error);

#endif
