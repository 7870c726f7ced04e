// Walls that hold: any number of contacts, shallow creases, seams, fine grains, and crossings that are counted.
#include "geometry/box.h"
#include "support/walls.h"
#include "world/world.h"

// A sphere of radius 0.5 touches every side of a hole when its centre is sqrt(0.25 - radius^2) above it.
UNDER_BOTH_SOLVERS(wall_holding, a_sphere_rests_in_a_hole_that_is_a_little_too_small) {
    const size_t sides[] = {12, 48, 200};
    const double radii[] = {0.45, 0.495, 0.48};
    for (size_t k = 0; k < COUNT_OF(sides); k++) {
        prill_world *world = make_wall_world(def, 0.3, 0.5);
        add_wall_to(world, band_wall(radii[k], 5, 0, sides[k]));
        add_sphere(world, SPHERE(.position = {0.03, 0.01, 0.3}, .radius = 0.5));
        run_for(world, 3);
        const double height = sqrt(0.25 - radii[k] * radii[k]);
        EXPECT_BELOW(distance3(spheres_of(world)->position, make3(0, 0, height)), 0.005);
        EXPECT_BELOW(length3(spheres_of(world)->velocity), 0.01);
    }
}

// With its slope of 3, a sphere of radius 0.5 touches all of a funnel's sides at a height of sqrt(10)/2.
UNDER_BOTH_SOLVERS(wall_holding, the_tip_of_a_funnel_bears_a_sphere_however_many_sides_it_has) {
    const size_t sides[] = {6, 12, 13, 100};
    for (size_t k = 0; k < COUNT_OF(sides); k++) {
        def.sums_wall_impulses = true;
        prill_world *world = make_wall_world(def, 0.1, 0.5);
        add_wall_to(world, band_wall(0, 1, 3, sides[k]));
        add_sphere(world, SPHERE(.position.z = sqrt(10) / 2, .radius = 0.5));
        run_for(world, 1);
        EXPECT_BELOW(distance3(spheres_of(world)->position, make3(0, 0, sqrt(10) / 2)), 0.002);
        EXPECT_BELOW(distance3(state_of_wall(world, 0).impulse, make3(0, 0, -1)), 0.01);
    }
}

typedef enum crease_kind { OF_PLANES, OF_ONE_MESH, OF_TWO_MESHES } crease_kind;

static prill_world *ball_in_crease(prill_world_def def, double degrees, crease_kind kind, double aside) {
    const double angle = radians(degrees);
    prill_world *world = make_wall_world(def, 0.3, 0.5);
    const prill_wall_def left = panel_wall(make3(0, -5, 0), make3(-5, 0, 5 * tan(angle)), make3(0, 11, 0));
    const prill_wall_def right = panel_wall(make3(0, -5, 0), make3(5, 0, 5 * tan(angle)), make3(0, 11, 0));
    for (int side = -1; side < 2 && kind == OF_PLANES; side += 2)
        add_plane(world, zero3(), make3(side * sin(angle), 0, cos(angle)));
    if (kind != OF_PLANES)
        add_wall_to(world, kind == OF_ONE_MESH ? joined_walls(left, right) : left);
    if (kind == OF_TWO_MESHES)
        add_wall_to(world, right);
    add_sphere(world, SPHERE(.position = {aside, 0, 0.5 / cos(angle) + aside * tan(angle)}, .radius = 0.5));
    return world;
}

// Each crossing turns the ball by twice the angle, and keeps (5 cos + 2) / 7 of its speed. So the crossings sum to a
// finite time, which is about 75 for this start.
BOTH(wall_holding, a_rigid_ball_comes_to_rest_in_a_shallow_crease) {
    def = def_with_solver(def, PRILL_SOLVER_IMPULSE);
    def.dt = 0.03;
    for (crease_kind kind = OF_ONE_MESH; kind <= OF_TWO_MESHES; kind++) {
        prill_world *world = ball_in_crease(def, 5, kind, 0.005);
        run_for(world, 90);
        EXPECT_BELOW(length3(spheres_of(world)->velocity), 1e-4);
        EXPECT_BELOW(fabs(spheres_of(world)->position.x), 1e-4);
        cr_assert_eq(world->model.history.count, 2);
        EXPECT_SHARE(world->model.history.items[0].force.z, 0.5, 0.02);
    }
}

