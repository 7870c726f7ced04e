// The estimate of device memory, against what a run then allocates.
#include "support/walls.h"

static void expect_estimate_to_hold(prill_world *world, double time) {
    prill_survey survey = {.size = sizeof survey};
    SUCCEEDS(prill_world_survey(world, &survey, &last_error));
    run_for(world, time);
    EXPECT_NEAR(log2((double)stats_of(world).device_bytes / (double)survey.device_bytes), 0, 1);
}

// Spheres of diameter and mass 1, 12 deep, and a ball of 6 diameters just above them.
static prill_world *make_bed_and_ball(prill_solver solver, double ball_speed) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.solver = solver;
    def.gravity.z = -1;
    def.domain = box_of(make3(18, 18, 40), PRILL_BOUNDARY_WALL);
    prill_world *world = make_world(def, springy(1e6, surface_with(0.5, 0.3, 0)));
    add_sphere(world, SPHERE(.radius = 3, .position = {9, 9, 15.5}, .velocity.z = -ball_speed));
    fill_box(world, zero3(), make3(18, 18, 12), 4000, (range){0.5, 0.5}, 0);
    return world;
}

Test(memory_estimate, is_within_a_factor_of_two_for_a_bed_that_settles, .fini = destroy_worlds) {
    expect_estimate_to_hold(make_bed_and_ball(PRILL_SOLVER_IMPULSE, 0), 3);
    expect_estimate_to_hold(make_bed_and_ball(PRILL_SOLVER_FORCE, 0), 2);
}

Test(memory_estimate, is_within_a_factor_of_two_for_a_bed_that_is_struck_hard, .fini = destroy_worlds) {
    expect_estimate_to_hold(make_bed_and_ball(PRILL_SOLVER_IMPULSE, 30), 1);
}
