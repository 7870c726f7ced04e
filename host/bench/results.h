// What the benchmark finds.
#ifndef PRILL_BENCH_RESULTS_H
#define PRILL_BENCH_RESULTS_H

#include "base/memory.h"

enum { MAX_CHECKS = 6 };

// An error in the answers, which passes if it is within the limit.
typedef struct bench_check {
    const char *name; // static text
    double error, limit;
} bench_check;

// Things done in a second: over all timed samples together, and in the slowest and the fastest of them.
typedef struct bench_rate {
    double overall, slowest, fastest;
    double done, seconds;
} bench_rate;

// A figure that does not apply is NaN.
typedef struct bench_result {
    char workload[32], unit[32];
    int version;      // results of different versions cannot be compared
    uint64_t spheres; // or pairs
    bench_rate rate;
    double bytes_per_sphere; // held on the device
    double bytes_moved;      // the least that any program would read and write, for each thing done
    double reference_per_second;
    uint64_t reference_spheres;
    bool verified;
    size_t check_count;
    bench_check checks[MAX_CHECKS];
    char note[512];
} bench_result;

typedef ARRAY(bench_result) result_array;

typedef struct bench_device {
    char name[256], platform[256], driver[128], kind[16], prill_version[32];
    uint32_t compute_units, lanes;
    uint64_t memory_bytes;
    bool is_quick;
    double copy_bytes_per_second; // read plus written
    result_array results;
    result_array skipped; // never timed: each has a workload, a size, and the reason as its note
} bench_device;

typedef ARRAY(bench_device) bench_devices;

#define SET_TEXT(field, ...) snprintf((field), sizeof(field), __VA_ARGS__)

void rate_add(bench_rate *rate, double done, double seconds);

// A result is verified while it has checks and all of them pass.
void result_check(bench_result *result, const char *name, double error, double limit);

double share_of_copy(const bench_device *device, const bench_result *result);

// The device's verified result of this workload and version with the most spheres, or null.
const bench_result *largest_like(const bench_device *device, const bench_result *like);

// Lists one result for each workload and version that any device has. Free the array whether or not this succeeds.
prill_status list_workloads(const bench_devices *devices, result_array *kinds, prill_error *error);
bool same_workload(const bench_result *first, const bench_result *second);

void devices_release(bench_devices *devices);

#endif
