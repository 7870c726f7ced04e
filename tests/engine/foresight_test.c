// Under a GPU's settings the host queues rebuilds ahead, and omits stages that recent steps have not needed. A wrong
// guess must change no bit, so each world here has a twin for which the host guesses nothing.
#include "opencl/engine/engine.h"
#include "support/worlds.h"
#include "world/world.h"

TestSuite(foresight, .fini = destroy_worlds);

static prill_world_def as_on_a_gpu(void) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.lanes = 1;
    return def;
}

static engine *engine_of(prill_world *world) {
    SUCCEEDS(prill_world_start(world, NULL, &last_error));
    return (engine *)world_backend(world);
}

static void run_both(prill_world *guessing, prill_world *careful, uint64_t steps) {
    run(guessing, steps);
    for (uint64_t s = 0; s < steps; s++) {
        queue_all_stages(engine_of(careful));
        engine_of(careful)->planned_life = 0;
        run(careful, 1);
    }
}

static void expect_same_state(prill_world *one, prill_world *other) {
    const prill_stats found = stats_of(one), expected = stats_of(other);
    cr_expect_eq(found.state_hash, expected.state_hash);
    cr_expect_eq(found.collisions, expected.collisions);
    cr_expect_eq(found.worst_overlap, expected.worst_overlap);
}

static void run_until_planned(prill_world *guessing, prill_world *careful) {
    for (int calls = 0; !plans_rebuilds(engine_of(guessing)); calls++) {
        cr_assert_lt(calls, 100, "the skin of a steady gas should settle");
        run_both(guessing, careful, 4);
    }
}

// The halt leaves an odd number of the batch's sorts undone in one call, and an even number in the next.
Test(foresight, a_planned_rebuild_may_run_out_of_room) {
    prill_world *guessing = make_gas(as_on_a_gpu(), surface_with(1, 0, 0), 1000, 0.3);
    prill_world *careful = make_gas(as_on_a_gpu(), surface_with(1, 0, 0), 1000, 0.3);
    for (uint32_t sorts = 1; sorts <= 2; sorts++) {
        run_until_planned(guessing, careful);
        run_both(guessing, careful, 16 - stats_of(guessing).steps % 16); // a batch ends at each 16th step
        engine *device_side = engine_of(guessing);
        cr_assert(plans_rebuilds(device_side));
        const uint32_t too_few = device_side->set.list_capacity /= 2;
        settings_changed(device_side);
        run_both(guessing, careful, sorts * device_side->planned_life + 1);
        cr_expect_gt(device_side->set.list_capacity, too_few);
        expect_same_state(guessing, careful);
    }
}

// Rows of three balls just above a floor. In the 41st step each first ball strikes the second, and that the third.
static prill_world *make_rows(double restitution) {
    prill_world_def def = as_on_a_gpu();
    def.dt = 0.1;
    prill_world *world = make_world(def, surface_with(restitution, 0, 0));
    add_floor(world);
    for (int row = 0; row < FEW + 1; row++)
        for (int k = 0; k < 3; k++)
            add_sphere(world,
                       SPHERE(.radius = 0.5, .position = {k ? 1.01 * k : -4.01, 2 * row, 0.501}, .velocity.x = !k));
    return world;
}

Test(foresight, many_impacts_may_follow_a_quiet_time) {
    prill_world *guessing = make_rows(1), *careful = make_rows(1);
    run_both(guessing, careful, 40);
    cr_assert_eq(engine_of(guessing)->set.rounds, 1);
    run_both(guessing, careful, 2);
    cr_expect_eq(stats_of(guessing).collisions, 2 * (FEW + 1));
    expect_same_state(guessing, careful);
}

Test(foresight, many_lasting_contacts_may_follow_a_quiet_time) {
    prill_world *worlds[] = {make_rows(0.5), make_rows(0.5)};
    run_both(worlds[0], worlds[1], 32);
    cr_assert(engine_of(worlds[0])->set.omits_contacts);
    for (int k = 0; k < 2; k++)
        SUCCEEDS(prill_world_set_gravity(worlds[k], make3(0, 0, -0.1), &last_error));
    run_both(worlds[0], worlds[1], 6);
    EXPECT_SHARE(force_on_wall(worlds[0], 0).z, -0.1 * 3 * (FEW + 1), 0.05);
    expect_same_state(worlds[0], worlds[1]);
}

Test(foresight, many_suspects_may_follow_a_quiet_time) {
    prill_world *worlds[] = {make_rows(1), make_rows(1)};
    run_both(worlds[0], worlds[1], 32);
    cr_assert(engine_of(worlds[0])->set.omits_audit);
    real3 positions[3 * (FEW + 1)];
    for (int k = 0; k < 3 * (FEW + 1); k++)
        positions[k] = make3(0.9 * (k % 3), 2 * floor(k / 3.0), 0.501);
    for (int k = 0; k < 2; k++)
        SUCCEEDS(prill_world_set_column(worlds[k], "position", NULL, COUNT_OF(positions), &positions->x, &last_error));
    run_both(worlds[0], worlds[1], 2);
    cr_expect_not(engine_of(worlds[0])->set.omits_audit);
    expect_same_state(worlds[0], worlds[1]);
}
