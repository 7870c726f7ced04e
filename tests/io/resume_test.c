// Runs that are stopped, killed or moved, and go on. What is expected is always what the unbroken run gives.
#include "base/clock.h"
#include "support/folders.h"
#include "support/loaded.h"
#include "support/worlds.h"
#include "world/world.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(resume, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static const char SCENE[] = EVENTFUL "/scene.yaml";

// Rule files do not run on the reference.
#define ON_REFERENCE "run", SCENE, "--json", "--backend=reference", "--set=rules=[]"
#define RESUME_ON_REFERENCE(path) "run", "--resume", (path), "--json", "--backend=reference"

static void expect_exact_restart(const char *engine, const char *solver, const char *rules) {
    const outcome whole = PRILL("run", SCENE, "--json", engine, solver, rules, "--out=whole");
    json_t *expected = json_result(whole);
    cr_assert(json_field(expected, "removed") > 1 && stats_cell("whole", 10, "emitted") > 30);
    cr_assert(stats_cell("whole", 10, "contacts") > 10 && stats_cell("whole", 10, "paddle_tz") != 0);
    cr_expect_str_eq(hash_of(PRILL("run", SCENE, "--json", engine, solver, rules)), hash_of(whole));

    json_result(PRILL("run", SCENE, "--json", engine, solver, rules, "--out=parts", "--steps=437"));
    cr_expect_eq(stats_cell("parts", 5, "step"), 437);
    const outcome rest = PRILL("run", "--resume=parts/checkpoint.h5", "--json", engine, "--steps=1000");
    cr_expect_str_eq(hash_of(rest), hash_of(whole));
    cr_expect_str_empty(rest.messages);
    expect_same_figures(json_result(rest), expected);
    expect_same_output("parts", "whole");
}

Test(resume, rigid_spheres_go_on_bit_for_bit_on_the_reference) {
    expect_exact_restart("--backend=reference", "--set=solver=impulse", "--set=rules=[]");
}

Test(resume, soft_spheres_go_on_bit_for_bit_on_the_reference) {
    expect_exact_restart("--backend=reference", "--set=solver=force", "--set=rules=[]");
}

Test(resume, rigid_spheres_go_on_bit_for_bit_on_opencl) {
    expect_exact_restart("--backend=opencl", "--set=solver=impulse", "--set=rules[0].symmetric=true");
}

Test(resume, soft_spheres_go_on_bit_for_bit_on_opencl) {
    expect_exact_restart("--backend=opencl", "--set=solver=force", "--set=rules[0].symmetric=true");
}

// As spheres settle they add ever less to their sums of the virial, which are then rounded. Some of them leave.
Test(resume, the_pressure_goes_on_bit_for_bit) {
    write_file("pile.yaml",
               "dt: 0.01\ngravity: [0, 0, -3]\ncontact: {law: hooke, stiffness: 1000}\n"
               "domain: {min: [0, 0, 0], max: [5, 5, 9], boundary: [periodic, [wall, open], wall]}\n"
               "materials: {a: {density: 2, restitution: 0.1, rolling_friction: 0.3}}\n"
               "spheres: [{fill: {min: [0, 0, 0], max: [5, 5, 5]}, count: 40, radius: 0.5, random_speed: 1}]\n");
    const char *const solvers[] = {"--set=solver=impulse", "--set=solver=force"};
    for (size_t k = 0; k < COUNT_OF(solvers); k++) {
        json_t *whole = json_result(PRILL("run", "pile.yaml", "--json", solvers[k], "--steps=1500"));
        cr_assert(json_field(whole, "pressure") > 0 && json_field(whole, "removed") > 1);
        json_result(PRILL("run", "pile.yaml", "--json", solvers[k], "--out=parts", "--force", "--steps=437"));
        expect_same_figures(json_result(PRILL("run", "--resume=parts", "--json", "--steps=1500")), whole);
    }
}

