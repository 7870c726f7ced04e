#include "bench/trial.h"

#include "base/clock.h"

#include <string.h>

#define GAS_FRACTION 0.3
#define TILE_SIDE 20.0

prill_status repeat_steps(void *world, uint64_t times, prill_error *error) {
    return prill_world_step(world, times, error);
}

uint64_t times_for_sample(const trial *asked, double seconds_each, uint64_t fewest) {
    return fewest * (uint64_t)clamped(ceil(asked->sample_seconds / (seconds_each * (double)fewest)), 1, 1e6);
}

prill_status time_samples(const trial *asked, repeater *work, void *subject, uint64_t fewest, double done_each,
                          bench_rate *rate, prill_error *error) {
    uint64_t times = fewest;
    for (int sample = -1; sample < asked->samples; sample++) {
        const double began = clock_seconds();
        TRY(work(subject, times, error));
        const double seconds = clock_seconds() - began;
        if (sample >= 0)
            rate_add(rate, done_each * (double)times, seconds);
        times = times_for_sample(asked, seconds / (double)times, fewest);
    }
    return PRILL_OK;
}

prill_status time_reference(const trial *asked, repeater *work, void *subject, uint64_t spheres, bench_result *result,
                            prill_error *error) {
    trial once = *asked;
    once.samples = 1;
    bench_rate rate = {0};
    TRY(time_samples(&once, work, subject, 1, (double)spheres, &rate, error));
    result->reference_per_second = rate.overall;
    result->reference_spheres = spheres;
    return PRILL_OK;
}

// The copies along x and y: exactly as many as were asked for if they make a fair rectangle, and else a near square.
static real3 tiling_for(uint64_t spheres) {
    const uint64_t tiles = spheres < TILE_SPHERES ? 1 : (spheres + TILE_SPHERES / 2) / TILE_SPHERES;
    const double side = round(sqrt((double)tiles));
    for (uint64_t deep = (uint64_t)side; 2 * deep * deep >= tiles; deep--)
        if (tiles % deep == 0)
            return make3((double)tiles / (double)deep, (double)deep, 1);
    return make3(side, round((double)tiles / side), 1);
}

uint64_t nearest_tiling(uint64_t spheres) {
    const real3 copies = tiling_for(spheres);
    return (uint64_t)(copies.x * copies.y) * TILE_SPHERES;
}

prill_status load_workload(const trial *asked, const char *name, prill_backend kind, uint64_t spheres, scene *loaded,
                           prill_error *error) {
    char domain[128], contents[256];
    if (strcmp(name, "gas") == 0) {
        const double side = cbrt((double)spheres * sphere_volume(0.5) / GAS_FRACTION);
        SET_TEXT(domain, "domain.max=[%.17g, %.17g, %.17g]", side, side, side);
        SET_TEXT(contents,
                 "spheres=[{fill: {min: [0, 0, 0], max: %s}, count: %.0f, radius: 0.5, mass: 1, random_speed: %.17g}]",
                 strchr(domain, '['), (double)spheres, sqrt(3));
    } else {
        const real3 copies = tiling_for(spheres);
        SET_TEXT(domain, "domain.max=[%.0f, %.0f, 40]", TILE_SIDE * copies.x, TILE_SIDE * copies.y);
        SET_TEXT(contents, "spheres[0].replicate=[%.0f, %.0f, 1]", copies.x, copies.y);
    }
    const bool is_device = kind == PRILL_BACKEND_OPENCL;
    const char *const settings[] = {domain, contents, asked->fault};
    scene_request request = {.source = name,
                             .is_built_in = true,
                             .settings = settings,
                             .setting_count = is_device && asked->fault ? 3 : 2,
                             .world = prill_default_world_def()};
    request.world.backend = kind;
    request.world.device = is_device ? asked->device : NULL;
    request.world.lanes = asked->lanes;
    return scene_load(&request, loaded, error);
}

prill_status with_both_worlds(const trial *asked, const char *name, runner *perform, bench_result *results,
                              prill_error *error) {
    scene whole = {0}, small = {0};
    const uint64_t fewer = asked->spheres < TILE_SPHERES ? asked->spheres : TILE_SPHERES;
    prill_status status = load_workload(asked, name, PRILL_BACKEND_OPENCL, asked->spheres, &whole, error);
    if (status == PRILL_OK)
        status = load_workload(asked, name, PRILL_BACKEND_REFERENCE, fewer, &small, error);
    if (status == PRILL_OK)
        status = perform(asked, whole.world, small.world, results, error);
    scene_release(&whole);
    scene_release(&small);
    return status;
}
