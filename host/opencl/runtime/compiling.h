// Telling the program when the driver compiles kernels, or loads them from its cache. The library never prints, but
// that can take minutes, and a driver crashes on a damaged cache.
#ifndef PRILL_OPENCL_RUNTIME_COMPILING_H
#define PRILL_OPENCL_RUNTIME_COMPILING_H

#include "opencl/runtime/program.h"

typedef enum compile_event { DEVICE_OPENED, COMPILING_BEGINS, COMPILING_ENDS } compile_event;

// Does nothing, unless the program that links the engine has a definition of its own, as host/cli/compiling.c is.
void on_compile_event(compile_event event, const device *target);

// Likewise. These programs will soon be needed, and host/cli/compilers.c compiles them on several cores.
enum { MOST_FORETOLD = 8 };
void on_programs_foretold(device *target, const program_def *defs, size_t count);

typedef struct launch_size {
    size_t items, group; // a group of 0 leaves the choice to the driver
} launch_size;

// Queues a kernel. Some drivers compile it at its first launch, so that one is waited for, and reported as compiling.
prill_status queue_launch(device *target, cl_kernel kernel, launch_size size, bool *has_run, prill_error *error);

// The same for a kernel that has several jobs. A profile lists the launch under `name`, or if that is null, the
// kernel's.
prill_status queue_named_launch(device *target, cl_kernel kernel, const char *name, launch_size size, bool *has_run,
                                prill_error *error);

#endif
