// What every part of prill's interface shares: vectors, statuses, errors and the choice of a device.
//
// Units are any consistent set, and angles are in radians. The library has no global state, never prints and never
// exits. A function that can fail returns a status and, when its `error` is not null, explains the failure there. No
// other pointer may be null unless its function says so, or it points to zero items.
//
// A struct that starts with `size` may gain fields at its end; no other struct ever changes. Start a definition from
// its `prill_default_...` function, and set a result's `size` to its sizeof. Those functions are inline, so that a
// program keeps the sizes that it was compiled with, and runs with later versions of the library.
//
// The functions of this header may be called from any thread.
#ifndef PRILL_BASE_H
#define PRILL_BASE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
#ifdef __cplusplus
#define PRILL_API extern "C" __attribute__((visibility("default")))
#define PRILL_ZEROED {}
#else
#define PRILL_API __attribute__((visibility("default")))
#define PRILL_ZEROED {0}
#endif
// clang-format on

typedef struct prill_vec3 {
    double x, y, z;
} prill_vec3;

// The values are the program's exit codes.
typedef enum prill_status {
    PRILL_OK = 0,
    PRILL_BAD_INPUT = 2,
    PRILL_SYSTEM_FAILURE = 3, // device, memory or disk
    PRILL_DIVERGED = 4,
} prill_status;

typedef struct prill_error {
    char message[2048];
} prill_error;

typedef enum prill_backend {
    PRILL_BACKEND_AUTO, // the best GPU, else an OpenCL CPU device, else the reference with a warning
    PRILL_BACKEND_OPENCL,
    PRILL_BACKEND_REFERENCE,
} prill_backend;

typedef struct prill_device_info {
    size_t size;
    char name[256];
    char platform[256];
    char driver[128];
    const char *kind; // "gpu", "cpu" or "accelerator"; static text
    uint32_t compute_units;
    uint32_t lanes; // spheres per work-item
    uint64_t memory_bytes;
    bool is_default;
} prill_device_info;

// The number of usable OpenCL devices; zero where there is no platform.
PRILL_API size_t prill_device_count(void);

// Describes device `index`, counted from 0.
PRILL_API prill_status prill_device_describe(size_t index, prill_device_info *info, prill_error *error);

#endif
