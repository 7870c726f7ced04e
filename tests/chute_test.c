// LAMMPS's chute benchmark, from its published data file.
#include "io/scene.h"
#include "worlds.h"

static void expect_chute_to_flow(const char *copies, size_t count, double time) {
    write_file("chute.yaml", formatted("gravity: [0.4383711468, 0, -0.8987940463]\n"
                                       "domain: {boundary: [periodic, periodic, none]}\n"
                                       "spheres: [{file: '%s', fixed_types: [2], replicate: %s}]\n",
                                       sample_path("chute.data"), copies));
    scene chute;
    SUCCEEDS(scene_load(&(scene_request){.source = "chute.yaml", .world = def_for(PRILL_BACKEND_OPENCL)}, &chute,
                        &last_error));
    double dt;
    SUCCEEDS(prill_world_start(chute.world, &dt, &last_error));
    run(chute.world, (uint64_t)ceil(time / dt));

    const prill_stats stats = stats_of(chute.world);
    cr_assert_eq(stats.spheres, count);
    const prill_sphere *spheres = spheres_of(chute.world);
    double lowest = INFINITY;
    double mass = 0;
    size_t fixed = 0;
    for (size_t i = 0; i < count; i++) {
        fixed += spheres[i].fixed;
        mass += spheres[i].mass;
        lowest = spheres[i].fixed ? lowest : least(lowest, spheres[i].position.z);
    }
    cr_expect_eq(fixed, count / 32000 * 912);
    EXPECT_BELOW(0, lowest); // the base's centres lie from 0 up
    // The file's flow is nearly steady at 8.7 down the slope; even with no friction it could gain only g sin 26 t.
    EXPECT_NEAR(stats.momentum.x / mass, 8.7, 0.1 + 0.44 * time);
    EXPECT_BELOW(stats.max_overlap, 0.05);
    scene_release(&chute);
}

TestSuite(chute, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(chute, rigid_spheres_flow_down_it_and_none_passes_the_base) {
    skip_unless_long_run();
    expect_chute_to_flow("[1, 1, 1]", 32000, 5);
}

Test(chute, so_do_eight_copies_of_it) {
    skip_unless_long_run();
    expect_chute_to_flow("[4, 2, 1]", 256000, 1);
}
