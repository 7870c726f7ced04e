// Many spheres under gravity.
#include "program.h"
#include "worlds.h"

static void expect_pile_to_rest(prill_world_def def, double side, size_t count, uint64_t steps, double mean_overlap) {
    def.dt = 0.03;
    def.gravity.z = -1;
    def.domain =
        box_of(make3(side, side, (double)count / UNIT_MASS_DENSITY / 0.45 / (side * side)), PRILL_BOUNDARY_PERIODIC);
    def.domain.boundary[2][0] = PRILL_BOUNDARY_WALL;
    def.domain.boundary[2][1] = PRILL_BOUNDARY_NONE;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    fill_box(world, zero3(), def.domain.max, count, (range){0.45, 0.55}, 0.1);
    run(world, steps);
    const prill_sphere *spheres = spheres_of(world);
    double weight = 0;
    for (size_t i = 0; i < count; i++)
        weight += spheres[i].mass;
    const prill_stats stats = stats_of(world);
    EXPECT_SHARE(force_on_wall(world, 0).z, -weight, 0.01);
    EXPECT_BELOW(stats.kinetic_energy / weight, 1e-5); // speeds under a sixth of one step's fall
    EXPECT_BELOW(stats.mean_overlap, mean_overlap);
    EXPECT_BELOW(stats.max_overlap, 0.03);
}

BOTH(pile, a_pile_rests_and_the_floor_carries_its_weight) {
    expect_pile_to_rest(def, 5, 520, 1200, 0.005);
}

BOTH(pile, a_pile_100_diameters_deep_rests) {
    expect_pile_to_rest(def, 3, 1000, 3500, 0.01);
}

Test(pile, the_built_in_pile_rests, .init = enter_scratch_folder, .fini = leave_scratch_folder) {
    const json_t *result = json_result(PRILL("run", "pile", "--json", "--steps", "600", "--set",
                                             "domain.max=[20,20,40]", "--set", "spheres[0].replicate=[1,1,1]"));
    EXPECT_BELOW(json_field(result, "kinetic_energy") / json_field(result, "spheres"), 1e-5);
    EXPECT_BELOW(json_field(result, "mean_overlap"), 0.005);
    EXPECT_BELOW(json_field(result, "max_overlap"), 0.03);
}
