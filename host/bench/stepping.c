// The workloads that step a world: gas, pile and bed.
#include "bench/trial.h"

enum {
    STATE_BYTES = 4 * (11 + 9),      // position, velocity, spin, radius and mass read; the first three written
    CONTACT_BYTES = 4 * (1 + 3 + 3), // for each side: the partner read; a remembered vector read and written
    MELTING_STEPS = 30,              // nine collisions for each sphere
};

static void describe_device_world(const prill_world *world, double contacts_each, bench_result *result) {
    result->spheres = world_model(world)->spheres.count;
    result->bytes_per_sphere = (double)world_backend(world)->device_bytes / (double)result->spheres;
    result->bytes_moved = STATE_BYTES + CONTACT_BYTES * contacts_each;
}

// Enskog's collisions for each sphere in unit time, with Carnahan and Starling's pair correlation at contact.
static double enskog_rate(const model *gas) {
    const real3 size = model_period(gas);
    const double fraction = (double)gas->spheres.count * sphere_volume(0.5) / (size.x * size.y * size.z);
    return 24 * fraction * (1 - fraction / 2) / pow(1 - fraction, 3) / sqrt(M_PI);
}

static prill_status run_gas(const trial *asked, prill_world *gas, prill_world *small, bench_result *result,
                            prill_error *error) {
    TRY(prill_world_step(small, MELTING_STEPS, error));
    TRY(time_reference(asked, repeat_steps, small, world_model(small)->spheres.count, result, error));
    TRY(prill_world_step(gas, MELTING_STEPS, error));
    const double count = (double)asked->spheres, early_collisions = (double)world_model(gas)->collisions;
    TRY(time_samples(asked, repeat_steps, gas, 4, count, &result->rate, error));
    describe_device_world(gas, 0, result);

    prill_stats end = {.size = sizeof end};
    TRY(prill_world_stats(gas, &end, error));
    const double expected = enskog_rate(world_model(gas)) * count / 2 * (end.time - MELTING_STEPS * end.dt);
    const double drift = 1e-4 * greatest((double)end.steps / 1000, 1);
    result_check(result, "the share of spheres lost", fabs((double)end.spheres / count - 1), 0);
    result_check(result, "the drift in energy", fabs(end.kinetic_energy / (1.5 * count) - 1), drift);
    result_check(result, "the drift in momentum", length3(end.momentum) / (sqrt(3) * count), drift);
    result_check(result, "the error in the collision rate, against Enskog's",
                 fabs(((double)end.collisions - early_collisions) / expected - 1), 0.02 + 5 / sqrt(expected));
    return PRILL_OK;
}

prill_status measure_gas(const trial *asked, bench_result *result, prill_error *error) {
    return with_both_worlds(asked, "gas", run_gas, result, error);
}

// Copies of a periodic tile move as the tile does alone, until rounding parts them. So the reference, stepping one
// tile, gives the right answer for every sphere of a world of any size.
typedef struct heap {
    uint64_t compared_steps; // the reference takes these too
    uint64_t settling_steps; // in all, before the timing
    uint64_t fewest_steps;   // in a sample
} heap;

// The root mean square of the difference in velocity from the tile, over that of the tile's velocity, in the worst
// copy.
static double velocity_error(const model *world, const model *tile) {
    double speeds = 0, worst = 0;
    for (size_t i = 0; i < TILE_SPHERES; i++)
        speeds += dot3(tile->spheres.items[i].velocity, tile->spheres.items[i].velocity);
    for (size_t first = 0; first + TILE_SPHERES <= world->spheres.count; first += TILE_SPHERES) {
        double errors = 0;
        for (size_t i = 0; i < TILE_SPHERES; i++) {
            const real3 apart = subtract3(world->spheres.items[first + i].velocity, tile->spheres.items[i].velocity);
            errors += dot3(apart, apart);
        }
        worst = worse(worst, errors);
    }
    return sqrt(worst / speeds);
}

