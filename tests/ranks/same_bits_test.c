// Any number of ranks must give what one process gives: the state, the files, the figures and the warnings.
#include "ranks/launch.h"

TestSuite(ranks, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static const char *const solvers[] = {"impulse", "force"};
static const int all_counts[] = {1, 2, 3, 4, 8};

#define RUN_INTO(folder, scene, one, other) "run", (scene), (one), (other), "--json", "--force", "--out", (folder)

// A long run tries every count of ranks. Returns the result on the last.
static json_t *expect_same_bits(int count, const char *scene, const char *option, const char *other_option) {
    const outcome plain = PRILL(RUN_INTO("plain", scene, option, other_option));
    json_t *expected = json_result(plain), *found = NULL;
    for (size_t k = is_long_run() ? 0 : COUNT_OF(all_counts); k <= COUNT_OF(all_counts); k++) {
        const int ranks = k < COUNT_OF(all_counts) ? all_counts[k] : count;
        const outcome shared = PRILL_MPI(ranks, RUN_INTO("shared", scene, option, other_option));
        found = json_result(shared);
        cr_expect_eq(json_field(found, "ranks"), ranks);
        cr_expect_str_eq(shared.messages, plain.messages);
        expect_same_result(found, expected);
        expect_same_output("shared", "plain");
    }
    return found;
}

#define NO_FRAMES "--set=output.frames=none"

static json_t *expect_same_scene(int count, int seed, const char *solver, const char *features) {
    return expect_same_bits(count, random_scene(seed, solver, features), "--json", "--json");
}

static void expect_same_under_both_solvers(int count, int seed, const char *features) {
    for (size_t k = 0; k < COUNT_OF(solvers); k++)
        expect_same_scene(count, seed, solvers[k], features);
}

Test(ranks, a_gas_has_the_same_bits) {
    write_file("gas.yaml", "dt: 0.03\nsteps: 20\ndomain: {min: [0, 0, 0], max: [19, 19, 19], boundary: periodic}\n"
                           "materials: {a: {restitution: 1, friction: 0}}\noutput: {every: 0.3, frames: none}\n"
                           "spheres: [{fill: {min: [0, 0, 0], max: [19, 19, 19]}, fraction: 0.4, radius: 0.5,\n"
                           "           mass: 1, random_speed: 1.7}]\n");
    cr_expect_gt(json_field(expect_same_bits(8, "gas.yaml", "--json", "--json"), "collisions"), 5000);
    cr_expect_eq(json_field(expect_same_bits(1, "gas.yaml", "--json", "--json"), "messages"), 0);
}

Test(ranks, a_pile_and_a_bed_have_the_same_bits) {
    const char *const scenes[] = {"pile", "bed"};
    for (size_t k = 0; k < COUNT_OF(scenes); k++) {
        const json_t *found = expect_same_bits(2, scenes[k], "--set=output={every: 1, frames: none}", "--steps=3");
        cr_expect(json_field(found, "ghosts") > 1000 && json_field(found, "imbalance") < 1.05);
    }
}

Test(ranks, the_built_in_scenes_and_the_examples_have_the_same_bits) {
    skip_unless_long_run();
    expect_same_bits(2, "gas", NO_FRAMES, "--steps=50");
    expect_same_bits(2, "pile", NO_FRAMES, "--steps=50");
    expect_same_bits(2, "bed", NO_FRAMES, "--steps=500");
    const char *const examples[] = {"hopper", "drum", "heated-drum", "own-rule", "triaxial", "rock"};
    for (size_t k = 0; k < COUNT_OF(examples); k++)
        expect_same_bits(2, formatted(PRILL_SOURCE_DIR "/examples/%s.yaml", examples[k]), NO_FRAMES, "--steps=200");
}

Test(ranks, a_boulder_may_be_wider_than_a_share_and_a_sphere_cross_several_in_a_step) {
    expect_same_under_both_solvers(4, 10, "boulder bullet");
}

Test(ranks, a_rank_may_have_no_sphere) {
    for (size_t k = 0; k < COUNT_OF(solvers); k++)
        cr_expect_lt(json_field(expect_same_scene(4, 21, solvers[k], "few"), "spheres"), 4);
}

Test(ranks, emitters_stages_probes_and_rules_have_the_same_bits) {
    expect_same_under_both_solvers(3, 1, "fixed probes rolling emitter paddle rule contacts stages");
}

// Each of these reads the history of a sphere's contacts, which a ghost does not keep.
Test(ranks, bridges_heat_and_drag_have_the_same_bits) {
    expect_same_under_both_solvers(2, 12, "cohesion heat fluid");
}

Test(ranks, walls_that_yield_and_wear_have_the_same_bits) {
    expect_same_under_both_solvers(2, 4, "machine");
}

Test(ranks, a_domain_that_deforms_has_the_same_bits) {
    expect_same_under_both_solvers(3, 2, "sheared");
}

Test(ranks, bonds_form_stretch_and_break_with_the_same_bits) {
    const json_t *found = expect_same_scene(3, 2, "force", "bonds probes emitter contacts");
    cr_expect(json_field(found, "bonds") > 50 && json_field(found, "broken_bonds") > 50);
}

Test(ranks, what_a_gpu_runs_has_the_same_bits) {
    for (size_t k = 0; k < COUNT_OF(solvers); k++)
        expect_same_bits(2, random_scene(15, solvers[k], "boulder emitter"), "--lanes=1", "--json");
}

Test(ranks, random_scenes_have_the_same_bits) {
    for (int seed = 1; seed <= (is_long_run() ? 100 : 1); seed++)
        expect_same_under_both_solvers(2 + seed % 3, 5 + seed, "");
}

// All start in one corner of the box and leave by the other.
Test(ranks, the_cuts_follow_spheres_that_pour_and_drain) {
    write_file("chute.yaml",
               "dt: 0.02\nsteps: 110\ngravity: [10, 0, -3]\noutput: {every: 1, frames: none}\n"
               "domain: {min: [0, 0, 0], max: [30, 10, 30], boundary: [[wall, open], periodic, wall]}\n"
               "spheres: [{fill: {min: [0, 0, 0], max: [20, 10, 20]}, fraction: 0.3, radius: 0.5, random_speed: 1}]\n");
    const json_t *found = expect_same_bits(3, "chute.yaml", "--json", "--json");
    cr_expect_gt(json_field(found, "removed"), json_field(found, "spheres"));
    cr_expect_lt(json_field(found, "worst_imbalance"), 1.2);
}
