// The force solver's lists, against brute force and against lists that are made anew in every step.
#include "support/brute_force.h"
#include "support/soft.h"
#include "world/world.h"

static prill_world *gentle_world(prill_world_def def) {
    def.dt = 0.002;
    return make_soft_world(def, PRILL_LAW_HOOKE, springy(1, surface_with(0.5, 0.5, 0)));
}

static void scatter(prill_world *world, int count, double low, double high) {
    unsigned short seed[3] = {5};
    for (int i = 0; i < count; i++)
        add_sphere(world,
                   SPHERE(.radius = 0.5, .position = uniform3(seed, low, high), .velocity = uniform3(seed, -9, 9)));
}

static size_t true_pairs_while_stepping(prill_world *world, prill_world_def def) {
    const size_t at_first = expect_true_pairs(world, def);
    for (int k = 0; k < 3; k++) {
        run(world, 4);
        expect_true_pairs(world, def);
    }
    return at_first;
}

BOTH(soft_neighbour, pairs_either_side_of_zero_are_found_in_eight_buckets) {
    def.max_buckets = 8;
    prill_world *world = gentle_world(def);
    scatter(world, 800, -6.5, 6.5);
    cr_expect_gt(true_pairs_while_stepping(world, def), 300);
}

BOTH(soft_neighbour, narrow_periodic_boxes_give_each_pair_once) {
    const double widths[] = {2.1, 3, 8.99};
    for (size_t k = 0; k < COUNT_OF(widths); k++) {
        const double width = widths[k];
        def.domain = box_of(make3(width, width, width), PRILL_BOUNDARY_PERIODIC);
        prill_world *world = gentle_world(def);
        add_sphere(world, SPHERE(.radius = 0.5, .position = {width, 0.3, 0.3}));
        add_sphere(world, SPHERE(.radius = 0.5, .position = {-1e-9, width - 0.3, 0.3}));
        scatter(world, (int)(width * width * width), 0, width);
        cr_expect_gt(true_pairs_while_stepping(world, def), 5);
    }
}

// The nearest image changes between the start of the step and its middle, where the overlap is 0.1.
BOTH(soft_neighbour, a_contact_across_a_period_is_found_in_the_middle_of_a_step) {
    def.domain = box_of(make3(2.1, 9, 9), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = gentle_world(def);
    add_sphere(world, SPHERE(.radius = 0.5, .position = {0.1, 1, 1}));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {1.11, 1, 1}, .velocity.x = 190));
    run(world, 1);
    const double damping = 2 * sqrt(0.5) * -log(0.5) / hypot(M_PI, log(0.5));
    EXPECT_SHARE(spheres_of(world)->velocity.x, (0.1 + damping * 190) * 0.002, 1e-3);
}

BOTH(soft_neighbour, five_hundred_spheres_in_one_cell_keep_every_contact) {
    prill_world *world = gentle_world(def);
    scatter(world, 500, 0, 0.3);
    cr_expect_eq(true_pairs_while_stepping(world, def), 500 * 499 / 2);
}

// Each small sphere is pulled onto the large one, and rests at the overlap of its weight over the stiffness.
BOTH(soft_neighbour, a_large_sphere_carries_a_thousand_small_ones) {
    def.dt = 0.002;
    prill_world *world = make_soft_world(def, PRILL_LAW_HOOKE, springy(1000, surface_with(0.1, 0.5, 0)));
    add_sphere(world, SPHERE(.radius = 15));
    for (int i = 0; i < 1000; i++) {
        const double z = 1 - (2 * i + 1) / 1000.0;
        const double turn = i * M_PI * (3 - sqrt(5));
        const real3 up = make3(sqrt(1 - z * z) * cos(turn), sqrt(1 - z * z) * sin(turn), z);
        add_sphere(world, SPHERE(.radius = 0.5, .position = scale3(up, 15.5), .acceleration = scale3(up, -1)));
    }
    run(world, 200);
    cr_expect_eq(expect_true_pairs(world, def), 1000);
    EXPECT_SHARE(stats_of(world).max_overlap, 0.001, 0.01);
}

static prill_stats two_clusters(prill_world_def def, real3 apart, double boulder) {
    prill_world *world = gentle_world(def);
    if (boulder > 0)
        add_sphere(world, SPHERE(.radius = boulder, .position = {10, 10, -boulder}));
    const real3 size = make3(20, 20, 20);
    fill_box(world, zero3(), size, 6000, (range){0.5, 0.5}, sqrt(3));
    fill_box(world, apart, add3(apart, size), 6000, (range){0.5, 0.5}, sqrt(3));
    run(world, 4);
    return stats_of(world);
}

