// Single impacts. Expected values follow from the conservation laws and the definition of restitution.
#include "worlds.h"

BOTH(impact, unequal_masses_head_on) {
    def.dt = 0.03;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .mass = 1, .velocity.x = 2));
    add_sphere(world, SPHERE(.radius = 0.5, .mass = 3, .position.x = 2, .velocity.x = -1));
    run(world, 20);
    const prill_sphere *after = spheres_of(world);
    EXPECT_SHARE(after[0].velocity.x, -2.5, 1e-5);
    EXPECT_SHARE(after[1].velocity.x, 0.5, 1e-5);
    EXPECT_NEAR(after[0].position.x, 2.0 / 3 - 2.5 * (0.6 - 1.0 / 3), 1e-5); // they touch at t = 1/3
    cr_expect_eq(stats_of(world).collisions, 1);
}

enum { PAIRS = 200 };

// Pair k touches along normals[k], about (100 k, 0, 0), partway through the second step of 0.01.
static void stage_impacts(prill_world *world, prill_sphere before[2 * PAIRS], real3 normals[PAIRS]) {
    unsigned short seed[3] = {1, 2, 3};
    for (size_t k = 0; k < PAIRS; k++) {
        const real3 way = uniform3(seed, -1, 1);
        normals[k] = divide3(way, length3(way));
        const real3 closing =
            add_scaled3(tangential3(uniform3(seed, -2, 2), normals[k]), normals[k], -pow(10, uniform(seed, -1.5, 0.5)));
        const real3 drift = uniform3(seed, -1, 1);
        const double time = uniform(seed, 0.011, 0.019);
        for (size_t side = 0; side < 2; side++) {
            prill_sphere *sphere = &before[2 * k + side];
            *sphere = SPHERE(.velocity = side ? drift : add3(drift, closing));
            sphere->radius = uniform(seed, 0.3, 1);
            sphere->mass = uniform(seed, 0.2, 5);
            sphere->spin = uniform3(seed, -3, 3);
            const real3 centre =
                add_scaled3(make3(100.0 * (double)k, 0, 0), normals[k], side ? -sphere->radius : sphere->radius);
            sphere->position = add_scaled3(centre, sphere->velocity, -time);
        }
    }
    SUCCEEDS(prill_world_add_spheres(world, before, 2 * PAIRS, &last_error));
    run(world, 2);
}

typedef struct totals {
    real3 momentum, angular_momentum;
    double energy, scale;
} totals;

static totals totals_of(const prill_sphere pair[2], size_t k) {
    totals sum = {0};
    for (int side = 0; side < 2; side++) {
        const prill_sphere *s = &pair[side];
        const double inertia = 0.4 * s->mass * s->radius * s->radius;
        const real3 arm = subtract3(s->position, make3(100.0 * (double)k, 0, 0));
        sum.momentum = add_scaled3(sum.momentum, s->velocity, s->mass);
        sum.angular_momentum =
            add_scaled3(add_scaled3(sum.angular_momentum, cross3(arm, s->velocity), s->mass), s->spin, inertia);
        sum.energy += 0.5 * (s->mass * dot3(s->velocity, s->velocity) + inertia * dot3(s->spin, s->spin));
        sum.scale += s->mass * length3(s->velocity);
    }
    return sum;
}

static void expect_laws_of_impact(prill_world_def def, prill_surface between) {
    def.dt = 0.01;
    prill_world *world = make_world(def, between);
    prill_sphere before[2 * PAIRS];
    real3 normals[PAIRS];
    stage_impacts(world, before, normals);
    cr_expect_eq(stats_of(world).collisions, PAIRS);
    const prill_sphere *after = spheres_of(world);
    for (size_t k = 0; k < PAIRS; k++) {
        const real3 closing = subtract3(before[2 * k].velocity, before[2 * k + 1].velocity);
        const real3 parting = subtract3(after[2 * k].velocity, after[2 * k + 1].velocity);
        const totals start = totals_of(before + 2 * k, k);
        const totals end = totals_of(after + 2 * k, k);
        const double speed = length3(closing);
        EXPECT_NEAR(dot3(parting, normals[k]), -between.restitution * dot3(closing, normals[k]), 1e-5 * speed);
        EXPECT_BELOW(length3(subtract3(end.momentum, start.momentum)), 1e-5 * start.scale);
        EXPECT_BELOW(length3(subtract3(end.angular_momentum, start.angular_momentum)), 1e-5 * start.scale);
        EXPECT_BELOW(end.energy, start.energy * (1 + 1e-6));
        if (between.friction == 0)
            EXPECT_BELOW(length3(tangential3(subtract3(parting, closing), normals[k])), 1e-5 * speed);
    }
}

BOTH(impact, smooth_spheres_keep_their_tangential_velocity) {
    expect_laws_of_impact(def, surface_with(0.7, 0, 0));
}

BOTH(impact, rough_spheres_keep_momenta_and_gain_no_energy_at_any_angle) {
    expect_laws_of_impact(def, surface_with(1, 0.5, 0));
    expect_laws_of_impact(def, surface_with(0.4, 2, 0.3));
}

// Sliding throughout: the tangential speed falls by mu (1 + e) v cos, and the spin is 5/2 of that over R.
BOTH(impact, sliding_on_a_plane) {
    const double degrees[] = {40, 60};
    const double kept[] = {0.7829, 0.8948};
    const double spins[] = {544.2, 355.2};
    def.dt = 1e-4;
    prill_world *world = make_world(def, surface_with(0.98, 0.092, 0));
    add_floor(world);
    for (int k = 0; k < 2; k++)
        add_sphere(world,
                   SPHERE(.radius = 0.0025, .position = {0, k, 0.004},
                          .velocity = {3.9 * sin(degrees[k] * M_PI / 180), 0, -3.9 * cos(degrees[k] * M_PI / 180)}));
    run(world, 20);
    for (int k = 0; k < 2; k++) {
        EXPECT_SHARE(spheres_of(world)[k].velocity.x / (3.9 * sin(degrees[k] * M_PI / 180)), kept[k], 0.005);
        EXPECT_SHARE(spheres_of(world)[k].spin.y, spins[k], 0.005);
    }
}

BOTH(impact, newtons_cradle_sends_one_ball_out) {
    def.dt = 0.03;
    prill_world *world = make_world(def, surface_with(1, 0, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = -0.1, .velocity.x = 1));
    for (int k = 1; k < 5; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = k));
    run(world, 30);
    for (int k = 0; k < 5; k++)
        EXPECT_NEAR(spheres_of(world)[k].velocity.x, k == 4, 0.01);
}

static void expect_apex_kept(prill_world *world, double floor) {
    const double period = 2 * sqrt(2 * 1.0); // of a fall through 1
    add_sphere(world, SPHERE(.id = 1, .radius = 0.5, .position.z = floor + 1.5));
    run(world, (uint64_t)(1000 * period / 0.03));
    const prill_sphere ball = spheres_of(world)[0];
    EXPECT_SHARE(ball.position.z - floor - 0.5 + ball.velocity.z * ball.velocity.z / 2, 1, 0.001);
}

BOTH(impact, an_elastic_ball_keeps_its_apex_for_1000_bounces) {
    def.dt = 0.03;
    def.gravity.z = -1;
    prill_world *on_plane = make_world(def, surface_with(1, 0.5, 0));
    add_floor(on_plane);
    expect_apex_kept(on_plane, 0);
    prill_world *on_sphere = make_world(def, surface_with(1, 0.5, 0));
    add_sphere(on_sphere, SPHERE(.id = 2, .radius = 2, .fixed = true));
    expect_apex_kept(on_sphere, 2);
}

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
