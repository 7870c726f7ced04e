// A world's spheres in an OpenCL buffer of one's own, for one's own kernels or renderer, with no trip through the host.
//
// This header needs none of OpenCL's: its pointers are cl_command_queue and cl_mem. Threads are as in world.h.
#ifndef PRILL_OPENCL_H
#define PRILL_OPENCL_H

#include "prill/world.h"

struct _cl_mem; // NOLINT(bugprone-reserved-identifier): OpenCL's name

// 64 bytes, in the user's units. A kernel may read it as four float4, or through PRILL_PACKED_SPHERE_SOURCE.
typedef struct prill_packed_sphere {
    float position[3], radius;
    float velocity[3], mass; // the mass of a fixed sphere is given as 0
    float spin[3];           // radians per unit time
    uint32_t id;             // 0 in a record that holds no sphere, which is all zero
    uint32_t material;
    uint32_t reserved[3];
} prill_packed_sphere;

// The same struct in OpenCL C, to put before a kernel's source.
#define PRILL_PACKED_SPHERE_SOURCE                                                                                     \
    "typedef struct prill_packed_sphere { float position[3], radius, velocity[3], mass, spin[3]; "                     \
    "uint id, material, reserved[3]; } prill_packed_sphere;\n"

// Starts the world, and gives the in-order queue that it works in; clGetCommandQueueInfo gives its context and device.
// It lasts as long as the world, and may be used between calls on the world. Fails on the reference back end.
PRILL_API prill_status prill_world_opencl_queue(prill_world *world, struct _cl_command_queue **queue,
                                                prill_error *error);

// Writes `count` records at the start of `buffer`, which must be of the queue's context, and returns when the device
// has finished. Every sphere has one record, in an order that changes from call to call, and some records may be empty.
// Positions are measured from `origin`, so that floats can hold a world that is far from zero.
//
// With a null buffer it only gives `count`, which grows only when spheres are added or emitted. A buffer that is too
// small is refused, and `count` is still given. Packing changes no result.
PRILL_API prill_status prill_world_pack(prill_world *world, struct _cl_mem *buffer, prill_vec3 origin, size_t *count,
                                        prill_error *error);

#endif