BOTH(soft_neighbour, neither_a_boulder_nor_a_far_cluster_adds_much_work) {
    const prill_stats together = two_clusters(def, make3(20, 0, 0), 0);
    const prill_stats apart = two_clusters(def, make3(1e5, 0, 0), 0);
    EXPECT_BELOW((double)apart.pair_tests, 1.5 * (double)together.pair_tests);
    cr_expect_leq((double)apart.device_bytes, 1.1 * (double)together.device_bytes);
    cr_expect_leq((double)two_clusters(def, make3(1e6, 0, 0), 0).device_bytes, 1.1 * (double)together.device_bytes);
    EXPECT_BELOW(two_clusters(def, make3(20, 0, 0), 25).pair_tests, 2 * together.pair_tests);
}

BOTH(soft_neighbour, a_sphere_crossing_several_periods_in_a_step_is_wrapped) {
    def.domain = box_of(make3(7, 7, 7), PRILL_BOUNDARY_PERIODIC);
    def.domain.min = make3(-3, -3, -3);
    prill_world *world = gentle_world(def);
    add_sphere(world, SPHERE(.radius = 0.5, .position = {1, 1, 1}, .velocity = {17500, -17500, 0}));
    run(world, 3);
    EXPECT_BELOW(length3(subtract3(spheres_of(world)->position, make3(6, 6, 1))), 1e-4);
}

BOTH(soft_neighbour, leavers_are_removed_and_counted_and_ids_stay) {
    def.domain = box_of(make3(10, 1000, 10), PRILL_BOUNDARY_OPEN);
    prill_world *world = gentle_world(def);
    for (int k = 0; k < 300; k++) // every third leaves, and the one that follows it must not meet its ghost
        add_sphere(world, SPHERE(.radius = 0.5, .position = {k % 3 ? 3.0 * (k % 3) : 9.5, 1 + 3 * floor(k / 3.0), 5},
                                 .velocity.x = k % 3 == 1 ? 0 : 62.5));
    run(world, 31);
    cr_expect_eq(stats_of(world).removed, 100);
    EXPECT_SHARE(stats_of(world).kinetic_energy, 50 * 62.5 * 62.5, 1e-7);
    run(world, 2);
    cr_expect_eq(stats_of(world).removed, 200);
    for (uint32_t k = 0; k < 100; k++)
        cr_expect_eq(spheres_of(world)[k].id, 3 * k + 2);
}

// A dense lattice that streams much faster than it is sheared or stirred, so that its lists are cut by predicted paths.
static prill_world *stream(uint32_t lanes) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.lanes = lanes;
    def.dt = 5e-4;
    def.domain = box_of(make3(9.45, 9.45, 9.45), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_soft_world(def, PRILL_LAW_HOOKE, springy(20000, surface_with(0.8, 0.5, 0)));
    unsigned short seed[3] = {3};
    for (int k = 0; k < 9 * 9 * 9; k++) {
        const real3 place = add3(scale3(make3(k % 9, floor(k / 9.0), floor(k / 81.0)), 1.05), uniform3(seed, 0, 0.04));
        add_sphere(world, SPHERE(.radius = 0.5, .position = place,
                                 .velocity = add3(make3(10 + 0.2 * place.z, 0, 0), uniform3(seed, -0.7, 0.7))));
    }
    return world;
}

static void run_on_new_lists(prill_world *world, int steps) {
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        SUCCEEDS(world_edit(world, &last_error));
    }
}

Test(soft_neighbour, lists_that_last_miss_no_contact_of_a_fast_stream, .fini = destroy_worlds) {
    for (uint32_t lanes = 0; lanes < 2; lanes++) {
        prill_world *lasting = stream(lanes), *renewed = stream(lanes);
        run(lasting, 300);
        run_on_new_lists(renewed, 300);
        const prill_stats stats = stats_of(lasting);
        cr_expect_gt(stats.contacts, 50);
        cr_expect_eq(stats.state_hash, stats_of(renewed).state_hash);
        EXPECT_BELOW((double)stats.pair_tests, 5.0 * 729 * 300); // the skin alone lists all six neighbours
    }
}

