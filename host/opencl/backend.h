// The back end that steps a world on an OpenCL device. This is all that other folders see of opencl/engine.
#ifndef PRILL_OPENCL_BACKEND_H
#define PRILL_OPENCL_BACKEND_H

#include "model/backend.h"
#include "opencl/runtime/program.h"

enum {
    MOST_ALONE = 2048,    // spheres that a CPU steps faster in one work-item
    MOST_IN_GROUP = 1024, // rigid spheres whose contacts and later impacts a GPU takes in one work-group
};

prill_status opencl_create(const prill_world_def *def, backend **created, prill_error *error);

// What each sphere is likely to need once its lists have grown.
uint64_t opencl_bytes(const model *world, uint64_t spheres);

// Compiles a program that on_programs_foretold has named, into the driver's cache. A failure is left for the world that
// needs the program to report.
void opencl_compile(device *target, const program_def *def);

// How often this back end has built its neighbour lists.
uint32_t opencl_rebuilds(const backend *base);

#endif
