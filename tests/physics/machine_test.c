// Belts, walls that yield and wear, in scenes: their loads, restarts, and each back end against the other.
#include "support/scenes.h"
#include "support/walls.h"

TestSuite(machine, .init = enter_scratch_folder, .fini = leave_scenes);

#define WORKS PRILL_SOURCE_DIR "/tests/data/machines"

static prill_world *works(prill_world_def def, const char *setting) {
    const bool is_soft = def.solver == PRILL_SOLVER_FORCE;
    return world_of_scene(def, read_file(WORKS "/scene.yaml"),
                          LISTED("walls.flap.mesh=" WORKS "/flap.obj", is_soft ? "solver=force" : "solver=impulse",
                                 is_soft ? "dt=0.002" : "dt=0.02", setting));
}

enum { BELT, RAM, LID, FLAP, WALLS };

static const prill_triangle_load *loads_on(prill_world *world, size_t index, size_t *count) {
    const prill_triangle_load *loads;
    SUCCEEDS(prill_world_triangle_loads(world, index, &loads, count, &last_error));
    return loads;
}

UNDER_BOTH_SOLVERS(machine, a_restart_short_calls_and_summing_loads_change_no_bit) {
    const uint64_t unit = def.solver == PRILL_SOLVER_FORCE ? 71 : 7;
    prill_world *whole = works(def, NULL), *pieces = works(def, NULL);
    SUCCEEDS(prill_world_sum_triangle_loads(pieces, &last_error));
    run(whole, 21 * unit);
    for (uint64_t piece = 1; piece <= 6; piece++) {
        run(pieces, piece * unit);
        SUCCEEDS(prill_world_write_checkpoint(pieces, "saved.h5", &last_error));
        pieces = piece % 2 ? world_of_checkpoint(def, "saved.h5") : pieces;
    }
    cr_expect_eq(stats_of(pieces).state_hash, stats_of(whole).state_hash);
    for (size_t w = 0; w < WALLS; w++) {
        const prill_wall_state found = state_of_wall(pieces, w), expected = state_of_wall(whole, w);
        cr_expect_eq(distance3(found.motion.pivot, expected.motion.pivot) + distance3(found.turn, expected.turn), 0);
        EXPECT_SHARE(found.wear, expected.wear, 1e-12);
        EXPECT_SHARE(found.work, expected.work, 1e-12);
    }
    size_t count;
    cr_expect(state_of_wall(whole, FLAP).wear > 0 && length3(state_of_wall(whole, FLAP).turn) > 0.01);
    cr_expect(isnan(loads_on(whole, FLAP, &count)->normal_impulse) &&
              loads_on(pieces, FLAP, &count)->normal_impulse > 0);
    cr_expect_eq(loads_on(pieces, FLAP, &count)->wear, loads_on(whole, FLAP, &count)->wear);
}

static void expect_agreement(uint32_t lanes, prill_solver solver) {
    prill_world_def def = def_with_solver(def_for(PRILL_BACKEND_REFERENCE), solver);
    prill_world *expected = works(def, NULL);
    def.backend = PRILL_BACKEND_OPENCL;
    def.lanes = lanes;
    prill_world *world = works(def, NULL);
    run_for(expected, 0.4);
    run_for(world, 0.4);
    for (size_t w = 0; w < WALLS; w++) {
        const prill_wall_state found = state_of_wall(world, w), truth = state_of_wall(expected, w);
        EXPECT_BELOW(0, length3(truth.impulse));
        EXPECT_BELOW(distance3(found.impulse, truth.impulse), 1e-3 * length3(truth.impulse));
        EXPECT_BELOW(distance3(found.motion.pivot, truth.motion.pivot) + distance3(found.turn, truth.turn), 1e-4);
        EXPECT_SHARE(found.wear, truth.wear, 1e-2);
    }
}

Test(machine, each_width_agrees_with_the_reference) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        if (is_long_run()) // compiling takes a minute, and Oclgrind has run soft spheres at one lane
            expect_agreement(1, solver);
        expect_agreement(0, solver);
    }
}

// Spheres fall on a slope of so many cells a side, and slide down it.
static double wear_of_slope(prill_world_def def, size_t cells) {
    def.gravity.x = 0.8;
    prill_world *world = make_wall_world(def, 0.5, 0.2);
    prill_wall_def slope = sheet_wall(level, 16, cells);
    slope.archard = 1e-3;
    slope.finnie = 2e-3;
    add_wall_to(world, slope);
    SUCCEEDS(prill_world_sum_triangle_loads(world, &last_error));
    fill_box(world, make3(-14, -10, 0), make3(-2, 10, 2), 40, (range){0.4, 0.5}, 0);
    run_for(world, 4);
    const prill_wall_state whole = state_of_wall(world, 0);
    size_t count;
    const prill_triangle_load *loads = loads_on(world, 0, &count);
    cr_assert_eq(count, slope.triangle_count);
    prill_triangle_load sum = {0};
    for (size_t t = 0; t < count; t++) {
        sum.impulse = add3(sum.impulse, loads[t].impulse);
        sum.normal_impulse += loads[t].normal_impulse;
        sum.wear += loads[t].wear;
        const prill_vec3 *corners = slope.triangles[t].corners;
        if (fabs(corners[0].y + corners[1].y + corners[2].y) > 3 * 13.0)
            cr_expect_eq(loads[t].normal_impulse, 0);
    }
    EXPECT_BELOW(distance3(sum.impulse, whole.impulse), 1e-5 * length3(whole.impulse));
    EXPECT_SHARE(sum.normal_impulse, -whole.impulse.z, 1e-5);
    EXPECT_SHARE(sum.wear, whole.wear, 1e-5);
    return whole.wear;
}

