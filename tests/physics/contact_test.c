// Lasting contacts of a few spheres. Expected values are the closed forms of rigid-body mechanics.
#include "support/worlds.h"

static prill_world *on_a_floor(prill_world_def def, prill_surface between) {
    def.dt = 0.03;
    def.gravity.z = -1;
    prill_world *world = make_world(def, between);
    add_floor(world);
    return world;
}

BOTH(contact, a_bouncing_ball_comes_to_rest) {
    prill_world *world = on_a_floor(def, surface_with(0.8, 0.5, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = 2.5));
    run(world, 800); // the bounces of a rigid ball end at t = 2 (1 + e) / (1 - e) = 18
    for (int step = 0; step < 50; step++) {
        run(world, 1);
        EXPECT_BELOW(fabs(spheres_of(world)->velocity.z), 1e-4);
        EXPECT_NEAR(spheres_of(world)->position.z, 0.5, 1e-3);
        EXPECT_SHARE(force_on_wall(world, 0).z, -1, 0.01);
    }
}

BOTH(contact, a_sphere_stands_on_one_of_a_hundredth_its_mass) {
    prill_world *world = on_a_floor(def, surface_with(0.5, 0.5, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .mass = 1, .position.z = 0.5));
    add_sphere(world, SPHERE(.radius = 0.5, .mass = 100, .position.z = 1.5));
    run(world, 1500);
    EXPECT_NEAR(spheres_of(world)[1].position.z, 1.5, 0.01);
    EXPECT_BELOW(fabs(spheres_of(world)[1].velocity.z), 1e-4);
    EXPECT_SHARE(force_on_wall(world, 0).z, -101, 0.01);
}

// A swarm far above keeps the lists being rebuilt and the spheres being sorted.
static double fall_of_a_pyramid(prill_world_def def, double friction) {
    prill_world *world = on_a_floor(def, surface_with(0.5, friction, 0));
    const double spacing = 1.01 / sqrt(3);
    const double top = 0.5 + sqrt(1 - spacing * spacing);
    add_sphere(world, SPHERE(.radius = 0.5, .position.z = top));
    for (int k = 0; k < 3; k++)
        add_sphere(world, SPHERE(.radius = 0.5,
                                 .position = {spacing * cos(k * 2 * M_PI / 3), spacing * sin(k * 2 * M_PI / 3), 0.5}));
    unsigned short seed[3] = {4};
    for (int k = 0; k < 100; k++) {
        const real3 velocity = make3(3 * cos(k), 3 * sin(k), 0);
        add_sphere(world, SPHERE(.radius = 0.5, .position = {uniform(seed, -9, 9), 0, 5 + 2 * k}, .velocity = velocity,
                                 .acceleration.z = 1));
    }
    run(world, 1000);
    prill_vec3 gravity = {0, 0, -1};
    SUCCEEDS(prill_world_set_gravity(world, gravity, &last_error)); // takes the loads to the host and back
    run(world, 1);
    if (friction > 0.4)
        EXPECT_BELOW(length3(spheres_of(world)->velocity), 1e-5);
    run(world, 1000);
    return top - spheres_of(world)->position.z;
}

// It needs a friction of about sqrt(3) - sqrt(2) = 0.32.
BOTH(contact, friction_alone_holds_a_pyramid) {
    EXPECT_BELOW(fall_of_a_pyramid(def, 0.5), 0.002);
    EXPECT_BELOW(0.5, fall_of_a_pyramid(def, 0.25));
}

BOTH(contact, overlapping_spheres_that_separate_get_no_impulse) {
    def.dt = 0.03;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .velocity = {-0.125, 0.25, 0}));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 0.6, .velocity.x = 0.125));
    run(world, 40);
    cr_expect_eq(stats_of(world).collisions, 0);
    cr_expect_eq(stats_of(world).contacts, 0);
    EXPECT_SHARE(total_energy(world), 0.5 * (2 * 0.125 * 0.125 + 0.25 * 0.25), 1e-9);
}

static prill_stats parted(prill_world_def def, int count) {
    def.dt = 0.03;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    for (int k = 0; k < count; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position = {1, 2, 0}));
    run(world, 200);
    for (int k = 0; k < count; k++)
        EXPECT_BELOW(length3(subtract3(spheres_of(world)[k].position, make3(1, 2, 0))), 3);
    return stats_of(world);
}

BOTH(contact, spheres_with_one_centre_part_repeatably_and_gain_no_energy) {
    for (def.dimensions = 2; def.dimensions <= 3; def.dimensions++) {
        for (int count = 2; count <= 10; count += 8) {
            const prill_stats stats = parted(def, count);
            EXPECT_BELOW(stats.max_overlap, 0.001);
            cr_expect_eq(stats.kinetic_energy, 0);
            cr_expect_eq(stats.state_hash, parted(def, count).state_hash);
        }
    }
}

BOTH(contact, overlap_is_parted_by_inverse_mass) {
    def.dt = 0.03;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    add_sphere(world, SPHERE(.radius = 0.5, .mass = 1));
    add_sphere(world, SPHERE(.radius = 0.5, .mass = 3, .position.x = 0.6));
    run(world, 50);
    EXPECT_NEAR(spheres_of(world)[0].position.x, -0.3, 1e-3);
    EXPECT_NEAR(spheres_of(world)[1].position.x, 0.7, 1e-3);
}
