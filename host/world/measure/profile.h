// Where a world's steps spend their time.
#ifndef PRILL_WORLD_MEASURE_PROFILE_H
#define PRILL_WORLD_MEASURE_PROFILE_H

#include "opencl/runtime/profile.h"
#include "prill/world.h"

typedef struct world_profile {
    uint64_t steps;
    profile device;
} world_profile;

// Starts the world, which must be on OpenCL, and times its kernels until `world_profile_finish`.
prill_status world_profile_start(prill_world *world, world_profile *report, prill_error *error);
prill_status world_profile_finish(prill_world *world, world_profile *report, prill_error *error);

#endif
