// Rounding, units, repeatability and limits.
#include "support/folders.h"
#include "support/soft.h"

#include <stdlib.h>

BOTH(numbers, small_steps_far_from_the_origin_add_up) {
    def.dt = 1e-6;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    add_sphere(world, SPHERE(.radius = 0.1, .position.x = 1, .velocity.x = 0.01));
    run(world, 100000);
    EXPECT_SHARE(spheres_of(world)->position.x - 1, 0.001, 0.001);
}

BOTH(numbers, small_kicks_to_a_fast_sphere_add_up_alone_or_in_contact) {
    def.dt = 1e-7;
    def.gravity.z = -9.81;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    const double places[] = {0, 1, 1.2};
    for (int k = 0; k < 3; k++)
        add_sphere(world, SPHERE(.radius = 0.1, .position.x = places[k], .velocity.z = -5));
    run(world, 100000);
    for (int k = 0; k < 3; k++)
        EXPECT_SHARE(-5 - spheres_of(world)[k].velocity.z, 0.0981, 0.001);
}

enum { GRAINS = 64 };

// Millimetre grains fall onto a floor; `metre` is the length of a metre in the scene's unit. The ends are in metres.
static double drop_grains(prill_world_def def, double metre, real3 shift, real3 ends[GRAINS]) {
    def.gravity.z = -9.81 * metre;
    prill_world *world = make_world(def, springy(1e2 * metre * metre, surface_with(0.5, 0.5, 0.05)));
    add_plane(world, scale3(shift, metre), make3(0, 0, 1));
    unsigned short seed[3] = {8};
    for (int k = 0; k < GRAINS; k++) {
        const real3 site =
            add3(make3(1.1 * (k & 3), 1.1 * (k >> 2 & 3), 0.6 + 1.1 * (k >> 4)), uniform3(seed, -0.04, 0.04));
        add_sphere(world, SPHERE(.radius = 0.0005 * metre, .position = scale3(add_scaled3(shift, site, 0.001), metre)));
    }
    // Soft spheres fall for as long as rigid ones do in 60 steps. Each later impact multiplies the rounding.
    run(world, def.solver == PRILL_SOLVER_FORCE ? (uint64_t)lround(0.018 / stats_of(world).dt) : 60);
    for (int k = 0; k < GRAINS; k++)
        ends[k] = subtract3(divide3(spheres_of(world)[k].position, metre), shift);
    cr_expect(stats_of(world).collisions > GRAINS || stats_of(world).contacts > GRAINS / 8);
    return stats_of(world).dt;
}

static void expect_same_behaviour(prill_world_def def) {
    real3 expected[GRAINS];
    real3 found[GRAINS];
    const double dt = drop_grains(def, 1, zero3(), expected);
    const double metres[] = {1, 1e6, 1e-3};
    for (int k = 0; k < 3; k++) {
        EXPECT_SHARE(drop_grains(def, metres[k], k ? zero3() : make3(1000, -1000, 1000), found), dt, 1e-6);
        for (int i = 0; i < GRAINS; i++)
            EXPECT_BELOW(length3(subtract3(found[i], expected[i])), 1e-6);
    }
}

BOTH(numbers, neither_the_unit_nor_the_place_matters) {
    expect_same_behaviour(def);
}

BOTH(numbers, neither_the_unit_nor_the_place_matters_to_soft_spheres) {
    def.solver = PRILL_SOLVER_FORCE;
    expect_same_behaviour(def);
}

