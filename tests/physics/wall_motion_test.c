// Walls that move, appear and vanish, and the loads on walls, against closed forms.
#include "support/walls.h"

static prill_wall_def floor_of_shape(int is_mesh) {
    return is_mesh ? sheet_wall(level, 8, 30) : prill_default_wall_def();
}

static prill_world *sphere_on(prill_world_def def, prill_wall_def wall_def, prill_sphere sphere) {
    prill_world *world = make_wall_world(def, 0.5, 0.5);
    add_wall_to(world, wall_def);
    sphere.radius = 0.5;
    add_sphere(world, sphere);
    return world;
}

// Its angular momentum about the point of contact stays zero, so it ends up rolling at 2/7 of the belt's speed.
UNDER_BOTH_SOLVERS(wall_motion, a_belt_drags_a_sphere) {
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        prill_wall_def belt = floor_of_shape(is_mesh);
        belt.motion.velocity = make3(1.4, 0, 0);
        prill_world *world = sphere_on(def, belt, SPHERE(.position = {0, 0, 0.5}));
        run_for(world, 1.5);
        EXPECT_SHARE(spheres_of(world)->velocity.x, 0.4, 0.01);
        EXPECT_SHARE(spheres_of(world)->spin.y, -2, 0.01);
    }
}

// A sphere that rolls on a turntable goes round a circle at 2/7 of its rate.
UNDER_BOTH_SOLVERS(wall_motion, a_sphere_circles_on_a_turntable) {
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        prill_wall_def table = floor_of_shape(is_mesh);
        table.motion.pivot = make3(1, 0, 0);
        table.motion.spin = make3(0, 0, 1.4);
        prill_world *world =
            sphere_on(def, table, SPHERE(.position = {1, 0, 0.5}, .velocity = {0.3, 0, 0}, .spin = {0, 0.6, 0}));
        run_for(world, 3);
        EXPECT_BELOW(distance3(spheres_of(world)->velocity, make3(0.3 * cos(1.2), 0.3 * sin(1.2), 0)), 0.006);
    }
}

// Rolling friction ties a sphere's spin to the wall's, so it rides round with the drum.
UNDER_BOTH_SOLVERS(wall_motion, a_spinning_cylinder_carries_a_sphere_round) {
    def.gravity = zero3();
    prill_world *world = make_world(def, springy(WALL_STIFFNESS, surface_with(0.1, 0.8, 0.3)));
    prill_wall_def drum = tube_wall(4.5, 2);
    drum.motion.spin = make3(0, 0, 0.5);
    add_wall_to(world, drum);
    add_sphere(world, SPHERE(.position = {4, 0, 0}, .velocity = {0, 2, 0}, .spin = drum.motion.spin, .radius = 0.5));
    run_for(world, 3);
    EXPECT_BELOW(distance3(spheres_of(world)->position, make3(4 * cos(1.5), 4 * sin(1.5), 0)), 0.04);
    EXPECT_SHARE(spheres_of(world)->spin.z, 0.5, 0.01);
}

UNDER_BOTH_SOLVERS(wall_motion, a_piston_from_afar_throws_a_sphere_at_its_speed_times_one_plus_e) {
    def.sums_wall_impulses = true;
    def.gravity = zero3();
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        prill_wall_def piston = floor_of_shape(is_mesh);
        piston.motion.velocity = make3(0, 0, 6);
        prill_world *world = sphere_on(def, piston, SPHERE(.position = {0.1, 0.2, 5}));
        run_for(world, 1);
        const double speed = spheres_of(world)->velocity.z;
        EXPECT_SHARE(speed, 9, 0.01);
        EXPECT_BELOW(distance3(state_of_wall(world, 0).impulse, make3(0, 0, -speed)), 1e-4);
        EXPECT_BELOW(distance3(state_of_wall(world, 0).angular_impulse, make3(-0.2 * speed, 0.1 * speed, 0)), 1e-4);
    }
}

