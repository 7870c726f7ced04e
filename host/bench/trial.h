// One workload at one size on one device, and what the workloads share.
#ifndef PRILL_BENCH_TRIAL_H
#define PRILL_BENCH_TRIAL_H

#include "base/error.h"
#include "bench/results.h"
#include "io/scene/scene.h"
#include "world/world.h"

#include <stdio.h>

enum { TILE_SPHERES = 8192 }; // in the tiles of `pile` and `bed`; the reference is timed at this size

typedef struct trial {
    const char *device; // as prill_world_def takes them
    uint32_t lanes;
    uint64_t spheres; // a workload takes the nearest size that it can
    int samples;
    double sample_seconds;
    const char *fault; // for testing the checks: a setting that only the device's scene gets, or null
} trial;

// Each times and checks its workloads, and fills in one result for each, in the order of the table in bench.c. It
// leaves the rate at zero, and says why in the note, if this machine cannot run it.
typedef prill_status measurer(const trial *asked, bench_result *results, prill_error *error);
measurer measure_gas, measure_pile, measure_bed, measure_stages, measure_meetings, measure_drawing;

// Does its work so many times, and returns when the device has finished.
typedef prill_status repeater(void *subject, uint64_t times, prill_error *error);
repeater repeat_steps; // of a world

// How often to repeat something that takes `seconds_each`, to fill a sample: a multiple of `fewest`.
uint64_t times_for_sample(const trial *asked, double seconds_each, uint64_t fewest);

// After an untimed batch of `fewest`, times the trial's samples. Each repetition does `done_each` things.
prill_status time_samples(const trial *asked, repeater *work, void *subject, uint64_t fewest, double done_each,
                          bench_rate *rate, prill_error *error);

// The same in one sample, for the result's reference figures.
prill_status time_reference(const trial *asked, repeater *work, void *subject, uint64_t spheres, bench_result *result,
                            prill_error *error);

// The built-in `gas` with so many spheres, or `pile` or `bed` with about so many: its first tile comes first, and each
// copy follows in the same order. Release the scene whether or not it loads.
prill_status load_workload(const trial *asked, const char *name, prill_backend kind, uint64_t spheres, scene *loaded,
                           prill_error *error);
uint64_t nearest_tiling(uint64_t spheres);

// Loads a workload on the device at the trial's size, and on the reference at no more than a tile's, and runs them.
typedef prill_status runner(const trial *asked, prill_world *world, prill_world *small, bench_result *results,
                            prill_error *error);
prill_status with_both_worlds(const trial *asked, const char *name, runner *perform, bench_result *results,
                              prill_error *error);

// The greater of two errors, where NaN is the worst of all.
static inline double worse(double first, double second) {
    return first >= second || isnan(first) ? first : second;
}

#endif
