// What --out writes, and what becomes of it when things go wrong.
#include "support/folders.h"
#include "support/loaded.h"
#include "support/worlds.h"

#include <linux/capability.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN(...) PRILL("run", "--backend=reference", "--json", __VA_ARGS__)

// A mass of 2 falls from rest. One of 3 leaves through the open face at time 0.45.
static void write_falling_scene(void) {
    enter_scratch_folder();
    write_file("fall.yaml", "dt: 0.1\ntime: 1\ngravity: [0, 0, -10]\n"
                            "domain: {min: [-1, -1, -99], max: [9.5, 1, 99], boundary: [open, none, none]}\n"
                            "spheres:\n  - {position: [0, 0, 0], radius: 0.5, mass: 2}\n"
                            "  - {position: [5, 0, 0], radius: 0.5, mass: 3, velocity: [10, 0, 0]}\n");
}

TestSuite(run_folder, .init = write_falling_scene, .fini = leave_scratch_folder);

Test(run_folder, rows_and_frames_come_on_schedule_and_at_the_end) {
    const outcome done = RUN("fall.yaml", "--out=deep/er/", "--set=output.every=0.3");
    json_t *saved = json_load_file("deep/er/summary.json", 0, NULL);
    cr_expect(json_equal(json_result(done), saved));
    json_decref(saved);
    const int steps[] = {0, 3, 6, 9, 10};
    cr_assert_eq(stats_rows("deep/er"), COUNT_OF(steps));
    cr_expect_eq(count_files("deep/er/frames/*"), COUNT_OF(steps));
    for (size_t row = 0; row < COUNT_OF(steps); row++) {
        const double time = 0.1 * steps[row], speed = 10 * time;
        const bool has_left = time > 0.45;
        EXPECT_NEAR(stats_cell("deep/er", row, "time"), time, 1e-15);
        EXPECT_NEAR(stats_cell("deep/er", row, "kinetic_energy"),
                    speed * speed + !has_left * 1.5 * (100 + speed * speed), 1e-9);
        cr_expect(stats_cell("deep/er", row, "spheres") == 2 - has_left);
        cr_expect(stats_cell("deep/er", row, "removed_mass") == 3 * has_left);
        const char *name = formatted("frames/spheres_%09d.vtp", steps[row]);
        expect_text(read_file("deep/er/spheres.pvd"), name);
        EXPECT_NEAR(load((scene_request){.source = formatted("deep/er/%s", name)}).spheres->position.z,
                    -5 * time * time, 1e-6);
    }
}

Test(run_folder, the_interval_is_at_least_a_step_and_by_default_a_round_hundredth) {
    json_result(RUN("fall.yaml", "--out=a", "--set=output={every: 1e-30, frames: none}"));
    cr_expect(stats_rows("a") == 11 && !exists("a/frames"));
    json_result(RUN("fall.yaml", "--out=b", "--set=output={every: 1e300, frames: none}"));
    cr_expect_eq(stats_rows("b"), 2);
    json_result(RUN("fall.yaml", "--out=c", "--set=output.frames=none", "--steps=1234"));
    cr_expect(stats_rows("c") == 63 && stats_cell("c", 1, "step") == 20);
    json_result(RUN("fall.yaml", "--out=d", "--set=output={every: 0.25, frames: none}"));
    cr_expect(stats_rows("d") == 5 && stats_cell("d", 1, "step") == 3 && stats_cell("d", 2, "step") == 5);
}

Test(run_folder, every_format_of_frame_reads_back_where_the_user_put_it) {
    const char *const formats[] = {"vtp", "dump", "xyz", "csv"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        json_result(RUN(
            "fall.yaml", "--out=far", "--force", "--set=domain={min: [0,0,0], max: [1,1,1], boundary: none}",
            "--set=spheres=[{position: [0, 4096, 0], radius: 0.5}]", formatted("--set=output.frames=%s", formats[i])));
        cr_expect_eq(count_files("far/frames/*"), 11);
        const loaded last = load((scene_request){.source = formatted("far/frames/spheres_000000010.%s", formats[i])});
        EXPECT_BELOW(length3(subtract3(last.spheres->position, make3(0, 4096, -5))), 1e-6);
    }
}

// An elastic ball of mass 2 strikes the floor once, at speed 3 and 4 from its pivot, in an interval of length 2.
Test(run_folder, a_walls_force_and_torque_are_averaged_over_the_interval) {
    write_file("bounce.yaml",
               "dt: 0.001\ntime: 4\noutput: {every: 2, frames: none}\n"
               "contact: {law: hooke, stiffness: 1e4}\nmaterials: {hard: {restitution: 1, friction: 0}}\n"
               "walls: [{name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
               "spheres: [{position: [4, 0, 2], radius: 1, mass: 2, velocity: [0, 0, -3]}]\n");
    for (int k = 0; k < 4; k++) {
        json_result(RUN("bounce.yaml", "--out=run", "--force", k & 1 ? "--set=solver=force" : "--set=solver=impulse",
                        k & 2 ? "--backend=opencl" : "--backend=reference"));
        EXPECT_SHARE(stats_cell("run", 1, "floor_fz"), -6, 0.002);
        EXPECT_SHARE(stats_cell("run", 1, "floor_ty"), 24, 0.002);
        cr_expect(stats_cell("run", 0, "floor_fz") == 0 && stats_cell("run", 2, "floor_fz") == 0);
    }
}

