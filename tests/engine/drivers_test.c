// Small scenes on other implementations of OpenCL, against the reference. Oclgrind reports races, stray accesses and
// misuse of the API on standard error. Rusticl compiles through SPIR-V and Mesa, as it does for a GPU.
#include "support/program.h"
#include "support/worlds.h"

#include <stdlib.h>

#define PROBES "probes: [{box: {min: [1, 0, 0], max: [4, 4, 2]}}, {plane: {point: [2, 0, 0], normal: [1, 0, 0]}}]\n"

static void write_rigid_scene(int count) {
    write_file(
        "scene.yaml",
        formatted(PROBES
                  "dt: 0.02\nsteps: 3\ngravity: [0, 0, -1]\n"
                  "domain: {min: [0, 0, 0], max: [5, 5, 5], boundary: [periodic, [wall, open], wall]}\n"
                  "materials: {a: {rolling_friction: 0.1}, b: {restitution: 1}}\n"
                  "spheres:\n"
                  "  - {position: [2, 2, 1], radius: 1, fixed: true}\n"
                  "  - {position: [1, 1, 4], radius: 0.3, velocity: [9, 40, 0], material: b}\n"
                  "  - {position: [1, 5, 4], radius: 0.3, velocity: [0, 1, 0]}\n"
                  "  - {fill: {min: [0, 0, 0], max: [5, 5, 5]}, count: %d, radius: [0.25, 0.4], random_speed: 1}\n",
                  count));
}

// The ball is stopped by a blow, and the elastic pair beside it needs its step in parts. The lone sphere keeps its
// energy.
static void write_hard_scene(void) {
    write_file("scene.yaml",
               "dt: 0.1\nsteps: 2\nwalls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
               "materials: {dead: {restitution: 0}, lively: {restitution: 1}}\n"
               "pairs: [{between: [dead, lively], restitution: 1}]\n"
               "spheres:\n"
               "  - {position: [0, 0, 0.5], radius: 0.5, mass: 1}\n"
               "  - {position: [0, 0, 1.55], radius: 0.5, mass: 40, velocity: [0, 0, -1]}\n"
               "  - {position: [3, 0, 0.5], radius: 0.5, mass: 1, material: lively}\n"
               "  - {position: [3, 0, 1.55], radius: 0.5, mass: 30, velocity: [0, 0, -3], material: lively}\n"
               "  - {position: [6, 0, 3], radius: 0.5, mass: 9, velocity: [1, 0, 0], spin: [0, 0, 9]}\n");
}

static void write_soft_scene(void) {
    write_file("pull.cl", "float3 rule(const prill_pair pair, const float time) { return -pair.normal * time; }\n");
    write_file(
        "scene.yaml", PROBES
        "solver: force\ndt: 0.004\nsteps: 12\ngravity: [0, 0, -9]\n"
        "domain: {min: [0, 0, 0], max: [3, 3, 3], boundary: [periodic, [wall, open], wall]}\n"
        "materials: {a: {young: 1e4, rolling_friction: 0.1}}\n"
        "spheres: [{position: [1, 1, 0.2], radius: 0.3}, {position: [2, 1, 2], radius: 0.3, velocity: [9, 0, 0]},\n"
        "  {emit: {min: [0, 2, 3], max: [3, 3, 5]}, radius: 0.3, rate: 500, velocity: [0, 90, 0]},\n"
        "  {fill: {min: [0, 0, 0], max: [3, 3, 3]}, count: 45, radius: 0.35, random_speed: 2}]\n"
        "rules: [{source: pull.cl, range: 0.1}]\n");
}

static void write_scene_with_shapes(const char *solver) {
    write_file("roof.obj", "v 0 0 1\nv 2 0 0\nv 4 0 1\nv 0 4 1\nv 2 4 0\nv 4 4 1\nv 2 2 0\n"
                           "f 1 2 7\nf 1 7 4\nf 4 7 5\nf 2 3 7\nf 3 6 7\nf 6 5 7\n");
    write_file(
        "scene.yaml",
        formatted(PROBES
                  "solver: %s\ndt: 0.004\nsteps: 4\ngravity: [0, 0, -1]\ncontact: {law: hooke, stiffness: 1e3}\n"
                  "walls:\n"
                  "  - {mesh: roof.obj, velocity: [0, 0, 10]}\n"
                  "  - {plane: {point: [0, 0, 0], normal: [0, 1, 0]}}\n"
                  "  - {cylinder: {point: [2, 2, 0], radius: 1.9, length: 2}, spin: {rpm: 9}}\n"
                  "spheres: [{fill: {min: [0, 0, 0], max: [4, 4, 2]}, count: 40, radius: 0.3, random_speed: 9}]\n",
                  solver));
}

