// The kernels at each lane width, against the reference testing all pairs in double.
#include "support/brute_force.h"
#include "support/scenes.h"

TestSuite(agreement, .init = enter_scratch_folder, .fini = leave_scenes);

// Overlapping spheres of mixed sizes and materials; some fixed, some fast and some accelerating.
static prill_world *random_world(prill_world_def *def, unsigned short seed_number, size_t count) {
    unsigned short seed[3] = {seed_number, 77};
    const double side = cbrt(2.5 * (double)count) + 7;
    def->dt = 0.02;
    def->gravity = uniform3(seed, -1, 1);
    def->domain = box_of(make3(side, side, side), PRILL_BOUNDARY_NONE);
    for (int axis = 0; axis < 3; axis++)
        def->domain.boundary[axis][0] = def->domain.boundary[axis][1] = (prill_boundary)((seed_number + axis) % 4);
    prill_world *world = make_world(*def, wetted(0.5, 0.002, surface_with(0.6, 0.4, seed_number % 2 ? 0.1 : 0)));
    const prill_surface other = wetted(0.1, 0.02, surface_with(1, 0.1, 0));
    if (seed_number % 3)
        SUCCEEDS(prill_world_add_material(world, "other", 5, &other, NULL, &last_error));
    add_plane(world, make3(1, 1, 1), make3(1, 2, 3));
    for (size_t i = 0; i < count; i++) {
        prill_sphere sphere = {.position = uniform3(seed, 0, i < 40 ? 4 : side), .fixed = i % 11 == 10};
        sphere.radius = i % 50 == 49 ? 1.6 : i % 3 ? uniform(seed, 0.3, 0.6) : uniform(seed, 0.1, 0.3);
        sphere.velocity = scale3(uniform3(seed, -1, 1), i % 37 == 36 ? 60 : i % 2 ? 2 : 0.01);
        sphere.spin = uniform3(seed, -2, 2);
        sphere.acceleration = i % 7 ? zero3() : uniform3(seed, -3, 3);
        sphere.material = seed_number % 3 && i % 5 == 0;
        if (def->cohesion) // so that both back ends have the same radii
            sphere.radius = (float)sphere.radius;
        add_sphere(world, sphere);
    }
    return world;
}

static void expect_same_step(prill_world *world, prill_world *expected, prill_domain domain, unsigned short seed,
                             size_t count) {
    run(expected, 1);
    run(world, 1);
    const prill_stats stats = stats_of(expected);
    cr_assert_eq(stats_of(world).spheres, stats.spheres);
    cr_expect_eq(stats_of(world).collisions, stats.collisions, "seed %d, %zu spheres", seed, count);
    const real3 force = force_on_wall(expected, 0);
    cr_expect_leq(length3(subtract3(force_on_wall(world, 0), force)), 1e-4 * length3(force));
    const prill_sphere *found = spheres_of(world);
    const prill_sphere *truth = spheres_of(expected);
    double worst = 0;
    for (size_t i = 0; i < stats.spheres; i++) {
        const double speed = 2 + length3(truth[i].velocity) + length3(truth[i].spin) * truth[i].radius;
        worst = greater_or_nan(worst, length3(difference_in(domain, found[i].position, truth[i].position)));
        worst = greater_or_nan(worst, length3(subtract3(found[i].velocity, truth[i].velocity)) / speed);
        worst = greater_or_nan(worst, length3(subtract3(found[i].spin, truth[i].spin)) * truth[i].radius / speed);
    }
    cr_expect_lt(worst, 1e-5, "seed %d, %zu spheres: an error of %g", seed, count, worst);
}

static void expect_agreement(prill_world_def def, unsigned short seed, size_t count) {
    prill_world_def exact = def_for(PRILL_BACKEND_REFERENCE);
    exact.cohesion = def.cohesion;
    exact.all_pairs = true;
    prill_world *expected = random_world(&exact, seed, count);
    prill_world *world = random_world(&def, seed, count);
    expect_true_pairs(world, def);
    expect_same_step(world, expected, def.domain, seed, count);
    if (def.cohesion) { // a bridge must be remembered, too; the second step also begins from one state
        SUCCEEDS(prill_world_write_checkpoint(world, "wet.h5", &last_error));
        expect_same_step(world, world_of_checkpoint(exact, "wet.h5"), def.domain, seed, count);
    }
    run(world, 12);
    expect_true_pairs(world, def);
    destroy_worlds();
}

// The counts lie either side of the lane widths, the slices, the work-group size and a CPU's chunk.
static void expect_agreement_at_many_counts(prill_backend backend, uint32_t lanes, prill_cohesion cohesion) {
    static const size_t counts[] = {0, 1, 2, 7, 9, 15, 16, 17, 31, 33, 127, 128, 129, 1023, 1025, 2049, 3000};
    prill_world_def def = def_for(backend);
    def.lanes = lanes;
    def.cohesion = cohesion;
    const size_t most = cohesion && !is_long_run() ? 1025 : SIZE_MAX; // the reference is slow on all wet pairs
    for (size_t k = 0; k < COUNT_OF(counts) && counts[k] <= most; k++)
        expect_agreement(def, (unsigned short)k, counts[k]);
}

Test(agreement, of_the_references_grid) {
    expect_agreement_at_many_counts(PRILL_BACKEND_REFERENCE, 0, PRILL_COHESION_NONE);
}

Test(agreement, at_one_lane) {
    expect_agreement_at_many_counts(PRILL_BACKEND_OPENCL, 1, PRILL_COHESION_NONE);
}

Test(agreement, at_8_lanes) {
    expect_agreement_at_many_counts(PRILL_BACKEND_OPENCL, 8, PRILL_COHESION_NONE);
}

Test(agreement, at_16_lanes) {
    expect_agreement_at_many_counts(PRILL_BACKEND_OPENCL, 16, PRILL_COHESION_NONE);
}

Test(agreement, with_bridges) {
    expect_agreement_at_many_counts(PRILL_BACKEND_OPENCL, 0, PRILL_COHESION_LIQUID);
}

Test(agreement, with_bridges_at_one_lane) {
    skip_unless_long_run();
    expect_agreement_at_many_counts(PRILL_BACKEND_OPENCL, 1, PRILL_COHESION_LIQUID);
}
