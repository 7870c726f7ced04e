// A run that its caller steps, and what the caller may do meanwhile.
#include "support/folders.h"
#include "support/scenes.h"

TestSuite(stepped_run, .init = enter_scratch_folder, .fini = leave_scenes);

// Two spheres of weight 2, one on the other.
#define STACK                                                                                                          \
    "dt: 0.02\ngravity: [0, 0, -1]\nmaterials: {clay: {restitution: 0}}\n"                                             \
    "walls: [{name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"                                           \
    "spheres: [{position: [0, 0, 0.5], radius: 0.5, mass: 2}, {position: [0, 0, 1.5], radius: 0.5, mass: 2}]\n"

static prill_world *stack(void) {
    return world_of_scene(def_for(PRILL_BACKEND_REFERENCE), STACK, NULL);
}

// With a frame and a row every 50 steps.
static prill_run_def plan_for(const char *folder, uint64_t steps) {
    return (prill_run_def){sizeof(prill_run_def), steps, .folder = folder, .frames = "csv", .every = 1};
}

static prill_run *begin(prill_world *world, prill_run_def plan) {
    prill_run *begun;
    SUCCEEDS(prill_run_begin(world, &plan, &begun, NULL, &last_error));
    return begun;
}

static void run_whole(prill_world *world, prill_run_def plan) {
    SUCCEEDS(prill_world_run(world, &plan, &last_error));
}

BOTH(stepped_run, pieces_and_readings_change_nothing_that_is_written) {
    write_file("stack.yaml", STACK "time: 4\noutput: {every: 1, frames: csv}\n");
    const char *backend = def.backend == PRILL_BACKEND_REFERENCE ? "reference" : "opencl";
    cr_assert_eq(PRILL("run", "stack.yaml", "--backend", backend, "--out", "whole").exit_code, 0);
    prill_world *world = world_of_scene(def, STACK, NULL);
    char folder[] = "pieces";
    prill_run_def plan = plan_for(folder, 0);
    plan.time = 4;
    prill_run *begun;
    uint64_t last;
    SUCCEEDS(prill_run_begin(world, &plan, &begun, &last, &last_error));
    folder[0] = 'X';
    cr_expect_eq(last, 200);
    for (uint64_t steps = 0; steps < 30; steps++) {
        SUCCEEDS(prill_run_step(begun, steps, &last_error));
        cr_expect_eq(stats_of(world).steps, (uint64_t)least(200, (double)(steps * (steps + 1)) / 2));
    }
    SUCCEEDS(prill_run_end(begun, &last_error));
    cr_expect_str_eq(read_file("pieces/stats.csv"), read_file("whole/stats.csv"));
    cr_expect_str_eq(read_file("pieces/frames/spheres_000000200.csv"), read_file("whole/frames/spheres_000000200.csv"));
}

Test(stepped_run, an_early_end_and_a_checkpoint_on_the_way_both_go_on_in_the_folder) {
    run_whole(stack(), plan_for("whole", 200));
    prill_world *world = stack();
    prill_run *begun = begin(world, plan_for("parts", 200));
    SUCCEEDS(prill_run_step(begun, 50, &last_error));
    SUCCEEDS(prill_world_write_checkpoint(world, "midway.h5", &last_error));
    SUCCEEDS(prill_run_step(begun, 73, &last_error));
    SUCCEEDS(prill_run_end(begun, &last_error));
    cr_expect_eq(stats_rows("parts"), 3);
    cr_assert_eq(PRILL("run", "--resume", "parts", "--backend", "reference").exit_code, 0);
    cr_expect_str_eq(read_file("parts/stats.csv"), read_file("whole/stats.csv"));
    run_whole(world_of_checkpoint(def_for(PRILL_BACKEND_REFERENCE), "midway.h5"), plan_for("parts", 200));
    cr_expect_str_eq(read_file("parts/stats.csv"), read_file("whole/stats.csv"));
}

// The floor bears the weight of both, which is 4 and then 8.
BOTH(stepped_run, a_world_that_has_stepped_gets_true_rows_from_its_present_state_on) {
    prill_world *world = world_of_scene(def, STACK, NULL);
    run(world, 230);
    prill_run *begun = begin(world, plan_for("late", 500));
    SUCCEEDS(prill_run_step(begun, 70, &last_error));
    UPDATE(world, "gravity=[0, 0, -2]");
    SUCCEEDS(prill_run_step(begun, UINT64_MAX, &last_error));
    SUCCEEDS(prill_run_end(begun, &last_error));
    run(world, 120);
    run_whole(world, plan_for("late", 650));
    const double steps[] = {230, 250, 300, 350, 400, 450, 500, 650};
    cr_assert_eq(stats_rows("late"), COUNT_OF(steps));
    for (size_t row = 0; row < COUNT_OF(steps); row++) {
        cr_expect_eq(stats_cell("late", row, "step"), steps[row]);
        EXPECT_SHARE(stats_cell("late", row, "floor_fz"), row < 3 ? -4 : -8, 0.02);
    }
}

