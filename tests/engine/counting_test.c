// What a GPU needs, shown by counting what is queued under a GPU's settings.
#include "opencl/backend.h"
#include "support/worlds.h"
#include "world/measure/profile.h"
#include "world/world.h"

TestSuite(counting, .fini = destroy_worlds);

// Columns of three on a floor, each touching the next.
static prill_world *make_stacks(prill_solver solver, int side) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.lanes = 1;
    def.solver = solver;
    def.law = PRILL_LAW_HOOKE;
    def.dt = solver == PRILL_SOLVER_FORCE ? 5e-4 : 0.03;
    def.gravity.z = -1;
    prill_surface surface = surface_with(0.5, 0.5, 0);
    surface.stiffness = 20000;
    prill_world *world = make_world(def, surface);
    add_floor(world);
    for (int x = 0; x < side; x++)
        for (int y = 0; y < side; y++)
            for (int z = 0; z < 3; z++)
                add_sphere(world, SPHERE(.position = {x, y, z + 0.5}, .radius = 0.5));
    return world;
}

static profile profile_of(prill_world *world, uint64_t steps) {
    world_profile report;
    SUCCEEDS(world_profile_start(world, &report, &last_error));
    run(world, steps);
    SUCCEEDS(world_profile_finish(world, &report, &last_error));
    cr_assert_eq(report.steps, steps);
    return report.device;
}

static device_counts counts_between_rebuilds(prill_world *world, uint64_t steps) {
    const uint32_t rebuilds = opencl_rebuilds(world->backend);
    const device_counts counts = profile_of(world, steps).counts;
    cr_assert_eq(opencl_rebuilds(world->backend), rebuilds, "spheres at rest need no new lists");
    return counts;
}

// A call reads once it has queued its steps, so a read in a step would show as a difference between calls.
static void expect_steady_steps(prill_solver solver, uint64_t warm_up, uint64_t many) {
    prill_world *world = make_stacks(solver, 6);
    run(world, warm_up);
    const device_counts longer = counts_between_rebuilds(world, many), shorter = counts_between_rebuilds(world, 2);
    cr_expect_gt(shorter.reads, 0);
    cr_expect_eq(longer.reads, shorter.reads);
    cr_expect_eq(longer.writes, shorter.writes);
    cr_expect_eq(longer.allocations + shorter.allocations, 0);
    cr_expect_gt(longer.launches, shorter.launches);
}

Test(counting, a_steady_rigid_step_neither_reads_nor_allocates) {
    expect_steady_steps(PRILL_SOLVER_IMPULSE, 64, 16);
}

Test(counting, a_steady_soft_step_neither_reads_nor_allocates) {
    expect_steady_steps(PRILL_SOLVER_FORCE, 1024, 200);
}

Test(counting, a_soft_step_takes_one_launch) {
    prill_world *world = make_stacks(PRILL_SOLVER_FORCE, 6);
    run(world, 1024);
    cr_expect_eq(counts_between_rebuilds(world, 200).launches, 200);
}

// Each of the seven rounds that are spared is three launches.
Test(counting, a_pile_at_rest_queues_one_round_of_impacts) {
    prill_world *world = make_stacks(PRILL_SOLVER_IMPULSE, 6);
    run(world, 96);
    const profile found = profile_of(world, 16);
    size_t rounds = 0;
    for (const profile_row *row = found.rows; row < found.rows + found.row_count; row++)
        rounds += strcmp(row->name, "collide_pairs") == 0 ? row->launches : 0;
    cr_expect_eq(rounds, 16);
}

// The last read is of the forces on the walls.
Test(counting, a_pile_at_rest_takes_20_launches_a_step_and_one_read_in_16) {
    prill_world *world = make_stacks(PRILL_SOLVER_IMPULSE, 20);
    run(world, 96);
    const device_counts counts = counts_between_rebuilds(world, 64);
    cr_expect_leq(counts.launches, 20 * 64);
    cr_expect_leq(counts.reads, 64 / 16 + 1);
}

// The lists' room follows the order within the buckets, which is left to chance. So how soon the skin and that room
// stop changing differs from run to run, and a stretch in which they still do is passed over.
Test(counting, a_gas_takes_20_launches_a_step_and_one_read_in_16_with_its_rebuilds) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.lanes = 1;
    prill_world *world = make_gas(def, surface_with(1, 0, 0), 4000, 0.3);
    run(world, 96);
    uint32_t rebuilds;
    device_counts counts;
    int tries = 0;
    do {
        rebuilds = opencl_rebuilds(world->backend);
        counts = profile_of(world, 64).counts;
    } while (counts.reads > 64 / 16 && ++tries < 6);
    cr_expect_gt(opencl_rebuilds(world->backend), rebuilds + 64 / 16);
    cr_expect_leq(counts.launches, 20 * 64);
    cr_expect_leq(counts.reads, 64 / 16);
}

static uint64_t most_items_of(const profile *timed, const char *kernel) {
    for (size_t r = 0; r < timed->row_count; r++)
        if (strcmp(timed->rows[r].name, kernel) == 0)
            return timed->rows[r].most_items;
    return 0;
}

// Work-items come in groups, so a stage that takes many buckets or spheres to each needs a large world to show growth.
// The stages named "end_" only tally the step, and those named "few_" are for a bounded number of spheres.
static void expect_parallel_stages(prill_solver solver) {
    const profile small = profile_of(make_stacks(solver, 12), 2), large = profile_of(make_stacks(solver, 128), 2);
    size_t grown = 0;
    for (const profile_row *row = large.rows; row < large.rows + large.row_count; row++) {
        if (*row->name == '(' || strncmp(row->name, "end_", 4) == 0 || strncmp(row->name, "few_", 4) == 0)
            continue;
        const uint64_t fewer = most_items_of(&small, row->name);
        cr_expect(row->most_items > 1 && row->most_items >= 2 * fewer, "%s has %zu work-items, then %zu", row->name,
                  (size_t)fewer, (size_t)row->most_items);
        grown++;
    }
    cr_expect_geq(grown, 5, "the steps should include the sort and the lists");
}

Test(counting, every_rigid_stage_spreads_over_more_work_items_with_more_spheres) {
    expect_parallel_stages(PRILL_SOLVER_IMPULSE);
}

Test(counting, every_soft_stage_spreads_over_more_work_items_with_more_spheres) {
    expect_parallel_stages(PRILL_SOLVER_FORCE);
}

Test(counting, a_profile_accounts_for_every_command_and_changes_no_result) {
    prill_world *timed = make_stacks(PRILL_SOLVER_IMPULSE, 4), *plain = make_stacks(PRILL_SOLVER_IMPULSE, 4);
    const profile found = profile_of(timed, 200); // more launches than the profiler holds at once
    run(plain, 200);
    cr_expect_eq(stats_of(timed).state_hash, stats_of(plain).state_hash);
    uint64_t launches = 0;
    for (const profile_row *row = found.rows; row < found.rows + found.row_count; row++) {
        launches += *row->name == '(' ? 0 : row->launches;
        cr_expect(row == found.rows || row->seconds <= row[-1].seconds, "the slowest comes first");
    }
    cr_expect_eq(launches, found.counts.launches);
}
