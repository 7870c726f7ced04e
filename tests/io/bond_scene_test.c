// Bonds in scenes, in a run's folder and in checkpoints.
#include "support/folders.h"
#include "support/loaded.h"
#include "support/worlds.h"

TestSuite(bond_scene, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// Four spheres in a line. The last is thrown off, and its bond breaks when it has stretched by 0.01, at about time
// 0.002.
#define SPHERES                                                                                                        \
    "solver: force\ncontact: {law: hooke, stiffness: 1000}\ndt: 1e-4\nsteps: 60\nmaterials: {rock: {}}\nspheres:\n"    \
    "  - {position: [0, 0, 0], radius: 0.5, mass: 1, spin: [0.1, 0.2, 0.3]}\n"                                         \
    "  - {position: [1, 0, 0], radius: 0.5, mass: 1}\n"                                                                \
    "  - {position: [2, 0, 0], radius: 0.5, mass: 1}\n"                                                                \
    "  - {position: [3, 0, 0], radius: 0.5, mass: 1, velocity: [4.9, 0, 0]}\n"
#define LINE                                                                                                           \
    SPHERES "bonds:\n  - {between: [rock, rock], young: 1000, tensile_strength: 10, shear_strength: infinite}\n"

Test(bond_scene, a_run_counts_the_bonds_and_lists_each_break_with_its_time_and_kind) {
    write_file("a.yaml", LINE "output: {every: 0.002, frames: csv, bonds: true}\n");
    EXPECT_NEAR(json_field(json_result(PRILL("check", "a.yaml", "--json")), "bonds"), 3, 0);
    const json_t *result = json_result(PRILL("run", "a.yaml", "--backend=reference", "--out=out", "--json"));
    cr_expect(json_field(result, "bonds") == 2 && json_field(result, "broken_bonds") == 1);
    cr_expect(stats_cell("out", 0, "bonds") == 3 && stats_cell("out", 1, "broken_bonds") == 0);
    cr_expect(stats_cell("out", 2, "bonds") == 2 && stats_cell("out", 2, "broken_bonds") == 1);
    const char *listed = read_file("out/frames/bonds_000000060.csv");
    expect_text(listed, "id1,id2,state,broken_at,radius,length,");
    expect_text(listed, "\n1,2,intact,,0.5,1,");
    expect_text(listed, "\n3,4,tension,0.00205");
}

static void expect_restart(const char *backend) {
    write_file("a.yaml", LINE "  - {young: 500, gap: 1.1, at: 0.004}\noutput: {every: 0.001, bonds: true}\n");
    const outcome whole = PRILL("run", "a.yaml", backend, "--out=whole", "--json");
    EXPECT_NEAR(json_field(json_result(whole), "bonds"), 4, 0);
    cr_assert_eq(PRILL("run", "a.yaml", backend, "--out=parts", "--steps=30").exit_code, 0);
    cr_expect_str_eq(hash_of(PRILL("run", "--resume", "parts", backend, "--steps=60", "--json")), hash_of(whole));
    expect_same_output("parts", "whole");
    cr_expect(exists("parts/bonds.pvd") && count_files("parts/frames/bonds_*.vtp") == 7);
}

Test(bond_scene, a_checkpoint_keeps_the_breaks_and_the_bonds_to_come_on_the_reference) {
    expect_restart("--backend=reference");
}

Test(bond_scene, a_checkpoint_keeps_the_breaks_and_the_bonds_to_come_on_opencl) {
    expect_restart("--backend=opencl");
}

Test(bond_scene, mistakes_are_refused_with_file_and_line) {
    static const char *const cases[][2] = {
        {"{gap: 0.1}", "young"},
        {"{young: -1}", "young must be a positive number"},
        {"{young: 1, poisson: 0.6}", "poisson must be"},
        {"{young: 1, tensile_strength: 0}", "tensile_strength must be a positive number, or infinite"},
        {"{young: 1, tensile_strenght: 1}", "did you mean \"tensile_strength\""},
        {"{young: 1, between: [rock, sand]}", "sand"},
        {"{young: 1, gap: 100, at: 1}", "at most 4 diameters"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const scene_request request = {.source =
                                           write_file("a.yaml", formatted(SPHERES "bonds:\n  - %s\n", cases[k][0]))};
        expect_refused(request, "a.yaml:12: ");
        expect_refused(request, cases[k][1]);
    }
    write_file("a.yaml", LINE);
    expect_refused((scene_request){.source = "a.yaml", SETTINGS("solver=impulse")},
                   "a.yaml:12: the impulse solver lacks bonds, since its spheres are rigid; give solver: force");
    expect_refused(
        (scene_request){.source = "a.yaml",
                        SETTINGS("domain={min: [-1, -1, -1], max: [4, 1.1, 1], boundary: [none, periodic, none]}")},
        "a.yaml:12: the bonds are too long for the periodic domain");
}

Test(bond_scene, bonds_that_would_do_nothing_are_warned_of) {
    write_file("a.yaml", LINE "  - {young: 1, gap: 0.5}\n");
    expect_text(PRILL("run", "a.yaml", "--backend=reference", "--out=out").messages, "entry 2 of the bonds forms none");
    write_file("b.yaml", "solver: force\ncontact: {law: hooke, stiffness: 1}\nspheres: [{file: "
                         "out/checkpoint.h5}]\noutput: {bonds: true}\n");
    const loaded again = load((scene_request){.source = "b.yaml"});
    expect_note(&again, "its bonds are left out");
    expect_note(&again, "bonds has no effect, since the scene has no bonds");
}

// A clump strikes the end of a bonded row, on both back ends alike.
Test(bond_scene, clumps_meet_bonded_spheres_but_are_never_bonded) {
    write_file("a.yaml", "solver: force\ncontact: {law: hooke, stiffness: 1000}\ndt: 1e-3\nsteps: 200\n"
                         "materials: {rock: {density: 1}, tablet: {density: 1}}\n"
                         "clumps: {pill: {spheres: [[0, 0, -0.2, 0.5], [0, 0, 0.2, 0.5]]}}\n"
                         "spheres: [{position: [0, 0, 0], radius: 0.5}, {position: [1, 0, 0], radius: 0.5},\n"
                         "  {clump: pill, material: tablet, position: [-1.1, 0.3, 0.1], velocity: [2, 0, 0]}]\n"
                         "bonds: [{between: [rock, rock], young: 1000}]\n");
    expect_refused((scene_request){.source = "a.yaml", SETTINGS("bonds.0.between=[rock, tablet]", "bonds.0.at=1")},
                   "a.yaml:9: a bond to a member of a clump is not built");
    if (!is_long_run())
        return;
    const json_t *expected = json_result(PRILL("run", "a.yaml", "--backend=reference", "--json"));
    const json_t *found = json_result(PRILL("run", "a.yaml", "--backend=opencl", "--json"));
    cr_expect(json_field(found, "bonds") == 1 && json_field(found, "worst_overlap") > 0.01);
    EXPECT_SHARE(json_field(found, "kinetic_energy"), json_field(expected, "kinetic_energy"), 1e-4);
    EXPECT_SHARE(json_field(found, "rotational_energy"), json_field(expected, "rotational_energy"), 1e-3);
}
