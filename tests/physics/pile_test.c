// Piles coming to rest.
#include "support/program.h"
#include "support/walls.h"

Test(pile, the_built_in_pile_rests, .init = enter_scratch_folder, .fini = leave_scratch_folder) {
    const json_t *result = json_result(PRILL("run", "pile", "--json", "--steps", "600", "--set",
                                             "domain.max=[20,20,40]", "--set", "spheres[0].replicate=[1,1,1]"));
    EXPECT_BELOW(json_field(result, "kinetic_energy") / json_field(result, "spheres"), 1e-5);
    EXPECT_BELOW(json_field(result, "mean_overlap"), 0.005);
    EXPECT_BELOW(json_field(result, "max_overlap"), 0.03);
}

// The long fall sets a short step, so the pile sways through many more steps than its firmness alone would suggest.
static void expect_deep_pile_to_rest(prill_world_def def, double width, size_t count) {
    def.gravity.y = -9.81;
    def.domain = box_of(make3(width, 6, width), PRILL_BOUNDARY_PERIODIC);
    def.domain.boundary[1][0] = def.domain.boundary[1][1] = PRILL_BOUNDARY_WALL;
    prill_world *world = make_world(def, surface_with(0.5, 0.5, 0));
    fill_box(world, zero3(), make3(width, 3, def.dimensions == 3 ? width : 0), count, (range){0.0045, 0.005}, 0);
    double weight = 0;
    for (size_t i = 0; i < count; i++)
        weight += 9.81 * spheres_of(world)[i].mass;
    run_for(world, 2.5);
    for (int look = 0; look < 20; look++) {
        run_for(world, 0.02);
        EXPECT_SHARE(force_on_wall(world, 0).y, -weight, 0.03);
    }
    EXPECT_BELOW(stats_of(world).worst_overlap, 0.05);
}

BOTH(pile, a_flat_one_250_deep_comes_to_rest) {
    def.dimensions = 2;
    expect_deep_pile_to_rest(def, 0.021, 600);
}

BOTH(pile, one_250_deep_comes_to_rest) {
    skip_unless_long_run();
    expect_deep_pile_to_rest(def, 0.03, 3000);
}