static void write_scene_with_machines(const char *solver) {
    write_file("flap.obj", "v 0 0 1\nv 4 0 1\nv 4 4 1\nv 0 4 1\nf 1 2 3 4\n");
    write_file(
        "scene.yaml",
        formatted("solver: %s\ndt: 0.004\nsteps: 4\ngravity: [0, 0, -1]\ncontact: {law: hooke, stiffness: 1e3}\n"
                  "walls:\n"
                  "  - {mesh: flap.obj, mass: 30, inertia: [90, 90, 90], wear: {archard: 1, finnie: 1}}\n"
                  "  - {plane: {point: [0, 0, 0], normal: [0, 1, 0]}, servo: {direction: [0, 1, 0], force: 900, "
                  "max_speed: 1}}\n"
                  "spheres: [{fill: {min: [0, 0, 0], max: [4, 4, 2]}, count: 40, radius: 0.3, random_speed: 9}]\n"
                  "output: {wall_loads: true}\n",
                  solver));
}

static void write_sheared_scene(const char *solver) {
    write_file(
        "scene.yaml",
        formatted(
            "solver: %s\ndt: 0.004\nsteps: 10\ncontact: {law: hooke, stiffness: 1e3}\n"
            "domain: {min: [0, 0, 0], max: [3, 3, 3], boundary: periodic, deform: {xz: {rate: 1}, zz: {stress: 9}}}\n"
            "spheres: [{fill: {min: [0, 0, 0], max: [3, 3, 3]}, count: 60, radius: 0.3, random_speed: 4}]\n",
            solver));
}

// Bonds break, and spheres leave with theirs.
static void write_bonded_scene(void) {
    write_file("scene.yaml", "solver: force\ndt: 0.004\nsteps: 8\ncontact: {law: hooke, stiffness: 1e3}\n"
                             "domain: {min: [0, 0, 0], max: [3, 3, 3], boundary: [periodic, open, wall]}\n"
                             "spheres: [{fill: {min: [0, 0, 0], max: [3, 3, 3]}, count: 60, radius: 0.3, random_speed: "
                             "3, velocity: [0, 15, 0]}]\n"
                             "bonds: [{young: 1e5, gap: 0.3, damping_ratio: 0.1, tensile_strength: 3e3}]\n");
}

// Hot clumps, one of them long, meet spheres and walls. Some leave.
static void write_scene_with_clumps(void) {
    write_file(
        "scene.yaml",
        "solver: force\ndt: 0.004\nsteps: 10\ncontact: {law: hooke, stiffness: 1e3}\n"
        "domain: {min: [0, 0, 0], max: [3, 3, 3], boundary: [periodic, open, wall]}\n"
        "materials: {a: {density: 9, conductivity: 1, heat_capacity: 1}}\n"
        "clumps: {two: {spheres: [[0, 0, 0, 0.2], [0.2, 0, 0, 0.2]]},\n"
        "  long: {spheres: [[0, 0, 0, 0.2], [0.6, 0, 0, 0.2], [1.2, 0.1, 0, 0.2]]}}\n"
        "spheres: [{clump: long, position: [1, 1, 0.2], spin: [1, 9, 0], temperature: 9},\n"
        "  {fill: &all {min: [0, 0, 0], max: [3, 3, 3]}, clump: two, count: 40, temperature: 1, random_speed: 9, "
        "velocity: [0, 9, 0]},\n"
        "  {fill: *all, count: 20, radius: 0.2, temperature: 5}]\n");
}