// At step 0 there is no sphere, so nothing has fixed the device's units yet.
Test(resume, a_flat_world_that_starts_empty_goes_on_bit_for_bit) {
    write_file("flat.yaml",
               "dimensions: 2\ndt: 1e-4\ngravity: [0, -9.81]\noutput: {every: 0.01, frames: xyz}\n"
               "domain: {min: [0, 0], max: [0.01, 0.01]}\n"
               "spheres: [{emit: {min: [0, 0.005], max: [0.01, 0.01]}, rate: 400, radius: [3e-4, 6e-4]}]\n");
    const outcome whole = PRILL("run", "flat.yaml", "--json", "--out=whole", "--steps=1000");
    cr_assert_gt(json_field(json_result(whole), "spheres"), 30);
    json_result(PRILL("run", "flat.yaml", "--json", "--out=parts", "--steps=0"));
    json_result(PRILL("run", "--resume=parts", "--json", "--steps=437"));
    cr_expect_str_eq(hash_of(PRILL("run", "--resume=parts", "--json", "--steps=1000")), hash_of(whole));
    expect_same_output("parts", "whole");
}

static void expect_near_state(const char *path, const char *expected_path, double tolerance) {
    const loaded wanted = load((scene_request){.source = expected_path});
    const size_t count = wanted.count;
    prill_sphere *expected = memcpy(malloc(count * sizeof *expected), wanted.spheres, count * sizeof *expected);
    const loaded found = load((scene_request){.source = path});
    cr_assert_eq(found.count, count);
    for (size_t i = 0; i < count; i++)
        EXPECT_BELOW(length3(subtract3(found.spheres[i].position, expected[i].position)), tolerance);
    free(expected);
}

// Twenty steps are too few for rounding to grow, and enough for lost springs to show.
Test(resume, a_run_goes_on_on_the_other_back_end) {
    const char *const backends[] = {"--backend=reference", "--backend=opencl"};
    for (int first = 0; first < 2; first++) {
        json_result(PRILL(ON_REFERENCE, backends[first], "--set=solver=force", "--out=a", "--force", "--steps=437"));
        json_result(PRILL("run", "--resume=a", "--json", backends[!first], "--out=b", "--force", "--steps=457"));
        json_result(PRILL("run", "--resume=a", "--json", backends[first], "--steps=457"));
        expect_near_state("b/checkpoint.h5", "a/checkpoint.h5", 2e-5);
    }
}

static void await_file(const char *path) {
    while (!exists(path))
        usleep(1000);
}

Test(resume, a_signal_writes_a_checkpoint_that_knows_the_end) {
    const int signals[] = {SIGINT, SIGTERM};
    const char *expected =
        hash_of(PRILL(ON_REFERENCE, "--set=output.checkpoint_every=99", "--out=whole", "--steps=1500"));
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const char *folder = formatted("stopped%zu", i);
        const pid_t process = start_program(
            ARGUMENTS(ON_REFERENCE, "--set=output.checkpoint_every=99", "--out", folder, "--steps=1500"), NULL);
        await_file(formatted("%s/frames/spheres_000000000.csv", folder));
        kill(process, signals[i]);
        const outcome stopped = finish_program(process);
        const model *saved =
            &load((scene_request){.source = formatted("%s/checkpoint.h5", folder)}).contents.world->model;
        expect_exit(stopped, 128 + signals[i],
                    formatted("interrupted at step %d of 1500; go on with", (int)saved->steps));
        cr_expect_not(exists(formatted("%s/summary.json", folder)));
        cr_expect_str_eq(hash_of(PRILL(RESUME_ON_REFERENCE(folder))), expected);
        expect_same_output(folder, "whole");
    }
}

// It writes so often that most moments fall within a frame, a row or a checkpoint.
#define BUSY_RUN ON_REFERENCE, "--steps=150", "--set=output={every: 0.012, checkpoint_every: 0.02, contacts: true}"