UNDER_BOTH_SOLVERS(machine, triangles_sum_to_their_wall_and_a_finer_mesh_wears_as_much) {
    const double coarse = wear_of_slope(def, 8);
    EXPECT_BELOW(0, coarse);
    EXPECT_SHARE(wear_of_slope(def, 32), coarse, 0.01);
}

// A brick that spins near its middle axis tumbles, and keeps its angular momentum.
BOTH(machine, a_mesh_with_a_density_spins_as_its_solid_does) {
    write_file("brick.obj", "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nv 0 0 3\nv 1 0 3\nv 1 2 3\nv 0 2 3\n"
                            "f 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    prill_world *world =
        world_of_scene(def,
                       "dt: 0.002\nspheres: [{position: [20, 0, 0], radius: 1}]\n"
                       "walls: [{mesh: brick.obj, density: 2, force: [6, 0, 0], spin: {axis: [1, 9, 1], rpm: 20}}]\n",
                       NULL);
    const real3 inertia = make3(4 + 9, 1 + 9, 1 + 4), spin = state_of_wall(world, 0).motion.spin;
    run_for(world, 4);
    const prill_wall_state brick = state_of_wall(world, 0);
    const real3 own_spin = turned3(brick.motion.spin, scale3(brick.turn, -1));
    EXPECT_BELOW(distance3(brick.motion.pivot, make3(0.5 + 0.5 * 6 / 12 * 16, 1, 1.5)), 1e-5);
    EXPECT_BELOW(1, distance3(own_spin, spin));
    EXPECT_BELOW(distance3(turned3(product3(inertia, own_spin), brick.turn), product3(inertia, spin)), 0.01);
}

// The files must never be written again. The first is the scene under the force solver at step 500, and the second a
// small examples/shear.yaml.
BOTH(machine, a_checkpoint_of_version_4_opens_and_goes_on) {
    prill_world *world = world_of_checkpoint(def, WORKS "/version-4.h5");
    cr_expect_eq(stats_of(world).steps, 500);
    const double worn = state_of_wall(world, FLAP).wear;
    run_for(world, 8);
    const real3 before = state_of_wall(world, RAM).impulse;
    run_for(world, 2);
    EXPECT_SHARE(state_of_wall(world, RAM).impulse.x - before.x, -2 * 60.0, 0.05);
    cr_expect(worn > 0 && state_of_wall(world, FLAP).wear > worn);
    prill_stage_state stage = {.size = sizeof stage};
    cr_expect(prill_world_stage(world, 1, &stage) && strcmp(stage.name, "faster") == 0);
    world = world_of_checkpoint(def, WORKS "/version-4-sheared.h5");
    run(world, 100);
    prill_domain_state cell = {.size = sizeof cell};
    SUCCEEDS(prill_world_read_domain(world, &cell, &last_error));
    EXPECT_NEAR(cell.strain[4], 0.1 * stats_of(world).time, 1e-9);
}

// It goes round ten times.
BOTH(machine, a_rigid_grain_keeps_its_place_on_a_spinning_surface) {
    prill_world *world = make_world(def_with_solver(def, PRILL_SOLVER_IMPULSE), surface_with(0.5, 0.8, 0.5));
    prill_wall_def disc = prill_default_wall_def();
    disc.surface_spin.z = 0.25;
    add_wall_to(world, disc);
    add_sphere(world, SPHERE(.position = {3, 0, 0.5}, .velocity.y = 0.75, .spin.z = 0.25, .radius = 0.5));
    run_for(world, 10 * 2 * M_PI / 0.25);
    EXPECT_SHARE(hypot(spheres_of(world)->position.x, spheres_of(world)->position.y), 3, 0.005);
}

Test(machine, a_stage_waits_for_a_wall_that_is_on_its_way) {
    const char *const drives[] = {"mass: 9, free: [z]", "servo: {direction: [0, 0, -1], force: 9, max_speed: 1}"};
    for (size_t k = 0; k < COUNT_OF(drives); k++) {
        prill_world *world =
            world_of_scene(def_for(PRILL_BACKEND_REFERENCE),
                           formatted("gravity: [0, 0, -1]\nspheres: [{position: [0, 0, 0.5], radius: 0.5, mass: 1}]\n"
                                     "walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}}, {plane: {point: [0, 0, "
                                     "4], normal: [0, 0, -1]}, %s}]\n"
                                     "stages: [{duration: 30, until: {speed_below: 1e-3}}]\n",
                                     drives[k]),
                           NULL);
        prill_run_def plan = prill_default_run_def();
        SUCCEEDS(prill_world_run(world, &plan, &last_error));
        EXPECT_BELOW(stats_of(world).time, 25);
        EXPECT_SHARE(force_on_wall(world, 1).z, 9, 0.02);
    }
}