UNDER_BOTH_SOLVERS(wall_holding, a_ball_rocks_in_a_shallow_crease_as_between_two_planes) {
    for (int degrees = 2; degrees < 7; degrees += 3) {
        for (crease_kind kind = OF_ONE_MESH; kind <= OF_TWO_MESHES; kind++) {
            prill_world *planes = ball_in_crease(def, degrees, OF_PLANES, 0.01),
                        *meshes = ball_in_crease(def, degrees, kind, 0.01);
            run_for(planes, 4);
            run_for(meshes, 4);
            EXPECT_BELOW(distance3(spheres_of(meshes)->position, spheres_of(planes)->position), 1e-4);
            EXPECT_BELOW(distance3(spheres_of(meshes)->velocity, spheres_of(planes)->velocity), 1e-4);
        }
    }
}

// So slow that the least bump would turn it back.
static void expect_to_roll_over(prill_world_def def, prill_wall_def before, prill_wall_def after, real3 way) {
    prill_world *world = make_wall_world(def, 0.5, 0.5);
    add_wall_to(world, before);
    add_wall_to(world, after);
    const real3 velocity = scale3(way, 0.005), start = add_scaled3(make3(0, 0, 0.5 - 1 / WALL_STIFFNESS), way, -0.015);
    add_sphere(world, SPHERE(.position = start, .velocity = velocity, .spin = cross3(make3(0, 0, 2), velocity),
                             .radius = 0.5));
    run_for(world, 6);
    EXPECT_BELOW(distance3(spheres_of(world)->velocity, velocity), 5e-5);
    EXPECT_NEAR(dot3(spheres_of(world)->position, way), 0.015, 3e-4);
    EXPECT_NEAR(force_on_wall(world, 0).z + force_on_wall(world, 1).z, -1, 0.01);
}

UNDER_BOTH_SOLVERS(wall_holding, a_slow_ball_crosses_the_seam_between_two_walls) {
    const real3 east = {1, 0, 0}, north = {0, 1, 0};
    const prill_wall_def west_half = panel_wall(make3(0, -20, 0), make3(-30, 0, 0), make3(0, 45, 0));
    const prill_wall_def east_half = panel_wall(make3(0, -20, 0), make3(70, 0, 0), make3(0, 45, 0));
    expect_to_roll_over(def, west_half, east_half, east);
    expect_to_roll_over(def, east_half, west_half, make3(0.6, 0.8, 0));

    // The foot of a slope that goes down from a plane, and the joint of two pipes.
    prill_wall_def pipe = tube_wall(3, 2), next_pipe;
    pipe.normal = north;
    pipe.point = make3(0, -4, 3);
    next_pipe = pipe;
    next_pipe.point.y = 0;
    expect_to_roll_over(def, prill_default_wall_def(), panel_wall(make3(0, -2, 0), make3(3, 0, -1), make3(0, 5, 0)),
                        east);
    expect_to_roll_over(def, pipe, next_pipe, north);
}

// Its contact is no stiffer, and the same wall bears it in every step.
UNDER_BOTH_SOLVERS(wall_holding, meshes_that_overlap_act_as_one) {
    prill_world *world = make_wall_world(def, 0.1, 0.5);
    add_wall_to(world, sheet_wall(level, 3, 2));
    add_wall_to(world, sheet_wall(level, 4, 5));
    add_sphere(world, SPHERE(.position = {0.3, 0.1, 0.5}, .radius = 0.5));
    run_for(world, 1);
    EXPECT_NEAR(force_on_wall(world, 0).z, -1, 0.01);
    cr_expect_eq(length3(force_on_wall(world, 1)), 0);
}

