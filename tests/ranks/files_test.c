// The files of a run on several ranks: checkpoints that any number can resume, and frames in pieces.
#include "ranks/launch.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(rank_files, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static void expect_resumed_anywhere(const char *solver, const char *features, int steps) {
    const char *scene = random_scene(3, solver, features);
    const char *ends[4];
    for (int k = 0; k < 4; k++)
        ends[k] = formatted("--steps=%d", steps * (k + 1) / 4);
    json_t *whole = json_result(PRILL("run", scene, "--json", "--out=whole", ends[3]));
    json_result(PRILL_MPI(3, "run", scene, "--json", "--out=parts", ends[0]));
    json_result(PRILL("run", "--resume=parts", "--json", ends[1]));
    json_result(PRILL_MPI(2, "run", "--resume=parts", "--json", ends[2]));
    expect_same_result(json_result(PRILL_MPI(3, "run", "--resume=parts", "--json", ends[3])), whole);
    expect_same_output("parts", "whole");
}

Test(rank_files, rigid_spheres_go_on_from_a_checkpoint_on_any_number_of_ranks) {
    expect_resumed_anywhere("impulse", "fixed probes rolling emitter paddle rule contacts", 30);
}

Test(rank_files, soft_spheres_go_on_from_a_checkpoint_on_any_number_of_ranks) {
    expect_resumed_anywhere("force", "bonds probes emitter", 300);
}

Test(rank_files, a_checkpoint_of_the_first_version_goes_on) {
    const char *old = EVENTFUL "/version-1.h5";
    const char *expected = hash_of(PRILL("run", "--resume", old, "--json", "--steps=500"));
    cr_expect_str_eq(hash_of(PRILL_MPI(2, "run", "--resume", old, "--json", "--steps=500")), expected);
}

static void expect_same_file(const char *path, const char *expected_path) {
    const file_bytes found = bytes_of(path), wanted = bytes_of(expected_path);
    cr_expect(found.count == wanted.count && memcmp(found.bytes, wanted.bytes, found.count) == 0, "%s differs", path);
    free(found.bytes);
    free(wanted.bytes);
}

// The third rank is the home of no sphere, so its piece is empty.
static void run_both(void) {
    write_file("box.yaml", "dt: 0.02\nsteps: 10\ngravity: [0, 0, -9]\noutput: {every: 0.1}\n"
                           "domain: {min: [0, 0, 0], max: [10, 10, 10]}\n"
                           "spheres: [{fill: {min: [0, 0, 0], max: [10, 10, 10]}, count: 700, radius: [0.4, 0.5]}]\n");
    json_result(PRILL("run", "box.yaml", "--json", "--out=plain", "--final=plain.data"));
    json_result(PRILL_MPI(3, "run", "box.yaml", "--json", "--out=shared", "--final=shared.data"));
}

Test(rank_files, a_frame_in_pieces_opens_as_one_in_prill_and_in_vtk) {
    run_both();
    expect_same_file("shared.data", "plain.data");
    cr_expect(count_files("shared/frames/spheres_*.vtp") == 9 && count_files("shared/frames/*.pvtp") == 3);
    json_result(PRILL("convert", "plain/frames/spheres_000000010.vtp", "plain.csv", "--json"));
    json_result(PRILL("convert", "shared/frames/spheres_000000010.pvtp", "shared.csv", "--json"));
    expect_same_file("shared.csv", "plain.csv");
    json_result(PRILL("convert", "plain", "plain.dump", "--json"));
    json_result(PRILL("convert", "shared", "shared.dump", "--json"));
    expect_same_file("shared.dump", "plain.dump");

    const char *script = PRILL_SOURCE_DIR "/tests/io/read_with_peers.py";
    json_t *seen[2];
    for (int k = 0; k < 2; k++) {
        const char *const command[] = {"/usr/bin/python3", script, k ? "shared/spheres.pvd" : "plain/spheres.pvd",
                                       NULL};
        seen[k] = json_object_get(json_result(finish_program(start_program(command, NULL))),
                                  k ? "frames/spheres_000000010.pvtp" : "frames/spheres_000000010.vtp");
    }
    cr_assert_eq(json_array_size(json_object_get(seen[0], "id")), 700);
    const char *const arrays[] = {"cells", "id", "radius", "velocity", "force", "timestep"};
    for (size_t k = 0; k < COUNT_OF(arrays); k++)
        cr_expect(json_equal(json_object_get(seen[1], arrays[k]), json_object_get(seen[0], arrays[k])), "%s",
                  arrays[k]);

#ifdef PRILL_SHARING_STAND_IN // the viewer is built
    for (int k = 0; k < 2; k++)
        json_result(PRILL("view", k ? "shared" : "plain", "--json", "--size=160x120", "--steps=5",
                          "--set=view={text: false, samples: 1}", "--screenshot", k ? "shared.png" : "plain.png"));
    expect_same_file("shared.png", "plain.png");
#endif

    remove("shared/frames/spheres_000000010.1.vtp");
    expect_exit(PRILL("convert", "shared/frames/spheres_000000010.pvtp", "part.csv"), 2, "spheres_000000010.1.vtp");
    json_result(PRILL("run", "box.yaml", "--json", "--out=shared", "--force"));
    expect_same_output("shared", "plain");
}

// Ranks take a file in parts of 65,536.
Test(rank_files, a_long_table_keeps_its_ids_materials_and_columns) {
    FILE *table = fopen("long.csv", "w");
    fputs("id,x,y,z,radius,material,temperature\n", table);
    for (int k = 69999; k >= 0; k--)
        fprintf(table, "%d,%d,%d,%d,0.4,%s,%d\n", 2 * k, k % 40, k / 40 % 40, k / 1600, k % 3 ? "a" : "b", 1 + k % 99);
    cr_assert_eq(fclose(table), 0);
    write_file("long.yaml", "dt: 0.01\nsteps: 0\nspheres: [{file: long.csv, fixed: true}]\nmaterials:\n"
                            "  a: &a {young: 1e6, conductivity: 1, heat_capacity: 1}\n  b: *a\n");
    const outcome plain = PRILL("run", "long.yaml", "--json", "--final=plain.csv");
    const outcome shared = PRILL_MPI(2, "run", "long.yaml", "--json", "--final=shared.csv");
    expect_exit(shared, 0, "each is raised by one");
    cr_expect_str_eq(shared.messages, plain.messages);
    expect_same_file("shared.csv", "plain.csv");
}

Test(rank_files, a_scene_may_take_its_spheres_from_files) {
    run_both();
    write_file("next.yaml", "dt: 0.02\nsteps: 5\ngravity: [0, 0, -9]\noutput: {every: 1, frames: dump}\n"
                            "domain: {min: [0, 0, 0], max: [20, 10, 20]}\nspheres:\n"
                            "- {file: shared/checkpoint.h5, replicate: [2, 1, 1]}\n"
                            "- {fill: {min: [0, 0, 8], max: [20, 10, 20]}, count: 300, radius: 0.5}\n");
    json_t *expected = json_result(PRILL("run", "next.yaml", "--json", "--out=one"));
    expect_same_result(json_result(PRILL_MPI(2, "run", "next.yaml", "--json", "--out=two")), expected);
    expect_same_output("two", "one");
}
