// Finding an OpenCL device, and opening a context and a queue on it.
#ifndef PRILL_OPENCL_RUNTIME_DEVICE_H
#define PRILL_OPENCL_RUNTIME_DEVICE_H

#include "opencl/runtime/failure.h"

#define NO_DEVICE_ADVICE                                                                                               \
    "no OpenCL device was found; install your GPU's OpenCL driver (nvidia-opencl-icd, intel-opencl-icd, or for AMD "   \
    "ROCm's rocm-opencl-icd, with your user in the groups render and video), or pocl-opencl-icd to run on the CPU; "   \
    "Mesa's mesa-opencl-icd lists a GPU only if RUSTICL_ENABLE names its driver, such as radeonsi or iris; in a "      \
    "container with NVIDIA's driver, write libnvidia-opencl.so.1 into /etc/OpenCL/vendors/nvidia.icd"

// Since the device was opened. Every read blocks, and so does a large write.
typedef struct device_counts {
    uint64_t launches, reads, writes, allocations;
    uint64_t bytes_read, bytes_written; // a map counts as a copy of its whole buffer, as it is on a GPU
} device_counts;

typedef struct profiler profiler;

typedef struct device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    prill_device_info info;
    bool is_cpu;
    uint64_t max_buffer_bytes;
    uint64_t bytes, peak_bytes; // held in buffers
    device_counts counts;
    char *outbox;       // copies of what queued writes are to send; null until the first
    size_t outbox_used; // since the queue was last known to be empty
    profiler *profiler; // null unless its commands are being timed
} device;

// `choice` is an index, part of a name, or null for the default. `lanes` overrides the device's own width unless it is
// 0. Close the device whether or not this succeeds.
prill_status device_open(const char *choice, uint32_t lanes, device *opened, prill_error *error);
void device_close(device *opened);

// The index of the chosen device, or of one that is like it: those take turns, unless the choice is an index.
prill_status device_in_turn(const char *choice, uint32_t turn, size_t *index, prill_error *error);

// As device_open, for the device and the context of a queue that the user has made.
prill_status device_adopt(cl_command_queue queue, uint32_t lanes, device *opened, prill_error *error);

// Opens the device that a world's definition names, or adopts its queue.
prill_status device_open_for(const prill_world_def *def, device *opened, prill_error *error);

bool is_pocl(const device *target);

// Gives a device a new context and queue, without releasing any that it has.
prill_status device_connect(device *opened, const cl_context_properties *properties, prill_error *error);

#endif
