// A short comparison of a device with the reference, made before the device is first trusted. A pass is remembered in
// the cache, for that device, driver and set of kernels. A failure is a PRILL_SYSTEM_FAILURE, and is not remembered.
#ifndef PRILL_WORLD_RUNNING_SELF_TEST_H
#define PRILL_WORLD_RUNNING_SELF_TEST_H

#include "prill/world.h"

// Of the OpenCL device that the world has been loaded on, with the programs that the world uses.
prill_status self_test_stepping(prill_world *world, prill_error *error);

// Adds a spring of unit stiffness between all spheres, which is slack at this gap and reaches twice as far. It runs on
// both back ends, and `prill validate` uses it too.
#define TEST_SPRING_GAP 0.4
prill_status add_test_spring(prill_world *world, prill_error *error);

#endif
