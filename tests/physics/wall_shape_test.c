// Meshes and cylinders that stand still: against planes, and against closed forms.
#include "support/walls.h"
#include "world/world.h"

// Returns the one with the mesh.
static prill_world *expect_as_on_a_plane(prill_world_def def, prill_sphere sphere, double time, int looks) {
    prill_world *on_plane = make_wall_world(def, 0.5, 0.5), *on_mesh = make_wall_world(def, 0.5, 0.5);
    add_floor(on_plane);
    add_wall_to(on_mesh, sheet_wall(level, 6, 40));
    add_sphere(on_plane, sphere);
    add_sphere(on_mesh, sphere);
    for (int look = 0; look < looks; look++) {
        run_for(on_plane, time / looks);
        run_for(on_mesh, time / looks);
        const prill_sphere found = *spheres_of(on_mesh), expected = *spheres_of(on_plane);
        EXPECT_BELOW(distance3(found.position, expected.position), 1e-5);
        EXPECT_BELOW(distance3(found.velocity, expected.velocity), 1e-4);
        EXPECT_BELOW(distance3(found.spin, expected.spin), 1e-4);
        const real3 force = force_on_wall(on_plane, 0);
        EXPECT_BELOW(distance3(force_on_wall(on_mesh, 0), force), 2e-3 * (1 + length3(force)));
    }
    return on_mesh;
}

// Rolling keeps the tangential spring stretched, so this also fails if a contact's history ends with its triangle.
UNDER_BOTH_SOLVERS(wall_shape, a_sphere_rolls_over_many_triangles_as_on_a_plane) {
    def.gravity = make3(0.3, 0.4, -1);
    prill_world *world = expect_as_on_a_plane(def, SPHERE(.position = {-2, -2, 0.5}, .radius = 0.5), 4, 40);
    EXPECT_SHARE(spheres_of(world)->velocity.y, 5.0 / 7 * 0.4 * 4, 0.01);
}

UNDER_BOTH_SOLVERS(wall_shape, a_sphere_dropped_on_an_edge_or_a_vertex_rebounds_as_from_a_plane) {
    const real3 starts[] = {{0, 0, 0.6}, {0.1, 0, 0.6}, {0.1, 0.1, 0.6}, {0.002, 0.001, 0.6}};
    for (size_t k = 0; k < COUNT_OF(starts); k++) {
        prill_world *world =
            expect_as_on_a_plane(def, SPHERE(.position = starts[k], .velocity = {0, 0, -4}, .radius = 0.5), 0.1, 5);
        EXPECT_SHARE(spheres_of(world)->velocity.z, 0.5 * 4, 0.05);
    }
}

static double groove(double x, double y) {
    (void)y;
    return fabs(x) * tan(M_PI / 6);
}

UNDER_BOTH_SOLVERS(wall_shape, a_sphere_in_a_groove_has_two_contacts) {
    prill_world *world = make_wall_world(def, 0.1, 0);
    add_wall_to(world, sheet_wall(groove, 2, 20));
    add_sphere(world, SPHERE(.position = {0, 0.03, 0.5 / cos(M_PI / 6)}, .radius = 0.5));
    run_for(world, 2);
    const prill_sphere rested = *spheres_of(world);
    EXPECT_BELOW(length3(rested.velocity), 1e-3);
    EXPECT_BELOW(distance3(force_on_wall(world, 0), make3(0, 0, -1)), 0.01);
    const model *contents = &world->model;
    const double each = 0.5 / cos(M_PI / 6);
    if (def.solver == PRILL_SOLVER_FORCE) {
        cr_expect_eq(model_normal_load_of(contents, rested.id).touching, 2);
        EXPECT_SHARE(0.5 - rested.position.z * cos(M_PI / 6), each / WALL_STIFFNESS, 0.01);
    } else {
        cr_assert_eq(contents->history.count, 2);
        EXPECT_SHARE(length3(contents->history.items[0].force), each, 0.01);
    }
}

static uint64_t hash_after_tumbling(prill_world_def def, prill_wall_def wall_def) {
    prill_world *world = make_wall_world(def, 0.5, 0.5);
    add_wall_to(world, wall_def);
    fill_box(world, make3(-1.5, -1.5, 0), make3(1.5, 1.5, 3), 10, (range){0.4, 0.5}, 2);
    run_for(world, 1.5);
    return stats_of(world).state_hash;
}

UNDER_BOTH_SOLVERS(wall_shape, triangles_of_no_area_repeats_and_winding_change_nothing) {
    const prill_wall_def clean = sheet_wall(groove, 4, 4);
    prill_triangle untidy[3 * 32];
    for (size_t i = 0; i < 32; i++) {
        const real3 *corners = clean.triangles[31 - i].corners;
        untidy[3 * i] = (prill_triangle){{corners[0], corners[2], corners[1]}};
        untidy[3 * i + 1] = i % 2 ? clean.triangles[i] : (prill_triangle){{corners[1], corners[1], corners[1]}};
        untidy[3 * i + 2] = (prill_triangle){{make3(-9, 0, 1), make3(0.1 * (double)i, 0, 1), make3(9, 0, 1)}};
    }
    cr_expect_eq(hash_after_tumbling(def, mesh_wall(untidy, COUNT_OF(untidy))), hash_after_tumbling(def, clean));
}

static real3 velocity_after(prill_world_def def, prill_wall_def wall_def, real3 position, real3 velocity) {
    def.dt = 1;
    prill_world *world = make_wall_world(def, 1, 0);
    add_wall_to(world, wall_def);
    add_sphere(world, SPHERE(.position = position, .velocity = velocity, .radius = 0.5));
    run(world, 1);
    return spheres_of(world)->velocity;
}

