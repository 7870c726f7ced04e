// Heavy spheres on light ones, at default settings and in real units.
#include "support/walls.h"

#define GRAIN 0.001

static prill_world *make_table(prill_world_def def, double gravity, double restitution, double friction) {
    def.gravity.z = -gravity;
    def.sums_wall_impulses = true;
    prill_world *world = make_world(def, surface_with(restitution, friction, 0));
    add_floor(world);
    return world;
}

// The ball comes second, and is so many times as wide and as dense.
static double add_ball_over_grain(prill_world *world, double size, double density, double gap, double speed) {
    const double mass = 2500 * sphere_volume(GRAIN), ball_mass = mass * density * pow(size, 3);
    add_sphere(world, SPHERE(.position.z = GRAIN, .radius = GRAIN, .mass = mass));
    add_sphere(world, SPHERE(.position.z = GRAIN * (2 + size) + gap, .velocity.z = -speed, .radius = GRAIN * size,
                             .mass = ball_mass));
    return ball_mass;
}

BOTH(blow, a_dead_ball_stops_on_a_grain_and_the_floor_takes_its_momentum) {
    const double sizes[] = {3, 11, 40};
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        prill_world *world = make_table(def, 0, 0, 0.5);
        const double mass = add_ball_over_grain(world, sizes[k], 1, GRAIN, 1);
        run_for(world, 0.02);
        EXPECT_NEAR(spheres_of(world)[1].velocity.z, 0, 0.01);
        EXPECT_SHARE(state_of_wall(world, 0).impulse.z, -mass, 0.01);
        EXPECT_BELOW(stats_of(world).worst_overlap, 0.05);
        EXPECT_BELOW(stats_of(world).energy_made, 0.001 * mass / 2);
    }
}

BOTH(blow, a_dead_ball_dropped_on_a_grain_stays_down) {
    const double steps[] = {0, 1e-4, 2e-5};
    for (size_t k = 0; k < COUNT_OF(steps); k++) {
        def.dt = steps[k];
        prill_world *world = make_table(def, 9.81, 0, 0.5);
        add_ball_over_grain(world, 10, 1, 0.05, 0);
        run_for(world, sqrt(2 * 0.05 / 9.81));
        for (int look = 0; look < 50; look++) {
            run_for(world, 0.002);
            EXPECT_NEAR(spheres_of(world)[1].position.z, 12 * GRAIN, 0.2 * GRAIN);
        }
    }
}

BOTH(blow, a_steel_ball_leaves_a_grain_no_faster_than_its_restitution_allows) {
    const double sizes[] = {10, 4, 25}, restitutions[] = {0.2, 0.5, 0.8};
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        prill_world *world = make_table(def, 9.81, restitutions[k], 0.5);
        add_ball_over_grain(world, sizes[k], 3.12, GRAIN / 2, 10);
        run_for(world, 0.001);
        EXPECT_NEAR(spheres_of(world)[1].velocity.z, 10 * restitutions[k] / 2, 10 * restitutions[k] / 2 + 0.1);
        EXPECT_BELOW(stats_of(world).worst_overlap, 0.05);
    }
}

// There are pi times the root of the masses' ratio of impacts (Galperin), after which the grain has little energy.
BOTH(blow, an_elastic_ball_rebounds_from_a_grain) {
    const double sizes[] = {3, 5, 10};
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        prill_world *world = make_table(def, 0, 1, 0);
        const double mass = add_ball_over_grain(world, sizes[k], 1, GRAIN, 1);
        run_for(world, 0.004);
        EXPECT_NEAR(spheres_of(world)[1].velocity.z, 0.98, 0.021);
        EXPECT_SHARE(total_energy(world), mass / 2, 1e-4);
        EXPECT_BELOW(stats_of(world).worst_overlap, 0.05);
        cr_expect_null(prill_world_warning(world, 0));
    }
}

BOTH(blow, elastic_impacts_too_many_to_follow_make_no_energy_and_are_warned_of) {
    prill_world *world = make_table(def, 0, 1, 0);
    const double mass = add_ball_over_grain(world, 46, 1, GRAIN, 1);
    run_for(world, 0.004);
    EXPECT_NEAR(total_energy(world), 0.75 * mass / 2, 0.25 * mass / 2);
    EXPECT_BELOW(stats_of(world).worst_overlap, 0.05);
    expect_text(prill_world_warning(world, 0), "elastic impacts");
}

BOTH(blow, a_heavy_sphere_comes_to_rest_on_a_light_one) {
    const double sizes[] = {10, 21.5, 46};
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        def.gravity.z = -9.81;
        prill_world *world = make_world(def, surface_with(0.3, 0.5, 0));
        add_wall_to(world, sheet_wall(level, 0.1, 1));
        const double mass = add_ball_over_grain(world, sizes[k], 1, 0, 0);
        run_for(world, 0.1);
        EXPECT_NEAR(spheres_of(world)[0].position.z, GRAIN, 0.02 * GRAIN);
        EXPECT_SHARE(force_on_wall(world, 0).z, -9.81 * mass, 0.02);
        EXPECT_BELOW(stats_of(world).worst_overlap, 0.05);
        cr_expect_null(prill_world_warning(world, 0));
    }
}

BOTH(blow, a_ball_drives_no_grain_through_a_mesh) {
    for (def.seed = 1; def.seed <= 3; def.seed++) {
        const double ball = 0.006 + 0.002 * (double)def.seed, half = ball + 0.002;
        def.gravity.z = -9.81;
        def.domain = box_of(make3(half, half, 1), PRILL_BOUNDARY_WALL);
        def.domain.min = make3(-half, -half, -1);
        prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
        add_wall_to(world, sheet_wall(level, 2 * half, 1));
        fill_box(world, make3(-half, -half, 0), make3(half, half, 0.004), 50 * def.seed, (range){GRAIN, GRAIN}, 0);
        add_sphere(world, SPHERE(.position.z = 0.055 + ball, .radius = ball,
                                 .mass = 7.8 * spheres_of(world)->mass * pow(ball / GRAIN, 3)));
        run_for(world, 0.15);
        const prill_sphere *spheres = spheres_of(world);
        for (size_t i = 0; i < 50 * def.seed; i++)
            cr_expect_gt(spheres[i].position.z, 0.9 * GRAIN);
        EXPECT_BELOW(stats_of(world).worst_overlap, 0.05);
    }
}

static void expect_rocks_to_spare_sand(prill_world_def def, double side, size_t rocks, size_t grains) {
    def.gravity.z = -9.81;
    def.domain = box_of(make3(side, side, 1), PRILL_BOUNDARY_WALL);
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    fill_box(world, make3(0, 0, 0.01), make3(side, side, 0.1), rocks, (range){0.01, 0.01}, 0);
    fill_box(world, zero3(), make3(side, side, 0.05), grains, (range){GRAIN, GRAIN}, 0);
    run_for(world, rocks < 20 ? 0.2 : 0.4);
    EXPECT_BELOW(stats_of(world).worst_overlap, 0.05);
}

BOTH(blow, a_few_rocks_fall_on_sand_without_crushing_it) {
    expect_rocks_to_spare_sand(def, 0.026, 3, 400);
}

BOTH(blow, many_rocks_fall_on_sand_without_crushing_it) {
    skip_unless_long_run();
    expect_rocks_to_spare_sand(def, 0.06, 20, 5000);
}
