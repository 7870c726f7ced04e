// Taking a world off its device and putting it back.
#include "support/soft.h"
#include "world/world.h"

// Spheres wrap round, roll, pile up and leave. The largest and heaviest is among the first to go.
static prill_world *eventful_world(prill_world_def def, prill_solver solver) {
    def.solver = solver;
    def.dt = solver == PRILL_SOLVER_FORCE ? 0.004 : 0.03;
    def.gravity.z = -3;
    def.domain = box_of(make3(12.1, 12, 12), PRILL_BOUNDARY_WALL);
    def.domain.boundary[0][0] = def.domain.boundary[0][1] = PRILL_BOUNDARY_PERIODIC;
    def.domain.boundary[1][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world = make_world(def, wetted(0.5, 0.002, springy(2000, surface_with(0.6, 0.5, 0.05))));
    add_sphere(world, SPHERE(.radius = 2, .position = {6, 11.9, 6}, .velocity.y = 8));
    fill_box(world, zero3(), def.domain.max, 1500, (range){0.2, 0.6}, 2);
    return world;
}

static void expect_reloading_changes_nothing(prill_world_def def, prill_solver solver) {
    prill_world *straight = eventful_world(def, solver), *reloaded = eventful_world(def, solver);
    run(straight, 120);
    for (int round = 0; round < 40; round++) {
        run(reloaded, 3);
        SUCCEEDS(world_edit(reloaded, &last_error));
    }
    const prill_stats expected = stats_of(straight), found = stats_of(reloaded);
    cr_assert(expected.removed > 1 && straight->model.history.count > 100);
    cr_expect_eq(found.state_hash, expected.state_hash);
    cr_expect_eq(found.collisions, expected.collisions);
    cr_expect(expected.pressure > 0 && found.pressure == expected.pressure, "%a, not %a", found.pressure,
              expected.pressure);
}

BOTH(restart, storing_and_loading_rigid_spheres_changes_no_bit) {
    expect_reloading_changes_nothing(def, PRILL_SOLVER_IMPULSE);
}

BOTH(restart, storing_and_loading_rigid_spheres_with_bridges_changes_no_bit) {
    def.cohesion = PRILL_COHESION_LIQUID;
    expect_reloading_changes_nothing(def, PRILL_SOLVER_IMPULSE);
}

BOTH(restart, storing_and_loading_soft_spheres_changes_no_bit) {
    expect_reloading_changes_nothing(def, PRILL_SOLVER_FORCE);
}

// Steps along x and kicks along y are so small that a float and its remainder span more bits than a double has.
static uint64_t hash_of_creeping(prill_solver solver, bool reloads, bool forgets_splits) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.solver = solver;
    def.dt = 0.03;
    prill_world *world = make_world(def, springy(10, surface_with(0.6, 0.5, 0.05)));
    unsigned short seed[3] = {3};
    for (int k = 1; k <= 20; k++)
        add_sphere(world, SPHERE(.radius = 0.5, .position.x = 2 * k, .velocity = {uniform(seed, 1e-12, 1e-11), 1, 0},
                                 .acceleration.y = uniform(seed, 1e-13, 1e-12)));
    for (int round = 0; round < 30; round++) {
        run(world, 1);
        if (reloads)
            SUCCEEDS(world_edit(world, &last_error));
        if (forgets_splits)
            world->model.splits.count = 0;
    }
    return stats_of(world).state_hash;
}

Test(restart, bits_that_a_double_cannot_hold_are_kept, .fini = destroy_worlds) {
    for (prill_solver solver = PRILL_SOLVER_IMPULSE; solver <= PRILL_SOLVER_FORCE; solver++) {
        const uint64_t expected = hash_of_creeping(solver, false, false);
        cr_expect_eq(hash_of_creeping(solver, true, false), expected);
        cr_expect_neq(hash_of_creeping(solver, true, true), expected);
    }
}
