// Finding pairs, against brute force.
#include "physics/encounter.h"
#include "support/brute_force.h"

BOTH(neighbour, pairs_either_side_of_zero_are_found) {
    def.dt = 0.01;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    for (int axis = 0; axis < 3; axis++) {
        for (int side = -1; side <= 1; side += 2) {
            real3 position = make3(-7, -7, -7);
            *component(&position, axis) = 0.4 * side;
            add_sphere(world, SPHERE(.radius = 0.5, .position = position));
        }
    }
    cr_expect_eq(expect_true_pairs(world, def), 3);
}

BOTH(neighbour, narrow_periodic_boxes_give_each_pair_once) {
    const double widths[] = {2.1, 3, 8.99};
    unsigned short seed[3] = {5};
    for (size_t k = 0; k < COUNT_OF(widths); k++) {
        const double width = widths[k];
        def.dt = 0.01;
        def.domain = box_of(make3(width, width, width), PRILL_BOUNDARY_PERIODIC);
        prill_world *world = make_world(def, surface_with(1, 0, 0));
        add_sphere(world, SPHERE(.radius = 0.5, .position = {width, 0.3, 0.3}));
        add_sphere(world, SPHERE(.radius = 0.5, .position = {-1e-9, width - 0.3, 0.3}));
        for (int i = 0; i < width * width * width; i++)
            add_sphere(world, SPHERE(.radius = 0.5, .position = uniform3(seed, 0, width)));
        cr_expect_gt(expect_true_pairs(world, def), 5);
    }
}

BOTH(neighbour, a_gas_in_a_narrow_box_keeps_its_energy_and_stays_apart) {
    def.dt = 0.03;
    def.domain = box_of(make3(2.1, 2.1, 3), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    fill_box(world, zero3(), def.domain.max, 6, (range){0.5, 0.5}, 2);
    const double energy = total_energy(world);
    for (int k = 0; k < 100; k++) {
        run(world, 5);
        EXPECT_BELOW(stats_of(world).max_overlap, 0.02);
    }
    EXPECT_SHARE(total_energy(world), energy, 1e-5);
}

BOTH(neighbour, a_box_narrower_than_two_diameters_is_refused) {
    def.domain = box_of(make3(9, 1.99, 9), PRILL_BOUNDARY_PERIODIC);
    cr_expect_eq(
        prill_world_add_spheres(make_world(def, surface_with(1, 0, 0)), &SPHERE(.radius = 0.5), 1, &last_error),
        PRILL_BAD_INPUT);
    expect_text(last_error.message, "along y, less than two diameters");
}

BOTH(neighbour, eight_buckets_give_each_pair_once) {
    def.dt = 0.01;
    def.max_buckets = 8;
    for (int periodic = 0; periodic < 2; periodic++) {
        def.domain = box_of(make3(13, 13, 13), periodic ? PRILL_BOUNDARY_PERIODIC : PRILL_BOUNDARY_NONE);
        prill_world *world = make_world(def, surface_with(1, 0, 0));
        unsigned short seed[3] = {6};
        for (int i = 0; i < 800; i++)
            add_sphere(world, SPHERE(.radius = 0.5, .position = uniform3(seed, 0, 13)));
        cr_expect_gt(expect_true_pairs(world, def), 300);
    }
}

BOTH(neighbour, five_hundred_spheres_in_one_cell_keep_every_contact) {
    def.dt = 0.01;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    unsigned short seed[3] = {7};
    for (int i = 0; i < 500; i++)
        add_sphere(world, SPHERE(.radius = 0.5, .position = uniform3(seed, 0, 0.3)));
    cr_expect_eq(expect_true_pairs(world, def), 500 * 499 / 2);
    run(world, 2);
    cr_expect_eq(expect_true_pairs(world, def), 500 * 499 / 2);
}

// Each small sphere is pulled onto the large one, so a dropped contact would let it sink.
BOTH(neighbour, a_large_sphere_carries_a_thousand_small_ones) {
    def.dt = 0.03;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    add_sphere(world, SPHERE(.radius = 15));
    for (int i = 0; i < 1000; i++) {
        const double z = 1 - (2 * i + 1) / 1000.0;
        const double turn = i * M_PI * (3 - sqrt(5));
        const real3 up = make3(sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z);
        add_sphere(world, SPHERE(.radius = 0.5, .position = scale3(up, 15.4999), .acceleration = scale3(up, -1)));
    }
    run(world, 50);
    cr_expect_eq(expect_true_pairs(world, def), 1000);
    EXPECT_BELOW(stats_of(world).max_overlap, 0.002);
}

static prill_stats work_of(prill_world *world) {
    run(world, 4);
    return stats_of(world);
}

BOTH(neighbour, one_boulder_does_not_slow_the_sand) {
    def.dt = 0.03;
    def.domain = box_of(make3(75, 75, 75), PRILL_BOUNDARY_WALL);
    prill_world *worlds[2];
    for (int k = 0; k < 2; k++) {
        worlds[k] = make_world(def, surface_with(1, 0, 0));
        if (k)
            add_sphere(worlds[k], SPHERE(.radius = 25, .position = {37, 37, 37}));
        fill_box(worlds[k], zero3(), def.domain.max, 100000, (range){0.5, 0.5}, sqrt(3));
    }
    EXPECT_BELOW(work_of(worlds[1]).pair_tests, 2 * work_of(worlds[0]).pair_tests);
}

static prill_stats two_clusters(prill_world_def def, real3 apart) {
    def.dt = 0.03;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    const real3 size = make3(20, 20, 20);
    fill_box(world, zero3(), size, 4000, (range){0.5, 0.5}, sqrt(3));
    fill_box(world, apart, add3(apart, size), 4000, (range){0.5, 0.5}, sqrt(3));
    return work_of(world);
}

BOTH(neighbour, clusters_a_million_diameters_apart_cost_as_one) {
    const prill_stats together = two_clusters(def, make3(20, 0, 0));
    const prill_stats apart = two_clusters(def, make3(1e6, 0, 0));
    EXPECT_BELOW((double)apart.pair_tests, 1.5 * (double)together.pair_tests);
    cr_expect_leq((double)apart.device_bytes, 1.1 * (double)together.device_bytes);
    EXPECT_SHARE((double)apart.collisions, (double)together.collisions, 0.1);
}

BOTH(neighbour, a_sphere_crossing_several_periods_in_a_step_is_wrapped) {
    def.dt = 1;
    def.domain = box_of(make3(7, 7, 7), PRILL_BOUNDARY_PERIODIC);
    def.domain.min = make3(-3, -3, -3);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {1, 1, 1}, .velocity = {35, -35, 0}));
    run(world, 3);
    EXPECT_BELOW(length3(subtract3(spheres_of(world)->position, make3(6, 6, 1))), 1e-5);
}

