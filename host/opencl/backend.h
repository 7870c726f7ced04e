// The back end that steps a world on an OpenCL device.
#ifndef PRILL_OPENCL_BACKEND_H
#define PRILL_OPENCL_BACKEND_H

#include "model/backend.h"
#include "opencl/device.h"

enum { MOST_ALONE = 2048 }; // spheres that a CPU steps faster in one work-item

prill_status opencl_create(const prill_world_def *def, backend **created, prill_error *error);
cl_command_queue opencl_queue_of(const backend *base);

// What each sphere is likely to need once its lists have grown.
uint64_t opencl_bytes(const model *world, uint64_t spheres);

#endif
