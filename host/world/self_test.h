// A short comparison of a device with the reference, made before the device is first trusted. A pass is remembered in
// the cache, for that device, driver and set of kernels. A failure is a PRILL_SYSTEM_FAILURE, and is not remembered.
#ifndef PRILL_WORLD_SELF_TEST_H
#define PRILL_WORLD_SELF_TEST_H

#include "meeting/on_device.h"
#include "prill/meet.h"
#include "prill/world.h"

// Of the OpenCL device that the world has been loaded on, with the programs that the world uses.
prill_status self_test_stepping(const prill_world *world, prill_error *error);

// `lanes` is what the meeter was opened with.
prill_status self_test_meeting(device_meeter *meeter, uint32_t lanes, prill_error *error);

// For a caller that checks the answers itself. A world has `is_trusted` for that.
void meeter_skip_self_test(prill_meeter *meeter);

// Adds a spring of unit stiffness between all spheres, which is slack at this gap and reaches twice as far. It runs on
// both back ends, and `prill validate` uses it too.
#define TEST_SPRING_GAP 0.4
prill_status add_test_spring(prill_world *world, prill_error *error);

#endif