BOTH(neighbour, leavers_are_removed_and_counted_and_ids_stay) {
    def.dt = 0.125;
    def.domain = box_of(make3(10, 1000, 10), PRILL_BOUNDARY_OPEN);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    for (int k = 0; k < 300; k++) // every third leaves, and the one that follows it must not meet its ghost
        add_sphere(world, SPHERE(.radius = 0.5, .position = {k % 3 ? 3.0 * (k % 3) : 9.5, 1 + 3 * floor(k / 3.0), 5},
                                 .velocity.x = k % 3 == 1 ? 0 : 1));
    run(world, 31);
    const prill_stats stats = stats_of(world);
    cr_expect(stats.removed == 100 && stats.spheres == 200 && stats.collisions == 0);
    run(world, 2);
    cr_expect_eq(stats_of(world).removed, 200);
    for (uint32_t k = 0; k < 100; k++)
        cr_expect_eq(spheres_of(world)[k].id, 3 * k + 2);
}

// A device queues only as many rounds of impacts as recent steps have needed. Here a quiet time ends with a step that
// needs six, in which each ball of a row hands its velocity to the next.
static void expect_sudden_rounds(prill_world_def def, int bystanders) {
    def.dt = 0.1;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = -7.02, .velocity.x = 1));
    for (int k = 0; k < 6; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = 1.01 * k));
    for (int k = 0; k < bystanders; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position = {2 * (k % 50), 5, 2 * floor(k / 50.0)}));
    run(world, 60);
    cr_expect_eq(stats_of(world).collisions, 0);
    run(world, 1);
    cr_expect_eq(stats_of(world).collisions, 6);
    for (int k = 0; k < 7; k++)
        EXPECT_NEAR(spheres_of(world)[k].velocity.x, k == 6, 1e-6);
    EXPECT_NEAR(spheres_of(world)[6].position.x, 5.05 + 0.03, 1e-5);
}

BOTH(neighbour, a_step_may_need_many_rounds_after_a_quiet_time) {
    expect_sudden_rounds(def, 0);
    expect_sudden_rounds(def, 2100);
}

// Against the least distance along the straight path, from its closed form.
Test(neighbour, the_quick_test_passes_all_that_meet_and_few_others) {
    unsigned short seed[3] = {16};
    size_t meeting = 0, passed = 0;
    for (int k = 0; k < 100000; k++) {
        const real3 start = uniform3(seed, -2, 2), travel = scale3(uniform3(seed, -1, 1), exp(uniform(seed, -4, 1)));
        const double nearest = clamped(-dot3(start, travel) / dot3(travel, travel), 0, 1);
        const bool meets = length3(add_scaled3(start, travel, nearest)) <= 1, passes = may_meet_image(start, travel, 1);
        cr_assert(passes || !meets, "pair %d is lost", k);
        meeting += meets;
        passed += passes;
    }
    EXPECT_SHARE((double)passed, (double)meeting, 0.05);
}
