// Building one of the embedded kernel files for a device.
#ifndef PRILL_OPENCL_RUNTIME_PROGRAM_H
#define PRILL_OPENCL_RUNTIME_PROGRAM_H

#include "base/compiler.h"
#include "opencl/runtime/device.h"

// `file` is named relative to kernels/, as are the files that it includes. LANES is defined as the device's width;
// `options` go to the compiler too. The result is cached on disk. Release it, if not null, even on failure.
prill_status program_build(const device *target, const char *file, const char *options, cl_program *program,
                           prill_error *error);

// The same for a file that has the line #include "supplied", where a user's source goes. If it does not compile, that
// is bad input, and the message begins "does not compile".
prill_status program_build_around(const device *target, const char *file, const char *supplied, const char *options,
                                  cl_program *program, prill_error *error);

// A key for the cache that changes with the purpose, the device, its driver, its lanes and any kernel file.
uint64_t kernels_key(const prill_device_info *target, const char *purpose);

// Where `file` includes "chosen", it gets the kernel files of those names, which spaces part.
prill_status program_build_choosing(const device *target, const char *file, const char *chosen, const char *options,
                                    cl_program *program, prill_error *error);

// The arguments of that, in one value.
typedef struct program_def {
    const char *file;
    char chosen[96], options[896];
} program_def;

PRINTF_LIKE(2) void add_options(program_def *def, const char *format, ...);

// Builds a program that may well not compile, which is then bad input.
prill_status program_try(const device *target, const program_def *def, cl_program *program, prill_error *error);

prill_status program_kernel(cl_program program, const char *name, cl_kernel *kernel, prill_error *error);

// Halves the size of a work-group until the kernel takes it. Every launch should then have that one size, because some
// drivers compile the kernel again for each.
prill_status fit_group_size(const device *target, cl_kernel kernel, size_t *size, prill_error *error);

#endif