UNDER_BOTH_SOLVERS(wall_motion, a_floor_that_swings_gently_carries_a_sphere_and_feels_its_inertia) {
    prill_wall_def floor_def = floor_of_shape(1);
    floor_def.motion.amplitude = make3(0, 0, 0.2);
    floor_def.motion.hertz = 0.25;
    const double rate = M_PI / 2;
    prill_world *world = sphere_on(def, floor_def, SPHERE(.position = {0, 0, 0.5}, .velocity = {0, 0, 0.2 * rate}));
    for (int second = 1; second < 4; second++) {
        run_for(world, 1);
        EXPECT_NEAR(spheres_of(world)->position.z, 0.5 + 0.2 * sin(rate * second), 2e-3);
        EXPECT_NEAR(force_on_wall(world, 0).z, -1 + 0.2 * rate * rate * sin(rate * second), 0.03);
    }
}

UNDER_BOTH_SOLVERS(wall_motion, walls_appear_and_vanish_on_time) {
    prill_wall_def trap = floor_of_shape(0), early = floor_of_shape(0), late = floor_of_shape(1);
    trap.until = 0.5;
    early.point.z = -0.3;
    early.until = 0.2;
    late.from = 2.5;
    late.motion.velocity.z = -0.01;
    prill_world *world = sphere_on(def, trap, SPHERE(.position = {0, 0, 0.5}));
    add_wall_to(world, early);
    add_wall_to(world, late);
    add_sphere(world, SPHERE(.position = {3, 0, 4.5}, .radius = 0.5));
    run_for(world, 2.5);
    EXPECT_NEAR(spheres_of(world)[0].position.z, 0.5 - 0.5 * 2 * 2, 0.005);
    cr_expect_eq(length3(force_on_wall(world, 0)), 0);
    run_for(world, 0.5);
    EXPECT_BELOW(0.5, spheres_of(world)[1].position.z);
    EXPECT_BELOW(0, spheres_of(world)[1].velocity.z);
}

UNDER_BOTH_SOLVERS(wall_motion, a_resting_sphere_turns_a_wall_about_its_pivot) {
    for (int is_mesh = 0; is_mesh < 2; is_mesh++) {
        prill_wall_def floor_def = floor_of_shape(is_mesh);
        floor_def.motion.pivot = make3(1, -1, 7);
        prill_world *world = sphere_on(def, floor_def, SPHERE(.position = {3, 2, 0.5}));
        run_for(world, 1);
        EXPECT_BELOW(distance3(state_of_wall(world, 0).torque, make3(-3, 2, 0)), 0.01);
    }
}

// With no gravity, what the spheres lose of their momentum and their angular momentum is what the walls gain.
UNDER_BOTH_SOLVERS(wall_motion, totals_balance_the_spheres_momentum) {
    def.sums_wall_impulses = true;
    def.gravity = zero3();
    prill_world *world = make_world(def, springy(WALL_STIFFNESS, surface_with(0.7, 0.5, 0.1)));
    prill_wall_def drum = prism_wall(3, 9, 12, 2);
    drum.motion.spin.z = 0.3;
    add_wall_to(world, drum);
    add_floor(world);
    add_sphere(world, SPHERE(.position = {1, 0, 1}, .velocity = {3, 4, -2}, .spin = {3, 0, 1}, .radius = 0.5));
    const prill_sphere before = *spheres_of(world);
    run_for(world, 2);
    const prill_sphere after = *spheres_of(world);
    const prill_wall_state side = state_of_wall(world, 0), bottom = state_of_wall(world, 1);
    EXPECT_BELOW(1, least(length3(side.impulse), length3(bottom.impulse)));
    EXPECT_BELOW(distance3(add3(side.impulse, bottom.impulse), subtract3(before.velocity, after.velocity)), 1e-4);
    const real3 lost = subtract3(add_scaled3(cross3(before.position, before.velocity), before.spin, 0.1),
                                 add_scaled3(cross3(after.position, after.velocity), after.spin, 0.1));
    EXPECT_BELOW(distance3(add3(side.angular_impulse, bottom.angular_impulse), lost), 0.01 * length3(lost));
}

Test(wall_motion, the_advised_step_follows_a_fast_wall, .fini = destroy_worlds) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        prill_world_def def = def_with_solver(def_for(PRILL_BACKEND_REFERENCE), solver);
        def.dt = 0;
        prill_wall_def drum = prism_wall(10, 2, 12, 1);
        drum.motion.spin.z = 100;
        double dt;
        SUCCEEDS(prill_world_start(sphere_on(def, drum, SPHERE(.position = {0})), &dt, &last_error));
        EXPECT_BELOW(dt * 1000, 0.1001);
    }
}
