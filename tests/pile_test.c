// The benchmark's pile.
#include "program.h"
#include "worlds.h"

Test(pile, the_built_in_pile_rests, .init = enter_scratch_folder, .fini = leave_scratch_folder) {
    const json_t *result = json_result(PRILL("run", "pile", "--json", "--steps", "600", "--set",
                                             "domain.max=[20,20,40]", "--set", "spheres[0].replicate=[1,1,1]"));
    EXPECT_BELOW(json_field(result, "kinetic_energy") / json_field(result, "spheres"), 1e-5);
    EXPECT_BELOW(json_field(result, "mean_overlap"), 0.005);
    EXPECT_BELOW(json_field(result, "max_overlap"), 0.03);
}
