// Meshes and cylinders in a periodic domain, which runs from 0 to 5 in x and y.
#include "support/walls.h"

static prill_world *periodic_world(prill_world_def def, double restitution) {
    def.domain = (prill_domain){.min = {0, 0, 0}, .max = {5, 5, 0}};
    for (int face = 0; face < 4; face++)
        def.domain.boundary[face / 2][face % 2] = PRILL_BOUNDARY_PERIODIC;
    return make_wall_world(def, restitution, 0);
}

// A floor that reaches `past` beyond the faces, with a rib from x = 0 to 0.2.
static prill_wall_def ribbed_floor(double past) {
    const real3 across = {0, 5 + 2 * past, 0}, up = {0, 0, 2};
    const prill_wall_def rib =
        joined_walls(panel_wall(make3(0, -past, 0), across, up), panel_wall(make3(0.2, -past, 0), across, up));
    return joined_walls(rib, panel_wall(make3(-past, -past, 0), make3(5 + 2 * past, 0, 0), across));
}

// It touches the rib's image at x = 4.5 after half the time, and comes back at half its speed.
UNDER_BOTH_SOLVERS(wall_image, a_sphere_bounces_off_the_image_of_a_rib) {
    for (int past = 0; past < 8; past += 7) {
        prill_world *world = periodic_world(def, 0.5);
        add_wall_to(world, ribbed_floor(past));
        add_sphere(world, SPHERE(.position = {3.5, 4.2, 0.5}, .velocity = {1, 1, 0}, .radius = 0.5));
        run_for(world, 2);
        const double held = def.solver == PRILL_SOLVER_FORCE ? M_PI / sqrt(WALL_STIFFNESS) : 0; // the contact time
        EXPECT_BELOW(distance3(spheres_of(world)->position, make3(4 + 0.5 * held, 1.2, 0.5)), 0.02);
        EXPECT_BELOW(distance3(spheres_of(world)->velocity, make3(-0.5, 1, 0)), 0.02);
    }
}

// This post stands at x = 8, and its image would be at 3.
UNDER_BOTH_SOLVERS(wall_image, the_part_of_a_long_mesh_that_is_outside_the_domain_has_no_image) {
    prill_world *world = periodic_world(def, 0.5);
    add_wall_to(world,
                joined_walls(sheet_wall(level, 10, 1), panel_wall(make3(8, 0, 0), make3(0, 5, 0), make3(0, 0, 2))));
    add_sphere(world, SPHERE(.position = {1, 2, 0.5}, .velocity = {4, 0, 0}, .radius = 0.5));
    run_for(world, 2);
    EXPECT_BELOW(distance3(spheres_of(world)->position, make3(4, 2, 0.5)), 1e-3);
}

UNDER_BOTH_SOLVERS(wall_image, a_slow_sphere_crosses_from_a_floor_to_its_images) {
    prill_world *world = periodic_world(def, 0.5);
    add_wall_to(world, panel_wall(zero3(), make3(5, 0, 0), make3(0, 5, 0)));
    add_sphere(world, SPHERE(.position = {4.99, 0.01, 0.5 - 1 / WALL_STIFFNESS}, .velocity = {0.005, -0.005, 0},
                             .radius = 0.5));
    run_for(world, 4);
    EXPECT_BELOW(distance3(spheres_of(world)->velocity, make3(0.005, -0.005, 0)), 5e-5);
}

// An endless pipe, and one that is a period long.
UNDER_BOTH_SOLVERS(wall_image, a_slow_sphere_slides_on_along_a_periodic_pipe) {
    def.domain = (prill_domain){.max.z = 5, .boundary[2] = {PRILL_BOUNDARY_PERIODIC, PRILL_BOUNDARY_PERIODIC}};
    def.gravity = make3(0, -1, 0);
    for (int is_endless = 0; is_endless < 2; is_endless++) {
        prill_world *world = make_wall_world(def, 0.5, 0);
        prill_wall_def pipe = tube_wall(3, 2.5);
        pipe.point.z = 0;
        pipe.length = is_endless ? INFINITY : 5;
        add_wall_to(world, pipe);
        add_sphere(world, SPHERE(.position = {0, -2.5 - 1 / WALL_STIFFNESS, 4.99}, .velocity.z = 0.005, .radius = 0.5));
        run_for(world, 4);
        EXPECT_BELOW(distance3(spheres_of(world)->position, make3(0, -2.5, 0.01)), 3e-4);
    }
}

// The pillar stands on a corner of the domain, and the disc comes head on at the image on the opposite one. So the
// impulse has no moment about that image's axis.
UNDER_BOTH_SOLVERS(wall_image, a_pillar_stands_at_every_corner) {
    def.dimensions = 2;
    def.gravity = zero3();
    def.sums_wall_impulses = true;
    prill_world *world = periodic_world(def, 1);
    add_wall_to(world, tube_wall(1, 1));
    add_sphere(world, SPHERE(.position = {3.5, 3, 0}, .velocity = {1.2, 1.6, 0}, .radius = 0.5));
    run_for(world, 1);
    EXPECT_BELOW(distance3(spheres_of(world)->velocity, make3(-1.2, -1.6, 0)), 0.01);
    EXPECT_BELOW(length3(state_of_wall(world, 0).angular_impulse), 1e-3);
}

// It starts 10 periods away and strikes from across a face, after a quarter of the time.
UNDER_BOTH_SOLVERS(wall_image, a_paddle_that_has_left_the_domain_comes_round_again) {
    def.gravity = zero3();
    prill_world *world = periodic_world(def, 1);
    prill_wall_def paddle = panel_wall(make3(54.5, 1, -2), make3(0, 3, 0), make3(0, 0, 4));
    paddle.motion.velocity.x = 2;
    add_wall_to(world, paddle);
    add_sphere(world, SPHERE(.position = {0.4, 2, 0}, .radius = 0.5));
    run_for(world, 0.8);
    EXPECT_SHARE(spheres_of(world)->velocity.x, 4, 0.01);
}

// In one step it goes 3 to the paddle's image, 4 back to the paddle, and 2 on again.
BOTH(wall_image, a_sphere_that_crosses_a_period_in_a_step_meets_the_images) {
    def.dt = 1;
    prill_world *world = periodic_world(def, 1);
    add_wall_to(world, panel_wall(make3(1, 1, -2), make3(0, 3, 0), make3(0, 0, 4)));
    add_sphere(world, SPHERE(.position = {2.5, 2, 0}, .velocity = {9, 0, 0}, .radius = 0.5));
    run(world, 1);
    EXPECT_NEAR(spheres_of(world)->position.x, 3.5, 1e-4);
    EXPECT_NEAR(spheres_of(world)->velocity.x, 9, 1e-4);
}

Test(wall_image, a_fill_keeps_clear_of_images, .fini = destroy_worlds) {
    prill_world *world = periodic_world(def_with_solver(def_for(PRILL_BACKEND_REFERENCE), PRILL_SOLVER_IMPULSE), 1);
    add_wall_to(world, tube_wall(1.5, 10));
    fill_box(world, zero3(), make3(5, 5, 4), 200, (range){0.2, 0.2}, 0);
    for (int k = 0; k < 200; k++) {
        const real3 at = spheres_of(world)[k].position;
        EXPECT_BELOW(0.199, fabs(hypot(remainder(at.x, 5), remainder(at.y, 5)) - 1.5));
    }
}
