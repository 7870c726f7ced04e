// The stages that find neighbours, on the spheres of `pile`, each timed by the device's own clock.
#include "bench/trial.h"
#include "model/cell.h"
#include "opencl/runtime/profile.h"
#include "reference/grid.h"

#include <stdlib.h>
#include <string.h>

enum part { HASH, SORT, NARROWPHASE, PARTS };

// Whatever else a rebuild does counts as narrowphase, so no time is left out.
static enum part part_of(const char *kernel) {
    static const char *const hashing[] = {"mark_extent", "clear_buckets", "hash_spheres"};
    static const char *const sorting[] = {"sum_buckets", "spread_sums",   "order_spheres", "move_spheres",
                                          "(copy)",      "weigh_spheres", "rank_by_weight"};
    for (size_t i = 0; i < COUNT_OF(hashing); i++)
        if (strcmp(kernel, hashing[i]) == 0)
            return HASH;
    for (size_t i = 0; i < COUNT_OF(sorting); i++)
        if (strcmp(kernel, sorting[i]) == 0)
            return SORT;
    return NARROWPHASE;
}

static prill_status rebuild(backend *self, uint64_t times, profile *timed, prill_error *error) {
    TRY(profile_start(self->device, error));
    for (uint64_t i = 0; i < times; i++)
        TRY(self->rebuild_lists(self, error));
    return profile_finish(self->device, timed, error);
}

static prill_status time_rebuilds(const trial *asked, prill_world *world, bench_result *results, prill_error *error) {
    profile timed;
    TRY(prill_world_start(world, NULL, error));
    TRY(rebuild(world_backend(world), 1, &timed, error)); // puts the spheres in order, as they nearly are in a run
    TRY(rebuild(world_backend(world), 1, &timed, error));
    const uint64_t times = times_for_sample(asked, timed.seconds, 1);
    for (int sample = 0; sample < asked->samples; sample++) {
        TRY(rebuild(world_backend(world), times, &timed, error));
        double seconds[PARTS] = {0};
        for (size_t r = 0; r < timed.row_count; r++)
            seconds[part_of(timed.rows[r].name)] += timed.rows[r].seconds;
        for (int part = 0; part < PARTS; part++)
            rate_add(&results[part].rate, (double)(times * world_model(world)->spheres.count), seconds[part]);
    }
    return PRILL_OK;
}

static prill_status repeat_reference_grid(void *tile, uint64_t times, prill_error *error) {
    const model *contents = world_model(tile);
    const double cell_size = 2 * radius_range(contents).greatest;
    grid cells = {0};
    prill_status status = PRILL_OK;
    for (uint64_t i = 0; i < times && status == PRILL_OK; i++)
        status = grid_build(&cells, contents, model_edges(contents), cell_size, error);
    grid_release(&cells);
    return status;
}

static prill_status repeat_reference_search(void *subject, uint64_t times, prill_error *error) {
    prill_world *tile = subject;
    contact_array found = {0};
    prill_status status = PRILL_OK;
    for (uint64_t i = 0; i < times && status == PRILL_OK; i++, found.count = 0)
        status = tile->backend->touching(tile->backend, &tile->model, &found, error);
    free(found.items);
    return status;
}

// Sums each sphere's overlaps by testing every pair, and returns the mean number of them.
static double overlap_by_brute_force(const model *tile, double *sums) {
    const prill_sphere *spheres = tile->spheres.items;
    const periods box = model_periods(tile);
    double touching = 0;
    for (size_t i = 0; i < TILE_SPHERES; i++) {
        for (size_t j = 0; j < i; j++) {
            const real3 apart = subtract3(spheres[i].position, spheres[j].position);
            const double reach = spheres[i].radius + spheres[j].radius;
            const double overlap = fabs(apart.z) < reach ? reach - length3(nearest_image(apart, box)) : 0;
            if (overlap > 0) {
                sums[i] += overlap;
                sums[j] += overlap;
                touching += 2;
            }
        }
    }
    return touching / TILE_SPHERES;
}

// A sum of overlaps shows a pair that is missing, repeated or false, and not one that only just touches. `sums` has a
// place for each sphere of the tile, then for each of the world.
static prill_status check_pairs(prill_world *world, const model *tile, double *sums, bench_result *results,
                                prill_error *error) {
    const prill_contact *pairs;
    size_t pair_count;
    TRY(prill_world_contacts(world, &pairs, &pair_count, error));
    const size_t count = world_model(world)->spheres.count;
    const double touching = overlap_by_brute_force(tile, sums);
    double *found = sums + TILE_SPHERES, worst = 0;
    for (size_t k = 0; k < pair_count; k++) {
        if (pairs[k].first - 1 >= count || pairs[k].second - 1 >= count)
            return FAIL(error, PRILL_DIVERGED, "the device found a sphere that was never given to it");
        found[pairs[k].first - 1] += pairs[k].overlap;
        found[pairs[k].second - 1] += pairs[k].overlap;
    }
    for (size_t i = 0; i < count; i++)
        worst = worse(worst, fabs(found[i] - sums[i % TILE_SPHERES]));
    results[HASH].bytes_moved = 4 * (3 + 1);               // a position read, a key written
    results[SORT].bytes_moved = 4 * (1 + 11 + 11);         // a key read, a sphere read and written
    results[NARROWPHASE].bytes_moved = 4 * (4 + touching); // a centre and a radius read, partners written
    for (int part = 0; part < PARTS; part++) {
        results[part].spheres = count;
        results[part].bytes_per_sphere = (double)world_backend(world)->device_bytes / (double)count;
        result_check(&results[part], "the worst error in a sphere's overlaps, against brute force", worst, 1e-5);
    }
    return PRILL_OK;
}

static prill_status run_stages(const trial *asked, prill_world *world, prill_world *tile, bench_result *results,
                               prill_error *error) {
    TRY(prill_world_start(tile, NULL, error));
    TRY(time_reference(asked, repeat_reference_grid, tile, TILE_SPHERES, &results[HASH], error));
    results[SORT].reference_per_second = results[HASH].reference_per_second; // the reference does both in one
    results[SORT].reference_spheres = TILE_SPHERES;
    TRY(time_reference(asked, repeat_reference_search, tile, TILE_SPHERES, &results[NARROWPHASE], error));
    TRY(time_rebuilds(asked, world, results, error));
    double *sums;
    TRY(ALLOCATE(sums, TILE_SPHERES + world_model(world)->spheres.count, error));
    const prill_status status = check_pairs(world, world_model(tile), sums, results, error);
    free(sums);
    return status;
}

prill_status measure_stages(const trial *asked, bench_result *results, prill_error *error) {
    return with_both_worlds(asked, "pile", run_stages, results, error);
}
