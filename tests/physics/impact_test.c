// Single impacts. Expected values follow from the conservation laws and the definition of restitution.
#include "support/walls.h"

// From rest with a = 100, a gap of 1 closes at t = sqrt(0.02), and equal masses then swap velocities.
BOTH(impact, an_accelerating_sphere_strikes_at_the_exact_time) {
    def.dt = 0.01;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 1, .mass = 1, .acceleration.x = 100));
    add_sphere(world, SPHERE(.radius = 2, .mass = 1, .position.x = 4));
    run(world, 16);
    EXPECT_SHARE(spheres_of(world)[1].velocity.x, 100 * sqrt(0.02), 1e-5);
}

BOTH(impact, a_bullet_bounces_off_a_sphere_and_a_plane) {
    def.dt = 1;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_floor(world);
    add_sphere(world, SPHERE(.radius = 0.5, .position = {0, 0, 130.5}, .velocity.z = -100));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {0, 50, 5}, .velocity.x = 100));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {161, 50, 5}, .fixed = true));
    fill_box(world, make3(0, 100, 1), make3(20, 120, 21), 500, (range){0.5, 0.5}, 0);
    run(world, 2);
    const prill_sphere *after = spheres_of(world);
    EXPECT_NEAR(after[0].position.z, 70.5, 1e-3);
    EXPECT_NEAR(after[1].position.x, 120, 1e-3);
    EXPECT_SHARE(after[0].velocity.z, 100, 1e-5);
    EXPECT_SHARE(after[1].velocity.x, -100, 1e-5);
}

// Neither path comes near where the other sphere starts, and the spheres at rest keep the lists short.
BOTH(impact, two_bullets_whose_paths_cross_meet) {
    def.dt = 1;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {-50, 1, 0}, .velocity.x = 100));
    add_sphere(world, SPHERE(.radius = 0.5, .position.y = -50, .velocity.y = 100));
    fill_box(world, make3(0, 100, 1), make3(20, 120, 21), 500, (range){0.5, 0.5}, 0);
    run(world, 1);
    cr_expect_eq(stats_of(world).collisions, 1);
    EXPECT_NEAR(spheres_of(world)[1].velocity.y, 0, 1e-2); // they touch along y, at t = 0.5
}

BOTH(impact, a_triangle_a_thousand_times_as_long_as_wide_is_a_wall) {
    def.dt = 0.03;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_wall_to(world, mesh_wall(&(prill_triangle){{{-5, -0.005, 0}, {5, 0, 0}, {-5, 0.005, 0}}}, 1));
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = 0.6, .velocity.z = -1));
    run(world, 10);
    EXPECT_SHARE(spheres_of(world)->velocity.z, 1, 1e-5);
}

BOTH(impact, a_bullet_with_more_impacts_than_rounds_stays_in_its_box) {
    def.dt = 1;
    def.domain = box_of(make3(3, 3, 3), PRILL_BOUNDARY_WALL);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {1, 1.2, 1.7}, .velocity = {100, 37, 11}));
    for (int step = 0; step < 10; step++) {
        run(world, 1);
        cr_expect(!is_outside(spheres_of(world)->position, widened((box3){zero3(), def.domain.max}, -0.24)));
    }
    EXPECT_SHARE(length3(spheres_of(world)->velocity), length3(make3(100, 37, 11)), 1e-5);
}

BOTH(impact, a_fast_sphere_meets_another_across_periodic_faces) {
    def.dt = 1;
    def.domain = box_of(make3(10, 10, 10), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {1, 1, 5}, .velocity = {35, 7, 0}));
    add_sphere(world, SPHERE(.radius = 0.5, .position = {1, 7, 5})); // on its line, three periods along
    run(world, 1);
    EXPECT_NEAR(spheres_of(world)[1].velocity.x, 35, 1e-2);
    cr_expect_eq(stats_of(world).collisions, 1);
}

// The perfectly inelastic limit is one body at the mean velocity, and restitution can only leave more energy.
BOTH(impact, three_nearly_inelastic_spheres_do_not_collapse) {
    def.dt = 0.03;
    prill_world *world = make_world(def, surface_with(0.05, 0, 0));
    for (int k = 0; k < 3; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = 1.1 * k, .velocity.x = k == 0 ? 3 : 0));
    run(world, 200);
    for (int k = 0; k < 3; k++)
        EXPECT_NEAR(spheres_of(world)[k].velocity.x, 1, 0.01);
    const prill_stats stats = stats_of(world);
    EXPECT_BELOW(stats.pair_tests, 200 * 9 * 3 * 6);
    EXPECT_BELOW(stats.max_overlap, 0.001);
}

BOTH(impact, a_pair_of_materials_overrides_the_mixing_rule) {
    def.dt = 0.01;
    prill_world *world = make_world(def, surface_with(0.25, 0, 0));
    const prill_surface lively = surface_with(1, 0, 0);
    const prill_surface chosen = surface_with(0.8, 0, 0);
    SUCCEEDS(prill_world_add_material(world, "mixed", 1, &lively, NULL, &last_error));
    SUCCEEDS(prill_world_add_material(world, "paired", 1, &lively, NULL, &last_error));
    SUCCEEDS(prill_world_set_pair(world, 2, 0, &chosen, &last_error));
    add_floor(world);
    const double expected[] = {0.25, sqrt(0.25 * 1), 0.8};
    for (uint32_t k = 0; k < 3; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position = {3.0 * k, 0, 0.55}, .velocity.z = -1, .material = k));
    run(world, 10);
    for (int k = 0; k < 3; k++)
        EXPECT_SHARE(spheres_of(world)[k].velocity.z, expected[k], 1e-5);
}