Test(stepped_run, frames_that_are_left_to_the_run_are_spread_over_its_own_steps) {
    prill_world *world = stack();
    run(world, 100003);
    prill_run_def plan = plan_for("late", 100003 + 900);
    plan.every = 0;
    plan.frames = "none";
    run_whole(world, plan);
    cr_expect_eq(stats_rows("late"), 92); // every 10 steps, and both ends
}

Test(stepped_run, what_would_spoil_it_is_refused_until_it_ends) {
    prill_world *world = stack();
    const prill_run_def plan = plan_for("held", 100), other = plan_for(NULL, 100);
    const prill_wall_def added = prill_default_wall_def();
    const prill_probe_def gate = {sizeof gate, .shape = PRILL_PROBE_PLANE, .normal.z = 1};
    prill_run *begun = begin(world, plan), *second;
    expect_bad_input(prill_world_step(world, 1, &last_error), "middle of a run");
    expect_bad_input(prill_run_begin(world, &other, &second, NULL, &last_error), "middle of a run");
    cr_expect_null(second);
    expect_bad_input(prill_world_run(world, &other, &last_error), "middle of a run");
    expect_bad_input(prill_world_add_wall(world, &added, &last_error), "a wall cannot be added");
    expect_bad_input(prill_world_add_probe(world, &gate, &last_error), "a probe cannot be added");
    expect_bad_input(prill_run_begin(stack(), &plan, &second, NULL, &last_error), "another run is writing");
    SUCCEEDS(prill_run_step(begun, 100, &last_error));
    SUCCEEDS(prill_run_end(begun, &last_error));
    cr_expect_eq(stats_rows("held"), 3);

    begun = begin(world, other);
    SUCCEEDS(prill_world_add_probe(world, &gate, &last_error));
    SUCCEEDS(prill_run_end(begun, &last_error));
    run(world, 1);
    SUCCEEDS(prill_run_end(NULL, &last_error));
}

Test(stepped_run, a_refused_beginning_leaves_the_world_free_and_its_end_as_it_was) {
    run_whole(stack(), plan_for("taken", 10));
    prill_world *world = world_of_scene(def_for(PRILL_BACKEND_REFERENCE), STACK "steps: 7", NULL);
    const prill_run_def taken = plan_for("taken", 99), unnamed = plan_for("", 99);
    prill_run *begun;
    expect_bad_input(prill_run_begin(world, &taken, &begun, NULL, &last_error), "holds another run's");
    expect_bad_input(prill_run_begin(world, &unnamed, &begun, NULL, &last_error), "is empty");
    run(world, 1);
    SUCCEEDS(prill_world_write_checkpoint(world, "own.h5", &last_error));
    expect_text(PRILL("run", "--resume", "own.h5", "--backend", "reference", "--json").output, "\"steps\": 7,");
}

// The other thread is still writing the frame of step 50 when the materials grow and the world goes.
Test(stepped_run, it_outlives_its_world) {
    const prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    const prill_surface usual = prill_default_surface();
    prill_world *world;
    SUCCEEDS(prill_world_load(&(prill_load_def){sizeof(prill_load_def), .text = STACK, .world = &def}, &world, NULL,
                              &last_error));
    prill_run *begun = begin(world, plan_for("orphan", 100));
    SUCCEEDS(prill_run_step(begun, 50, &last_error));
    for (int k = 0; k < 20; k++)
        SUCCEEDS(prill_world_add_material(world, formatted("new%d", k), 1, &usual, NULL, &last_error));
    prill_world_destroy(world);
    expect_bad_input(prill_run_step(begun, 1, &last_error), "destroyed");
    SUCCEEDS(prill_run_end(begun, &last_error));
    expect_text(read_file("orphan/frames/spheres_000000050.csv"), ",clay,");
}

Test(stepped_run, a_failed_step_is_repeated_and_leaves_the_last_good_checkpoint) {
    prill_world *world = stack();
    prill_run *begun = begin(world, plan_for("lost", 100));
    SUCCEEDS(prill_run_step(begun, 10, &last_error));
    UPDATE(world, "gravity=[0, 0, 1e60]");
    for (int again = 0; again < 2; again++)
        cr_expect_eq(prill_run_step(begun, 10, &last_error), PRILL_DIVERGED);
    SUCCEEDS(prill_run_end(begun, &last_error));
    cr_expect_eq(prill_world_time(world_of_checkpoint(def_for(PRILL_BACKEND_REFERENCE), "lost/checkpoint.h5")), 0);
}
