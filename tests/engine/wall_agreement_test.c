// Walls of every kind at once: each lane width against the reference, and results that repeat.
#include "support/walls.h"

static double bumpy(double x, double y) {
    return 0.8 * sin(x) * cos(1.3 * y) - 3;
}

static prill_world *busy_world(prill_world_def def, size_t count) {
    def.gravity = make3(0.2, -0.3, -1);
    prill_world *world = make_wall_world(def, 0.6, 0.4);
    prill_wall_def ground = sheet_wall(bumpy, 7, 24), drum = prism_wall(6, 5, 17, 3), post = tube_wall(1.2, 1.5);
    prill_wall_def lid = prill_default_wall_def();
    ground.motion.amplitude = make3(0.1, 0, 0.05);
    ground.motion.hertz = 0.7;
    drum.motion.spin = make3(0.02, 0, 0.4);
    drum.motion.pivot = make3(0.2, 0, 0);
    post.normal = make3(1, 0.3, 1);
    post.motion.velocity = make3(0.3, 0.2, 0);
    lid.point.z = 3;
    lid.normal = make3(0.1, 0, -1);
    lid.motion.velocity.z = -0.5;
    lid.until = 0.9;
    add_wall_to(world, ground);
    add_plane(world, make3(5, 0, 0), make3(-1, 0.1, 0));
    add_wall_to(world, drum);
    add_wall_to(world, post);
    add_wall_to(world, lid);

    // On a lattice, so that all the overlaps are with walls.
    unsigned short seed[3] = {4, 5};
    for (size_t i = 0; i < count; i++) {
        const size_t column = i % 10, row = i / 10 % 10, layer = i / 100;
        const real3 site = make3((double)column - 4.5, (double)row - 4.5, (double)layer - 3);
        add_sphere(world, SPHERE(.position = add_scaled3(uniform3(seed, -0.1, 0.1), site, 1.15),
                                 .velocity = uniform3(seed, -1, 1), .spin = uniform3(seed, -2, 2),
                                 .radius = uniform(seed, 0.4, 0.47), .fixed = i % 41 == 40));
    }
    return world;
}

// The ground and the drum are longer than the period, and the post is shorter.
static prill_world_def made_periodic(prill_world_def def) {
    def.domain = (prill_domain){.min = {-5.5, -5.5, 0}, .max = {6, 6, 0}};
    for (int face = 0; face < 4; face++)
        def.domain.boundary[face / 2][face % 2] = PRILL_BOUNDARY_PERIODIC;
    return def;
}

// Facets are chosen by thresholds, so float and double may choose differently for a rare sphere.
static void expect_agreement_in(prill_world_def def, uint32_t lanes) {
    prill_world *expected = busy_world(def, 600);
    def.backend = PRILL_BACKEND_OPENCL;
    def.lanes = lanes;
    prill_world *world = busy_world(def, 600);
    run(expected, 3);
    run(world, 3);
    const prill_sphere *found = spheres_of(world), *truth = spheres_of(expected);
    int differing = 0;
    for (size_t i = 0; i < 600; i++)
        differing +=
            !(distance3(found[i].position, truth[i].position) + distance3(found[i].velocity, truth[i].velocity) +
                  0.4 * distance3(found[i].spin, truth[i].spin) <=
              1e-4 * (2 + length3(truth[i].velocity)));
    cr_expect_leq(differing, 1);
    for (size_t w = 0; w < 5; w++) {
        const prill_wall_state state = state_of_wall(world, w), true_state = state_of_wall(expected, w);
        EXPECT_BELOW(0, length3(true_state.force));
        EXPECT_BELOW(distance3(state.force, true_state.force), 1e-3 * length3(true_state.force));
        EXPECT_BELOW(distance3(state.torque, true_state.torque), 1e-2 * length3(true_state.force));
    }
}

static void expect_agreement(uint32_t lanes, prill_solver solver) {
    const prill_world_def def = def_with_solver(def_for(PRILL_BACKEND_REFERENCE), solver);
    expect_agreement_in(def, lanes);
    expect_agreement_in(made_periodic(def), lanes);
}

#define AT_WIDTH(lanes)                                                                                                \
    Test(wall_agreement, rigid_spheres_at_width_##lanes, .fini = destroy_worlds) {                                     \
        expect_agreement(lanes, PRILL_SOLVER_IMPULSE);                                                                 \
    }                                                                                                                  \
    Test(wall_agreement, soft_spheres_at_width_##lanes, .fini = destroy_worlds) {                                      \
        expect_agreement(lanes, PRILL_SOLVER_FORCE);                                                                   \
    }

AT_WIDTH(1)
AT_WIDTH(8)
AT_WIDTH(16)

// Loading the world again builds its lists, and marks its spheres, at other steps.
static void expect_same_bits(prill_world_def def) {
    prill_world *whole = busy_world(def, 300);
    def.sums_wall_impulses = true;
    prill_world *totalled = busy_world(def, 300), *pieces = busy_world(def, 300);
    const uint64_t unit = def.solver == PRILL_SOLVER_FORCE ? 13 : 1;
    run(whole, 78 * unit);
    run(totalled, 78 * unit);
    for (uint64_t piece = 1; piece <= 12; piece++) {
        run(pieces, piece * unit);
        SUCCEEDS(prill_world_set_gravity(pieces, make3(0.2, -0.3, -1), &last_error));
    }
    cr_expect_eq(stats_of(totalled).state_hash, stats_of(whole).state_hash);
    cr_expect_eq(stats_of(pieces).state_hash, stats_of(whole).state_hash);
    for (size_t w = 0; w < 5; w++) {
        const prill_wall_state state = state_of_wall(pieces, w), expected = state_of_wall(totalled, w);
        EXPECT_NEAR(distance3(state.impulse, expected.impulse), 0, 1e-12 * length3(expected.impulse));
        cr_expect_eq(distance3(state.torque, state_of_wall(whole, w).torque), 0);
    }
}

UNDER_BOTH_SOLVERS(wall_agreement, batches_totals_and_reloading_change_no_bit) {
    expect_same_bits(def);
    expect_same_bits(made_periodic(def));
}
