// LAMMPS's chute benchmark, from its published data file.
#include "io/scene/scene.h"
#include "support/worlds.h"

typedef struct flow {
    double time, mean_speed, rotational_energy;
} flow;

// From LAMMPS's own run of the benchmark, with gran/hooke/history, continued to these times. With half the friction,
// rigid spheres are 0.12 or more faster, and have a fifth less rotational energy.
static const flow SOON = {1, 8.618, 1697}, LATER = {5, 8.706, 1785};

static void expect_chute_to_flow(const char *copies, size_t count, flow expected) {
    write_file("chute.yaml", formatted("gravity: [0.4383711468, 0, -0.8987940463]\n"
                                       "domain: {boundary: [periodic, periodic, none]}\n"
                                       "spheres: [{file: '%s', fixed_types: [2], replicate: %s}]\n",
                                       sample_path("chute.data"), copies));
    scene chute;
    SUCCEEDS(scene_load(&(scene_request){.source = "chute.yaml", .world = def_for(PRILL_BACKEND_OPENCL)}, &chute,
                        &last_error));
    double dt;
    SUCCEEDS(prill_world_start(chute.world, &dt, &last_error));
    run(chute.world, (uint64_t)ceil(expected.time / dt));

    const prill_stats stats = stats_of(chute.world);
    cr_assert_eq(stats.spheres, count);
    const prill_sphere *spheres = spheres_of(chute.world);
    double lowest = INFINITY;
    double mass = 0;
    size_t fixed = 0;
    for (size_t i = 0; i < count; i++) {
        fixed += spheres[i].fixed;
        mass += spheres[i].mass;
        lowest = spheres[i].fixed ? lowest : lesser_or_nan(lowest, spheres[i].position.z);
    }
    cr_expect_eq(fixed, count / 32000 * 912);
    EXPECT_BELOW(0, lowest); // the base's centres lie from 0 up
    EXPECT_NEAR(stats.momentum.x / mass, expected.mean_speed, 0.08);
    EXPECT_SHARE(stats.rotational_energy * 32000 / (double)count, expected.rotational_energy, 0.1);
    EXPECT_BELOW(stats.max_overlap, 0.05);
    scene_release(&chute);
}

TestSuite(chute, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(chute, rigid_spheres_flow_down_it_as_in_lammps_and_none_passes_the_base) {
    expect_chute_to_flow("[1, 1, 1]", 32000, is_long_run() ? LATER : SOON);
}

Test(chute, so_do_eight_copies_of_it) {
    skip_unless_long_run();
    expect_chute_to_flow("[4, 2, 1]", 256000, SOON);
}
