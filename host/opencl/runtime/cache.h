// Compiled programs, and marks of work done, under $XDG_CACHE_HOME/prill or ~/.cache/prill. The cache only
// saves time, so nothing here fails: an entry that is missing, damaged or cannot be written means doing the work again.
#ifndef PRILL_OPENCL_RUNTIME_CACHE_H
#define PRILL_OPENCL_RUNTIME_CACHE_H

#include "opencl/runtime/device.h"

#include <limits.h>

// A built program, or null.
cl_program cache_load(const device *target, uint64_t key, const char *options);
void cache_store(const device *target, uint64_t key, cl_program program);

typedef struct advice {
    char text[PATH_MAX + 128];
} advice;

// A sentence that names the folder of the device's compiled kernels, for a failure that damage there could explain.
advice cache_advice(const device *target);

// `kind` says what was done, and is the extension of the mark's file.
bool cache_has_mark(uint64_t key, const char *kind);
void cache_mark(uint64_t key, const char *kind);

#endif