static prill_world *busy_world(prill_world_def def) {
    def.dt = 0.03;
    def.gravity.z = -3;
    def.domain = box_of(make3(16, 16, 16), PRILL_BOUNDARY_WALL);
    def.domain.boundary[0][0] = def.domain.boundary[0][1] = PRILL_BOUNDARY_PERIODIC;
    def.domain.boundary[1][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world = make_world(def, surface_with(0.6, 0.5, 0.05));
    fill_box(world, zero3(), def.domain.max, 3000, (range){0.2, 0.6}, 2);
    return world;
}

BOTH(numbers, reading_between_steps_and_the_lists_history_change_no_bit) {
    prill_world *straight = busy_world(def);
    run(straight, 70);
    const prill_stats expected = stats_of(straight);
    cr_assert(expected.removed > 0 && expected.contacts > 100);
    def.max_buckets = 300; // another grid, so another order in memory
    prill_world *watched = busy_world(def);
    for (int step = 0; step < 70; step++) {
        run(watched, 1);
        stats_of(watched);
    }
    cr_expect_eq(stats_of(watched).state_hash, expected.state_hash);
    cr_expect_eq(force_on_wall(watched, 1).z, force_on_wall(straight, 1).z);
    run(watched, 1);
    cr_expect_neq(stats_of(watched).state_hash, expected.state_hash);
}

static const char *const tiled_scenes[] = {"pile", "bed"}; // one for each solver

#define ONE_TILE(scene)                                                                                                \
    "run", (scene), "--json", "--steps=20", "--set=domain.max=[20,20,40]", "--set=spheres[0].replicate=[1,1,1]",       \
        "--set=gravity=[3,0,-1]"

Test(numbers, neither_the_number_of_threads_nor_output_at_every_step_changes_a_bit, .init = enter_scratch_folder,
     .fini = leave_scratch_folder) {
    for (size_t k = 0; k < COUNT_OF(tiled_scenes); k++) {
        setenv("POCL_MAX_PTHREAD_COUNT", "1", 1);
        const char *alone = hash_of(PRILL(ONE_TILE(tiled_scenes[k])));
        setenv("POCL_MAX_PTHREAD_COUNT", "3", 1);
        cr_expect_str_eq(hash_of(PRILL(ONE_TILE(tiled_scenes[k]))), alone);
        cr_expect_str_eq(hash_of(PRILL(ONE_TILE(tiled_scenes[k]), "--out=run", "--force",
                                       "--set=output={every: 1e-9, checkpoint_every: 0.005, frames: none}")),
                         alone);
        cr_expect_eq(stats_rows("run"), 21);
    }
}

static uint64_t hash_of_gas(prill_world_def def, prill_solver solver) {
    def.solver = solver;
    def.law = PRILL_LAW_HOOKE;
    prill_world *world = make_gas(def, springy(50.5, surface_with(0.9, 0.1, 0)), 100, 0.3);
    run(world, 10);
    return stats_of(world).state_hash;
}

BOTH(numbers, a_decimal_comma_changes_nothing) {
    const uint64_t rigid = hash_of_gas(def, PRILL_SOLVER_IMPULSE), soft = hash_of_gas(def, PRILL_SOLVER_FORCE);
    use_comma_locale();
    cr_expect_eq(hash_of_gas(def, PRILL_SOLVER_IMPULSE), rigid);
    cr_expect_eq(hash_of_gas(def, PRILL_SOLVER_FORCE), soft);
}

static prill_world *falling_pair(prill_world_def def, double small_radius) {
    def.gravity.z = -9.81;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    add_sphere(world, SPHERE(.radius = 1));
    add_sphere(world, SPHERE(.radius = small_radius, .position.x = 3));
    return world;
}

BOTH(numbers, dt_suits_the_smallest_sphere_and_a_long_one_is_warned_of) {
    const double advised = 0.03 * sqrt(0.02 / 9.81);
    EXPECT_SHARE(stats_of(falling_pair(def, 0.01)).dt, advised, 1e-12);
    def.dt = 0.01;
    prill_world *world = falling_pair(def, 0.01);
    run(world, 1);
    expect_text(prill_world_warning(world, 0), formatted("%g is advised", advised));
}

BOTH(numbers, a_run_that_diverges_names_the_step_and_a_sphere) {
    def.dt = 1;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    add_sphere(world, SPHERE(.radius = 0.5));
    add_sphere(world, SPHERE(.radius = 0.5, .position.x = 5, .velocity.x = 1.1e11));
    cr_expect_eq(prill_world_step(world, 100, &last_error), PRILL_DIVERGED);
    expect_text(last_error.message, "step 5: the position or speed of sphere 2");
    cr_expect_eq(prill_world_step(world, 1, &last_error), PRILL_DIVERGED);
}

Test(numbers, more_spheres_than_the_device_holds_are_refused, .init = enter_scratch_folder,
     .fini = leave_scratch_folder) {
    for (size_t k = 0; k < COUNT_OF(tiled_scenes); k++) {
        const char *const command[] = {"oclgrind", "--global-mem-size", "1000000",   PRILL_PROGRAM,
                                       "run",      tiled_scenes[k],     "--out=run", NULL};
        expect_exit(finish_program(start_program(command, NULL)), 3, "bytes are needed, and 1000000 are available");
        cr_expect_not(exists("run"));
    }
}
