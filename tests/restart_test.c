// Taking a world off its device and putting it back.
#include "soft.h"
#include "world/world.h"

// Spheres wrap round, roll, pile up and leave. The largest and heaviest is among the first to go.
static prill_world *eventful_world(prill_world_def def, prill_solver solver) {
    def.solver = solver;
    def.dt = solver == PRILL_SOLVER_FORCE ? 0.004 : 0.03;
    def.gravity.z = -3;
    def.domain = box_of(make3(12.1, 12, 12), PRILL_BOUNDARY_WALL);
    def.domain.boundary[0][0] = def.domain.boundary[0][1] = PRILL_BOUNDARY_PERIODIC;
    def.domain.boundary[1][1] = PRILL_BOUNDARY_OPEN;
    prill_world *world = make_world(def, springy(2000, surface_with(0.6, 0.5, 0.05)));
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
    cr_assert(expected.removed > 1 && straight->model.loads.count > 100);
    cr_expect_eq(found.state_hash, expected.state_hash);
    cr_expect_eq(found.collisions, expected.collisions);
    EXPECT_SHARE(reloaded->model.virial, straight->model.virial, 1e-9);
}

BOTH(restart, storing_and_loading_rigid_spheres_changes_no_bit) {
    expect_reloading_changes_nothing(def, PRILL_SOLVER_IMPULSE);
}

BOTH(restart, storing_and_loading_soft_spheres_changes_no_bit) {
    expect_reloading_changes_nothing(def, PRILL_SOLVER_FORCE);
}