Test(resume, killing_at_any_moment_loses_and_doubles_nothing) {
    const double began = clock_seconds();
    const char *expected = hash_of(PRILL(BUSY_RUN, "--out=whole"));
    const double seconds = clock_seconds() - began;
    unsigned short seed[3] = {6};
    for (int kills = is_long_run() ? 100 : 4; kills > 0; kills -= 2) {
        const char *folder = formatted("killed%d", kills), *checkpoint = formatted("%s/checkpoint.h5", folder);
        const char *const *start = ARGUMENTS(BUSY_RUN, "--out", folder), *const *again =
                                                                             ARGUMENTS(RESUME_ON_REFERENCE(checkpoint));
        for (int twice = 0; twice < 2; twice++) {
            const pid_t process = start_program(exists(checkpoint) ? again : start, NULL);
            usleep((useconds_t)(1e6 * uniform(seed, 0, 0.5 * seconds)));
            kill(process, SIGKILL);
            cr_assert_eq(waitpid(process, NULL, 0), process);
        }
        cr_expect_str_eq(hash_of(finish_program(start_program(exists(checkpoint) ? again : start, NULL))), expected);
        expect_same_output(folder, "whole");
    }
}

Test(resume, an_older_copy_of_the_checkpoint_takes_the_folder_back) {
    json_result(PRILL(ON_REFERENCE, "--out=whole", "--steps=300"));
    json_result(PRILL(ON_REFERENCE, "--out=run", "--steps=150"));
    cr_assert_eq(link("run/checkpoint.h5", "early.h5"), 0);
    json_result(PRILL(RESUME_ON_REFERENCE("run"), "--steps=500"));
    expect_exit(PRILL(RESUME_ON_REFERENCE("run"), "--steps=300"), 2, "already at step 500");
    expect_exit(PRILL(RESUME_ON_REFERENCE("early.h5"), "--steps=300"), 0, "nothing is written");
    expect_exit(PRILL(RESUME_ON_REFERENCE("early.h5"), "--steps=300", "--out=whole"), 2, "another run's");
    json_result(PRILL(RESUME_ON_REFERENCE("early.h5"), "--steps=300", "--out=run"));
    expect_same_output("run", "whole");
    expect_exit(PRILL(RESUME_ON_REFERENCE("run")), 0, "has reached its end");
    expect_same_output("run", "whole");
}

Test(resume, rows_are_not_added_to_a_table_that_has_been_changed) {
    json_result(PRILL(ON_REFERENCE, "--out=run", "--steps=150"));
    write_file("run/stats.csv", "step;time\r\n");
    expect_exit(PRILL(RESUME_ON_REFERENCE("run"), "--steps=300"), 2, "run/stats.csv has changed");
    cr_expect_str_eq(read_file("run/stats.csv"), "step;time\r\n");
    remove("run/stats.csv");
    expect_exit(PRILL(RESUME_ON_REFERENCE("run"), "--steps=300"), 0, "begins anew");
    cr_expect(stats_rows("run") == 2 && stats_cell("run", 0, "step") == 200);
    cr_expect_eq(count_files("run/frames/spheres_*"), 4);
}

Test(resume, only_output_and_view_can_be_set) {
    json_result(PRILL(ON_REFERENCE, "--out=run", "--steps=100"));
    expect_exit(PRILL(RESUME_ON_REFERENCE("run"), "--set=gravity=[0,0,0]"), 2, "start a new scene from it");
    expect_exit(PRILL(RESUME_ON_REFERENCE("run"), SCENE), 2, "name no scene");
    expect_exit(PRILL(RESUME_ON_REFERENCE(SCENE)), 2, "is not a checkpoint");
    json_result(PRILL(RESUME_ON_REFERENCE("run"), "--set=output.every=0.04", "--steps=130"));
    cr_expect(stats_rows("run") == 5 && stats_cell("run", 2, "step") == 110);
}