// The mean distance of the spheres from where the tile has them, in the worst copy.
static double displacement(const model *world, const model *tile) {
    const periods box = model_periods(tile);
    double worst = 0;
    for (size_t first = 0; first + TILE_SPHERES <= world->spheres.count; first += TILE_SPHERES) {
        double total = 0;
        for (size_t i = 0; i < TILE_SPHERES; i++)
            total += length3(nearest_image(
                subtract3(world->spheres.items[first + i].position, tile->spheres.items[i].position), box));
        worst = worse(worst, total);
    }
    return worst / TILE_SPHERES;
}

static double weight_of(const model *world) {
    double mass = 0;
    for (size_t i = 0; i < world->spheres.count; i++)
        mass += world->spheres.items[i].mass;
    return mass * world->gravity.z;
}

// The floor's force in the last step, over the weight.
static double share_carried(const prill_world *world) {
    prill_wall_state floor = {.size = sizeof floor};
    return prill_world_wall(world, 0, &floor) ? floor.force.z / weight_of(world_model(world)) : NAN;
}

static double upward_momentum(const model *world) {
    double momentum = 0;
    for (size_t i = 0; i < world->spheres.count; i++)
        momentum += world->spheres.items[i].mass * world->spheres.items[i].velocity.z;
    return momentum;
}

// A heap sways as it takes up its weight, so the floor's force is not the weight. But over a step, what the floor does
// not carry must all go into momentum.
static prill_status check_balance(prill_world *world, bench_result *result, prill_error *error) {
    const model *contents = world_model(world);
    const double before = upward_momentum(contents);
    TRY(prill_world_step(world, 1, error));
    TRY(world_refresh(world, error));
    const double share_falling = (upward_momentum(contents) - before) / (weight_of(contents) * contents->dt);
    result_check(result, "the error in the balance of momentum at the end, over the weight",
                 fabs(share_carried(world) + share_falling - 1), 1e-3);
    return PRILL_OK;
}

static prill_status run_heap(const trial *asked, const heap *kind, prill_world *world, prill_world *tile,
                             bench_result *result, prill_error *error) {
    prill_stats known = {.size = sizeof known};
    TRY(prill_world_step(tile, kind->compared_steps, error));
    TRY(prill_world_stats(tile, &known, error));
    result->reference_per_second = known.sphere_steps_per_second;
    result->reference_spheres = known.spheres;

    const double count = (double)world_model(world)->spheres.count;
    TRY(prill_world_step(world, kind->compared_steps, error));
    TRY(world_refresh(world, error));
    result_check(result, "the error in velocities, against the reference",
                 velocity_error(world_model(world), world_model(tile)), 0.01);
    result_check(result, "the error in the floor's force, against the reference",
                 fabs(share_carried(world) - share_carried(tile)), 0.001);

    TRY(prill_world_step(world, kind->settling_steps - kind->compared_steps, error));
    TRY(time_samples(asked, repeat_steps, world, kind->fewest_steps, count, &result->rate, error));
    describe_device_world(world, 2 * (double)known.contacts / TILE_SPHERES, result);
    TRY(world_refresh(world, error));
    result_check(result, "the share of spheres lost", fabs((double)world_model(world)->spheres.count / count - 1), 0);
    result_check(result, "the mean displacement at the end, in diameters",
                 displacement(world_model(world), world_model(tile)), 0.1);
    return check_balance(world, result, error);
}

static prill_status run_pile(const trial *asked, prill_world *world, prill_world *tile, bench_result *result,
                             prill_error *error) {
    return run_heap(asked, &(heap){10, 96, 4}, world, tile, result, error);
}

prill_status measure_pile(const trial *asked, bench_result *result, prill_error *error) {
    return with_both_worlds(asked, "pile", run_pile, result, error);
}

static prill_status run_bed(const trial *asked, prill_world *world, prill_world *tile, bench_result *result,
                            prill_error *error) {
    return run_heap(asked, &(heap){50, 200, 32}, world, tile, result, error);
}

prill_status measure_bed(const trial *asked, bench_result *result, prill_error *error) {
    return with_both_worlds(asked, "bed", run_bed, result, error);
}
