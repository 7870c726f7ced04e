// The back end that steps a world on an OpenCL device.
#ifndef PRILL_OPENCL_BACKEND_H
#define PRILL_OPENCL_BACKEND_H

#include "model/backend.h"
#include "opencl/runtime/device.h"

enum { MOST_ALONE = 2048 }; // spheres that a CPU steps faster in one work-item

// Opens the device that the definition names, or adopts its queue. Close the device whether or not this succeeds.
prill_status device_open_for(const prill_world_def *def, device *opened, prill_error *error);

prill_status opencl_create(const prill_world_def *def, backend **created, prill_error *error);
cl_command_queue opencl_queue_of(const backend *base);

// What each sphere is likely to need once its lists have grown.
uint64_t opencl_bytes(const model *world, uint64_t spheres);

#endif