// The floor must not hide an edge that comes up through it.
UNDER_BOTH_SOLVERS(wall_holding, a_blade_that_rises_through_a_floor_lifts_a_ball) {
    prill_world *world = make_wall_world(def, 0, 0.5);
    prill_wall_def blade = panel_wall(make3(0, -2, -0.03), make3(0, 0, -3), make3(0, 5, 0));
    blade.motion.velocity.z = 2;
    add_floor(world);
    add_wall_to(world, blade);
    add_sphere(world, SPHERE(.position = {0, 0, 0.5}, .radius = 0.5));
    run_for(world, 0.02);
    EXPECT_BELOW(0.5, spheres_of(world)->velocity.z);
}

// Rolling down a slope, a sphere gains 5/7 of g sin(slope) in each unit of time. These walls are up to 800,000 radii
// wide, and the overlap is 2e-5 of one.
UNDER_BOTH_SOLVERS(wall_holding, a_fine_grain_rolls_on_a_wide_wall) {
    def.gravity.z = -0.1;
    const real3 turn = {0.1, 0.35, 0.2}, normal = turned3(make3(0, 0, 1), turn), axis = turned3(make3(0, 1, 0), turn);
    const real3 aside = cross3(axis, normal);
    for (int size = 20000; size <= 200000; size *= 10) {
        const real3 foot = add_scaled3(scale3(aside, 0.7 * size), axis, 0.7 * size);
        prill_wall_def walls[] = {
            panel_wall(scale3(add3(aside, axis), -size), scale3(aside, 2 * size), scale3(axis, 2 * size)),
            prill_default_wall_def(), prill_default_wall_def(), tube_wall(size, size)};
        walls[1].normal = walls[2].normal = normal;
        walls[2].until = 100;
        walls[3].normal = axis;
        walls[3].point = add_scaled3(scale3(aside, 0.7 * size), normal, size);
        for (size_t k = 0; k < COUNT_OF(walls); k++) {
            prill_world *world = make_wall_world(def, 0.5, 0.5);
            add_wall_to(world, walls[k]);
            const double sunk = 0.1 * normal.z / WALL_STIFFNESS;
            add_sphere(world, SPHERE(.position = add_scaled3(foot, normal, 0.5 - sunk), .radius = 0.5));
            add_sphere(world,
                       SPHERE(.position = scale3(foot, -1), .radius = 0.5, .fixed = true)); // keeps the origin far
            run_for(world, 1);
            EXPECT_NEAR(dot3(subtract3(spheres_of(world)->position, foot), normal), 0.5 - sunk,
                        def.solver == PRILL_SOLVER_FORCE ? 0.05 * sunk : 2 * sunk);
            const real3 expected = scale3(tangential3(def.gravity, normal), 5.0 / 7);
            EXPECT_BELOW(distance3(spheres_of(world)->velocity, expected), 0.002 * length3(expected));
            EXPECT_SHARE(length3(spheres_of(world)->spin), 2 * length3(expected), 0.005);
        }
    }
}

static uint64_t crossings_at(prill_world_def def, prill_wall_def barrier, double speed) {
    def.gravity = zero3();
    prill_world *world = make_wall_world(def, 1, 0);
    add_wall_to(world, barrier);
    for (int k = 0; k < 3; k++)
        add_sphere(world, SPHERE(.position = {3.03, 0, 2 * k - 2}, .velocity = {speed, 0, 0}, .radius = 0.5));
    run_for(world, 0.1);
    const bool has_passed = spheres_of(world)->position.x > 4;
    cr_expect_eq(has_passed, speed > 50);
    return world->model.crossings;
}

// A spring of 1e4 stops a unit mass within its radius of 0.5 up to a speed of 50.
BOTH(wall_holding, a_centre_that_is_thrown_through_a_wall_is_counted) {
    def = def_with_solver(def, PRILL_SOLVER_FORCE);
    const prill_wall_def barriers[] = {panel_wall(make3(4, -5, -5), make3(0, 10, 0), make3(0, 0, 10)), tube_wall(4, 5),
                                       prism_wall(4, 5, 100, 2)};
    for (size_t k = 0; k < COUNT_OF(barriers); k++) {
        cr_expect_eq(crossings_at(def, barriers[k], 45), 0);
        cr_expect_eq(crossings_at(def, barriers[k], 120), 3);
    }
}