// Meeting an edge with its centre half a radius to the side, a sphere is turned to 60 degrees from straight back.
BOTH(wall_shape, a_sphere_at_a_hundred_diameters_a_step_bounces_off_one_triangle) {
    const prill_wall_def one = mesh_wall(&(prill_triangle){{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}}, 1);
    const real3 down = {0, 0, -100}, up = {0, 0, 100};
    EXPECT_BELOW(distance3(velocity_after(def, one, make3(1, 1, 37), down), up), 1e-3);
    EXPECT_BELOW(distance3(velocity_after(def, one, make3(1, 1, -37), up), down), 1e-3);
    EXPECT_BELOW(distance3(velocity_after(def, one, make3(1, -0.25, 37), down), make3(0, -50 * sqrt(3), 50)), 0.02);
    EXPECT_BELOW(
        distance3(velocity_after(def, one, make3(-0.15, -0.2, 37), down), make3(-30 * sqrt(3), -40 * sqrt(3), 50)),
        0.02);
    EXPECT_BELOW(distance3(velocity_after(def, one, make3(1, -0.51, 37), down), down), 1e-3);
}

BOTH(wall_shape, a_fast_sphere_bounces_off_the_outside_and_the_rim_of_a_cylinder) {
    const prill_wall_def post = tube_wall(1.5, 2);
    const real3 west = {-100, 0, 0}, down = {0, 0, -100};
    EXPECT_BELOW(distance3(velocity_after(def, post, make3(40, 1, 0), west), make3(50, 50 * sqrt(3), 0)), 0.02);
    EXPECT_BELOW(distance3(velocity_after(def, post, make3(40, 2.01, 0), west), west), 1e-3);
    EXPECT_BELOW(distance3(velocity_after(def, post, make3(1.75, 0, 40), down), make3(50 * sqrt(3), 0, 50)), 0.02);
    EXPECT_BELOW(distance3(velocity_after(def, post, make3(1.25, 0, 40), down), make3(-50 * sqrt(3), 0, 50)), 0.02);
    EXPECT_BELOW(distance3(velocity_after(def, post, make3(0.99, 0, 40), down), down), 1e-3);
}

BOTH(wall_shape, fast_spheres_never_leave_a_drum) {
    def.dt = 1;
    def.gravity.x = 1e-3;
    for (int variant = 0; variant < 4; variant++) {
        prill_world *world = make_wall_world(def, variant % 2 ? 1 : 0.6, variant % 2 ? 0 : 0.02);
        add_wall_to(world, variant / 2 ? tube_wall(8, 30) : prism_wall(8, 30, 90, 3));
        for (int k = 0; k < 20; k++)
            add_sphere(world, SPHERE(.position = {7.49 - 0.02 * k * k, 0, 2 * k - 19}, .velocity = {0, 100 - 4 * k, 0},
                                     .radius = 0.5));
        for (int step = 0; step < 20; step++) {
            run(world, 1);
            for (int k = 0; k < 20; k++)
                EXPECT_BELOW(hypot(spheres_of(world)[k].position.x, spheres_of(world)[k].position.y), 7.6);
        }
    }
}

// A billiard ball in a circle keeps its speed, and its angular momentum about the middle.
UNDER_BOTH_SOLVERS(wall_shape, a_disc_in_a_circle_keeps_its_angular_momentum) {
    def.dimensions = 2;
    def.gravity = zero3();
    prill_world *world = make_wall_world(def, 1, 0);
    add_wall_to(world, tube_wall(3, 0.1));
    add_sphere(world, SPHERE(.position = {1.5, 0, 0}, .velocity = {0, 5, 0}, .radius = 0.5));
    run_for(world, 3);
    const prill_sphere ball = *spheres_of(world);
    EXPECT_BELOW(length3(ball.position), 2.5);
    EXPECT_SHARE(cross3(ball.position, ball.velocity).z, 7.5, 1e-4);
    EXPECT_SHARE(length3(ball.velocity), 5, 0.01);
    cr_expect(ball.position.z == 0 && ball.velocity.z == 0);
}

UNDER_BOTH_SOLVERS(wall_shape, a_mesh_holds_a_sphere_that_wraps_round_a_period) {
    def.domain = (prill_domain){.min = {-2, -2, 0}, .max = {2, 2, 0}};
    def.domain.boundary[0][0] = def.domain.boundary[0][1] = PRILL_BOUNDARY_PERIODIC;
    prill_world *world = make_wall_world(def, 0.5, 0);
    add_wall_to(world, sheet_wall(level, 2, 3));
    add_sphere(world, SPHERE(.position = {1, 0, 0.5}, .velocity = {5, 0, 0}, .radius = 0.5));
    run_for(world, 2);
    EXPECT_BELOW(distance3(spheres_of(world)->position, make3(-1, 0, 0.5)), 1e-3);
}

// The side x + y = 3 turns it through a right angle.
UNDER_BOTH_SOLVERS(wall_shape, a_disc_is_mirrored_by_the_sides_of_a_mesh) {
    def.dimensions = 2;
    def.gravity = zero3();
    prill_world *world = make_wall_world(def, 1, 0);
    add_wall_to(world, prism_wall(3, 0.2, 4, 1));
    add_sphere(world, SPHERE(.position = {0, 1, 0}, .velocity = {4, 0, 0}, .radius = 0.5));
    run_for(world, 0.6);
    const prill_sphere ball = *spheres_of(world);
    EXPECT_BELOW(distance3(ball.velocity, make3(0, -4, 0)), 0.02);
    cr_expect(ball.position.z == 0 && ball.velocity.z == 0);
}
