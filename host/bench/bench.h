// Running the workloads on the OpenCL devices.
#ifndef PRILL_BENCH_BENCH_H
#define PRILL_BENCH_BENCH_H

#include "bench/results.h"

enum { FEWEST_BENCH_SPHERES = 1000 };

typedef struct bench_plan {
    const char *device;      // null for every device
    uint32_t lanes;          // zero for each device's own
    const char *const *only; // names of workloads
    size_t only_count;
    uint64_t spheres; // zero for enough to fill each device; the greatest size of a sweep
    bool is_quick, is_scaling;
    void (*announce)(const bench_device *device, const char *work, uint64_t spheres); // before each trial
} bench_plan;

// Refuses a plan that names an unknown workload or device.
prill_status bench_check_plan(const bench_plan *plan, prill_error *error);

// A device's failure, or a size that was asked for and does not fit, does not stop the rest: the first such failure is
// returned at the end, beside the results. Release the devices in any case.
prill_status bench_run(const bench_plan *plan, bench_devices *devices, prill_error *error);

#endif