// The reference runs no rule that is written in OpenCL C, so there the machine's own device is the peer. --out makes
// the kernels keep the totals of the forces on walls.
static void expect_agreement(const char *launcher, const char *device, const char *lanes, const char *peer) {
    const char *const command[] = {
        "sh", "-c",
        formatted("%s \"$0\" run scene.yaml --json --out out --force --device %s --lanes %s", launcher, device, lanes),
        PRILL_PROGRAM, NULL};
    const outcome checked = finish_program(start_program(command, NULL));
    cr_expect(!strstr(checked.messages, "Kernel:") && !strstr(checked.messages, "Oclgrind"), "%s", checked.messages);
    const json_t *found = json_result(checked);
    const json_t *expected = json_result(PRILL("run", "scene.yaml", "--json", "--backend", peer));
    expect_text(json_string_value(json_object_get(found, "device")), device);
    EXPECT_NEAR(json_field(found, "removed"), json_field(expected, "removed"), 0);
    EXPECT_SHARE(json_field(found, "kinetic_energy"), json_field(expected, "kinetic_energy"), 1e-4);
    EXPECT_SHARE(json_field(found, "rotational_energy"), json_field(expected, "rotational_energy"), 1e-3);
}

static void expect_clean_under_oclgrind(const char *lanes, const char *peer) {
    expect_agreement("oclgrind --check-api --data-races", "Oclgrind", lanes, peer);
}

TestSuite(oclgrind, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// One after another, so that the main program is compiled once.
Test(oclgrind, finds_nothing_in_any_kernel_of_a_gpu) {
    write_rigid_scene(is_long_run() ? 200 : 100);
    expect_clean_under_oclgrind("1", "reference");
    write_hard_scene();
    expect_clean_under_oclgrind("1", "reference");
    write_soft_scene();
    expect_clean_under_oclgrind("1", "opencl");
    write_scene_with_shapes("impulse");
    expect_clean_under_oclgrind("1", "reference");
    write_scene_with_shapes("force");
    expect_clean_under_oclgrind("1", "reference");
}

Test(oclgrind, finds_nothing_in_machines_or_in_a_domain_that_deforms) {
    write_scene_with_machines("force");
    expect_clean_under_oclgrind("1", "reference");
    write_sheared_scene("force");
    expect_clean_under_oclgrind("1", "reference");
    if (!is_long_run())
        return;
    write_scene_with_machines("impulse");
    expect_clean_under_oclgrind("1", "reference");
    write_sheared_scene("impulse");
    expect_clean_under_oclgrind("1", "reference");
}

Test(oclgrind, finds_nothing_in_bonds) {
    write_bonded_scene();
    expect_clean_under_oclgrind("1", "reference");
    if (is_long_run())
        expect_clean_under_oclgrind("16", "reference");
}

Test(oclgrind, finds_nothing_in_clumps) {
    write_scene_with_clumps();
    expect_clean_under_oclgrind("1", "reference");
    if (is_long_run())
        expect_clean_under_oclgrind("16", "reference");
}

static void expect_clean_as_on_a_cpu(const char *lanes) {
    write_rigid_scene(100);
    expect_clean_under_oclgrind(lanes, "reference");
    write_soft_scene();
    expect_clean_under_oclgrind(lanes, "opencl");
}

Test(oclgrind, finds_nothing_at_8_lanes) {
    expect_clean_as_on_a_cpu("8");
}

Test(oclgrind, finds_nothing_at_16_lanes) {
    expect_clean_as_on_a_cpu("16");
}

static void expect_agreement_on_rusticl(const char *peer) {
    if (!strstr(PRILL("devices").output, "llvmpipe"))
        cr_skip_test("rusticl offers no device");
    expect_agreement("", "llvmpipe", "1", peer);
}

static void enable_rusticl(void) {
    enter_scratch_folder();
    cr_assert_eq(setenv("RUSTICL_ENABLE", "llvmpipe", 1), 0);
}

TestSuite(rusticl, .init = enable_rusticl, .fini = leave_scratch_folder);

Test(rusticl, agrees_for_rigid_spheres) {
    write_rigid_scene(200);
    expect_agreement_on_rusticl("reference");
}

Test(rusticl, agrees_for_moving_shapes_soft_spheres_and_a_rule) {
    skip_unless_long_run();
    write_scene_with_shapes("impulse");
    expect_agreement_on_rusticl("reference");
    write_scene_with_shapes("force");
    expect_agreement_on_rusticl("reference");
    write_soft_scene();
    expect_agreement_on_rusticl("opencl");
}