Test(run_folder, contacts_come_with_their_forces_and_a_still_wall_is_written_once) {
    write_file("stack.yaml",
               "dt: 0.01\ntime: 8\ngravity: [0, 0, -10]\noutput: {every: 4, frames: csv, contacts: true}\n"
               "walls: [{name: '=a,\"b\"', plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
               "spheres: [{position: [0, 0, 1], radius: 1, mass: 2}, {position: [0, 0, 3], radius: 1, mass: 3}]\n");
    json_result(RUN("stack.yaml", "--out=run"));
    const char *contacts = read_file("run/frames/contacts_000000800.csv");
    expect_text(contacts, "\n1,2,");
    EXPECT_SHARE(strtod(strrchr(contacts, ',') + 1, NULL), -30, 0.01);
    cr_expect_eq(count_files("run/frames/walls_*"), 1);
    expect_text(read_file("run/stats.csv"), ",\"'=a,\"\"b\"\"_fx\",");
}

Test(run_folder, another_runs_folder_needs_force_which_spares_other_files) {
    json_result(RUN("fall.yaml", "--out=run"));
    write_file("run/notes.txt", "mine");
    write_file("run/frames/spheres_best.vtp", "mine");
    expect_exit(RUN("fall.yaml", "--out=run", "--steps=2"), 2, "run holds another run's checkpoint.h5");
    expect_exit(RUN("fall.yaml", "--out=run", "--force", "--set=dt=0"), 2, "dt must be");
    cr_expect_eq(stats_rows("run"), 11);
    json_result(RUN("fall.yaml", "--out=run", "--steps=2", "--force"));
    cr_expect(stats_rows("run") == 3 && count_files("run/frames/*") == 4 && exists("run/notes.txt"));
    expect_exit(RUN("fall.yaml", "--out=fall.yaml"), 2, "Not a directory");
    expect_exit(RUN("fall.yaml", "--force"), 2, "--force goes with --out");
}

// The 128th frame is the first that does not enter the index at once.
Test(run_folder, a_long_index_is_whole_at_the_end) {
    json_result(RUN("fall.yaml", "--out=run", "--steps=127", "--set=output.every=0.1"));
    expect_text(read_file("run/spheres.pvd"), "frames/spheres_000000127.vtp");
}

Test(run_folder, two_runs_cannot_write_into_one_folder) {
    const pid_t first = start_program(
        ARGUMENTS("run", "fall.yaml", "--backend=reference", "--out=run", "--steps=1e15", "--set=gravity=[0,0,0]"),
        NULL);
    while (!exists("run/spheres.pvd"))
        usleep(1000);
    expect_exit(RUN("fall.yaml", "--out=run", "--force"), 2, "another run is writing into run");
    kill(first, SIGTERM);
    cr_expect_eq(finish_program(first).exit_code, 128 + SIGTERM);
}

static void limit_files_to(rlim_t bytes) {
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY}), 0);
}

#define LONG_RUN "fall.yaml", "--set=gravity=[0,0,-1e-3]", "--set=output={every: 0.1, frames: none}"

// With the first limit the checkpoint does not fit, and with the second a later row.
Test(run_folder, a_full_disk_is_reported_and_the_run_goes_on_once_there_is_room) {
    json_result(RUN(LONG_RUN, "--out=whole", "--steps=4000"));
    json_result(RUN(LONG_RUN, "--out=run", "--steps=10"));
    limit_files_to(10000);
    expect_exit(RUN("--resume=run", "--steps=4000"), 3, "cannot write run/checkpoint.h5");
    cr_expect(count_files("run/*") == 3 && stats_rows("run") == 11);
    limit_files_to(200000);
    expect_exit(RUN("--resume=run", "--steps=4000"), 3, "cannot write run/stats.csv");
    const char *rows = read_file("run/stats.csv");
    cr_expect(strlen(rows) > 199000 && rows[strlen(rows) - 1] == '\n');
    limit_files_to(RLIM_INFINITY);
    json_result(RUN("--resume=run"));
    expect_same_output("run", "whole");
}

Test(run_folder, a_folder_that_is_read_only_is_reported_and_left_alone) {
    json_result(RUN("fall.yaml", "--out=run"));
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); // so that modes bind root's programs too
    chmod("run", 0555);
    const outcome resumed = RUN("--resume=run", "--steps=20");
    const outcome within = RUN("fall.yaml", "--out=run/inner");
    const outcome elsewhere = RUN("--resume=run", "--steps=20", "--out=other");
    chmod("run", 0777);
    expect_exit(resumed, 3, "cannot write into the folder run");
    expect_exit(within, 3, "cannot make the folder run/inner");
    cr_expect(stats_rows("run") == 11 && exists("run/summary.json"));
    cr_expect(json_field(json_result(elsewhere), "steps") == 20 && stats_cell("other", 0, "step") == 11);
}

// The fast sphere is out of range after step 5.
Test(run_folder, a_run_that_diverges_leaves_its_last_good_checkpoint) {
    write_file("wild.yaml",
               "dt: 1\nsteps: 100\noutput: {every: 1, checkpoint_every: 2}\ncontact: {law: hooke, stiffness: 1}\n"
               "spheres: [{position: [0, 0, 0], radius: 0.5},\n"
               "          {position: [5, 0, 0], radius: 0.5, velocity: [1.1e11, 0, 0]}]\n");
    for (int k = 0; k < 4; k++) {
        expect_exit(RUN("wild.yaml", "--out=run", "--force", k & 1 ? "--set=solver=force" : "--set=solver=impulse",
                        k & 2 ? "--backend=opencl" : "--backend=reference"),
                    4, "step 5");
        cr_expect(stats_rows("run") == 5 && !exists("run/summary.json"));
        EXPECT_SHARE(load((scene_request){.source = "run/checkpoint.h5"}).spheres[1].position.x, 4.4e11, 1e-6);
    }
}