static prill_world *crowd_with_fixed_spheres(uint32_t lanes) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.lanes = lanes;
    prill_world *world = gentle_world(def);
    unsigned short seed[3] = {18};
    for (int i = 0; i < 200; i++)
        add_sphere(world, SPHERE(.radius = 0.5, .position = uniform3(seed, 0, 5), .fixed = i % 3 == 0,
                                 .spin = i % 3 ? uniform3(seed, -1, 1) : zero3()));
    return world;
}

// A pair's history is stored once, as its sphere of lower id sees it, but a fixed sphere remembers nothing.
Test(soft_neighbour, contacts_with_fixed_spheres_keep_their_history_in_new_lists, .fini = destroy_worlds) {
    for (uint32_t lanes = 0; lanes < 2; lanes++) {
        prill_world *lasting = crowd_with_fixed_spheres(lanes), *renewed = crowd_with_fixed_spheres(lanes);
        run(lasting, 10);
        run_on_new_lists(renewed, 10);
        cr_expect_gt(stats_of(lasting).contacts, 200);
        cr_expect_eq(stats_of(lasting).state_hash, stats_of(renewed).state_hash);
    }
}

// Nothing ends the lists early, so each pair meets at a different point of their life. The contact lasts
// pi sqrt(m* / k), and the spheres leave at the speed they came.
BOTH(soft_neighbour, lists_that_last_miss_no_pair_that_closes_steadily) {
    def.dt = 0.002;
    for (int k = 1; k <= 8; k++) {
        const double gap = 0.03 * k;
        prill_world *world = make_soft_world(def, PRILL_LAW_HOOKE, springy(2000, surface_with(1, 0, 0)));
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = -gap / 2, .velocity.x = 1));
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = 1 + gap / 2, .velocity.x = -1));
        run(world, 100);
        EXPECT_NEAR(spheres_of(world)->position.x, gap / 2 + M_PI * sqrt(0.5 / 2000) - 0.2, 5e-4);
    }
}

// Enough spheres for several chunks, with ids in the same order as their numbers.
static prill_world *crowd_with_ids(uint32_t spacing) {
    prill_world *world = gentle_world(def_for(PRILL_BACKEND_OPENCL));
    unsigned short seed[3] = {16};
    for (uint32_t i = 1; i <= 3000; i++)
        add_sphere(world, SPHERE(.radius = 0.5, .position = uniform3(seed, 0, 12), .velocity = uniform3(seed, -9, 9),
                                 .id = i * spacing));
    run(world, 40);
    return world;
}

// A CPU sorts its pairs by id, digit by digit. A wrong digit would change the order of the sums, or lose a history.
Test(soft_neighbour, only_the_order_of_the_ids_matters, .fini = destroy_worlds) {
    const prill_sphere *dense = spheres_of(crowd_with_ids(1)), *sparse = spheres_of(crowd_with_ids(333331));
    size_t differing = 0;
    for (size_t i = 0; i < 3000; i++)
        differing += length3(subtract3(dense[i].velocity, sparse[i].velocity)) > 0;
    cr_expect_eq(differing, 0);
}

// Nearly all of the slow crowd's listed pairs touch. Far from it lies a lattice of spheres that just fail to.
static prill_world *crowd_beside_lattice(int side) {
    prill_world *world = gentle_world(def_for(PRILL_BACKEND_OPENCL));
    unsigned short seed[3] = {17};
    for (int i = 0; i < 1500; i++)
        add_sphere(world, SPHERE(.radius = 0.5, .position = uniform3(seed, 0, 10), .spin = uniform3(seed, -1, 1)));
    for (int k = 0; k < side * side * side; k++) {
        const real3 cell = make3(k % side, k / side % side, floor((double)k / (side * side)));
        add_sphere(world, SPHERE(.radius = 0.5, .position = add3(make3(20, 0, 0), scale3(cell, 1.001))));
    }
    run(world, 150);
    return world;
}

// A CPU skips its quick test where most pairs touch, and then keeps their history in another form.
Test(soft_neighbour, the_share_of_pairs_that_touch_changes_no_bit, .fini = destroy_worlds) {
    const prill_sphere *alone = spheres_of(crowd_beside_lattice(0)), *beside = spheres_of(crowd_beside_lattice(18));
    size_t differing = 0;
    for (size_t i = 0; i < 1500; i++)
        differing += length3(subtract3(alone[i].spin, beside[i].spin)) > 0;
    cr_expect_eq(differing, 0);
}
