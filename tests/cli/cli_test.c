#include "base/memory.h"
#include "support/program.h"

#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN(...) PRILL("run", "--backend", "reference", __VA_ARGS__)

// Masses 1 and 3 meet head-on at speeds 2 and -1 at time 0.5, and leave at -2.5 and 0.5.
static void write_impact_scene(void) {
    enter_scratch_folder();
    write_file("impact.yaml", "dt: 0.1\ntime: 1\nmaterials: {hard: {restitution: 1}}\nspheres:\n"
                              "  - {position: [0, 0, 0], radius: 0.5, mass: 1, velocity: [2, 0, 0]}\n"
                              "  - {position: [2.5, 0, 0], radius: 0.5, mass: 3, velocity: [-1, 0, 0]}\n");
}

TestSuite(cli, .init = write_impact_scene, .fini = leave_scratch_folder);

static void expect_failure(outcome run, int exit_code, const char *message) {
    cr_expect_eq(run.exit_code, exit_code, "exit code %d: %s", run.exit_code, run.messages);
    cr_expect_str_empty(run.output);
    expect_text(run.messages, message);
}

static const char *text_field(const json_t *result, const char *name) {
    cr_assert(json_is_string(json_object_get(result, name)), "%s is not text", name);
    return json_string_value(json_object_get(result, name));
}

Test(cli, run_reports_every_field_of_a_known_impact) {
    const outcome run = RUN("impact.yaml", "--json");
    const json_t *result = json_result(run);
    cr_expect_str_empty(run.messages);
    const struct {
        const char *name;
        double value;
    } fields[] = {{"spheres", 2},  {"removed", 0},     {"steps", 10},           {"time", 1},
                  {"dt", 0.1},     {"collisions", 1},  {"kinetic_energy", 3.5}, {"rotational_energy", 0},
                  {"contacts", 0}, {"max_overlap", 0}, {"mean_overlap", 0}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        cr_expect_float_eq(json_field(result, fields[i].name), fields[i].value, 1e-12, "%s", fields[i].name);
    cr_expect_float_eq(json_field(result, "sphere_steps_per_second") * json_field(result, "seconds"), 20, 1e-6);
    cr_expect_float_eq(json_number_value(json_array_get(json_object_get(result, "momentum"), 0)), -1, 1e-12);
    cr_expect_geq(json_field(result, "device_bytes"), 0);
    cr_expect(json_is_null(json_object_get(result, "pressure")));
    cr_expect_str_eq(text_field(result, "backend"), "reference");
    cr_expect_str_not_empty(text_field(result, "device"));
    cr_expect_eq(strspn(text_field(result, "state_hash"), "0123456789abcdef"), 16);
    expect_text(RUN("impact.yaml").output, text_field(result, "state_hash"));
}

Test(cli, a_floor_with_an_awkward_name_carries_a_balls_weight) {
    write_file("rest.yaml", "dt: 0.01\nsteps: 300\ngravity: [0, 0, -10]\n"
                            "walls: [{name: '\"%s\" <é>\\', plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
                            "spheres: [{position: [0, 0, 1], radius: 1, mass: 2}]\n");
    const json_t *forces = json_object_get(json_result(RUN("rest.yaml", "--json")), "wall_forces");
    cr_expect_float_eq(json_number_value(json_array_get(json_object_get(forces, "\"%s\" <é>\\"), 2)), -20, 0.2);
}

Test(cli, a_run_ends_at_the_first_step_at_or_past_its_time) {
    const char *const cases[][3] = {{"--time", "0.3", "3"},    {"--time", "0.31", "4"},   {"--time", "0", "0"},
                                    {"--steps", "1e2", "100"}, {"--set", "steps=7", "7"}, {"--set", "dt=0.03", "34"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(json_field(json_result(RUN("impact.yaml", "--json", cases[i][0], cases[i][1])), "steps"),
                     strtod(cases[i][2], NULL), "%s %s", cases[i][0], cases[i][1]);
    // 0.07 / 0.01 is a little over 7 in binary.
    cr_expect_eq(json_field(json_result(RUN("impact.yaml", "--json", "--time=0.07", "--set=dt=0.01")), "steps"), 7);
}

Test(cli, the_final_state_starts_another_run) {
    cr_assert_eq(RUN("impact.yaml", "--set", "dt=0.125", "--final", "end.csv").exit_code, 0);
    cr_expect_str_eq(read_file("end.csv"), "id,x,y,z,radius,vx,vy,vz,wx,wy,wz,mass,material\n"
                                           "1,-0.25,0,0,0.5,-2.5,0,0,0,0,0,1,hard\n"
                                           "2,2.25,0,0,0.5,0.5,0,0,0,0,0,3,hard\n");
    cr_expect_eq(json_field(json_result(RUN("end.csv", "--steps", "1", "--json")), "kinetic_energy"), 3.5);
}

Test(cli, an_unwritable_final_file_is_refused_before_an_endless_run) {
    expect_failure(RUN("impact.yaml", "--steps", "1e15", "--final", "absent/end.csv"), 2,
                   "cannot write absent/end.csv");
    expect_failure(RUN("impact.yaml", "--steps", "1e15", "--final", "."), 2, "cannot write .");
    expect_failure(RUN("impact.yaml", "--steps", "1e15", "--final", "-"), 2, "name a file");
    expect_failure(RUN("impact.yaml", "--steps", "1e15", "--final", "end.xyzd"), 2, "only read");
}

Test(cli, a_failure_leaves_the_older_final_file_and_no_draft) {
    write_file("end.csv", "precious");
    expect_failure(RUN("impact.yaml", "--set", "dt=0", "--final", "end.csv"), 2, "dt must be");
    signal(SIGXFSZ, SIG_IGN);
    const struct rlimit small_disk = {1000, RLIM_INFINITY};
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &small_disk), 0);
    expect_failure(RUN("gas", "--set", "spheres[0].count=100", "--steps", "1", "--final", "end.csv"), 3,
                   "cannot write end.csv");
    cr_expect_str_eq(read_file("end.csv"), "precious");
    glob_t drafts;
    cr_expect_eq(glob("end.csv?*", 0, NULL, &drafts), GLOB_NOMATCH);
}

Test(cli, a_final_file_is_written_through_a_link) {
    cr_assert_eq(symlink(write_file("real.csv", "old"), "link.csv"), 0);
    cr_assert_eq(RUN("impact.yaml", "--final", "link.csv").exit_code, 0);
    expect_text(read_file("real.csv"), "id,x,y,z");
}

Test(cli, check_describes_a_file_and_lists_its_warnings) {
    write_file("caf\xE9.txt", "0 0 0 1\n1 0 0 0.5\n9 0 0 2\n");
    const outcome run = PRILL("check", "caf\xE9.txt", "--json");
    const json_t *result = json_result(run);
    cr_expect(json_field(result, "spheres") == 3 && json_field(result, "overlapping_pairs") == 1);
    cr_expect(json_field(result, "min_radius") == 0.5 && json_field(result, "max_radius") == 2);
    cr_expect(json_field(result, "triangles") == 0 && json_field(result, "device_bytes") > 0);
    cr_expect(json_is_null(json_object_get(result, "dt")));
    expect_text(json_string_value(json_array_get(json_object_get(result, "warnings"), 0)), "x y z radius");
    expect_text(run.messages, "x y z radius");
    expect_failure(RUN("caf\xE9.txt", "--steps", "1"), 2, "dt");
}

Test(cli, check_takes_the_frame_that_is_asked_for) {
    write_file("two.xyz", "1\nx y z radius\n0 0 0 3\n1\nx y z radius\n0 0 0 5\n");
    cr_expect_eq(json_field(json_result(PRILL("check", "two.xyz", "--frame", "0", "--json")), "max_radius"), 3);
}

Test(cli, a_fill_that_does_not_fit_says_how_many_did) {
    write_file("full.yaml", "spheres: [{fill: {min: [0, 0, 0], max: [1, 1, 1]}, count: 77, radius: 0.5}]");
    const outcome run = PRILL("check", "full.yaml", "--json");
    cr_expect_eq(json_field(json_result(run), "spheres"), 1);
    expect_text(run.messages, "77");
}

Test(cli, bad_usage_and_bad_input_exit_with_2_and_say_why) {
    expect_failure(PRILL("rnu"), 2, "did you mean \"run\"?");
    expect_failure(PRILL("check"), 2, "check needs SCENE|FILE");
    expect_failure(PRILL("devices", "extra"), 2, "unexpected argument");
    expect_failure(PRILL("run", "--stesp", "1"), 2, "did you mean --steps?");
    expect_failure(RUN("impact.yaml", "--step", "1"), 2, "unknown option --step; did you mean --steps?");
    expect_failure(RUN("impact.yaml", "--ti=1"), 2, "unknown option --ti; did you mean --time?");
    expect_failure(RUN("impact.yaml", "--js"), 2, "unknown option --js; did you mean --json?");
    expect_failure(PRILL("run", "--steps"), 2, "--steps needs a value");
    expect_failure(PRILL("run", "--steps", "-1"), 2, "--steps must be a whole number");
    expect_failure(PRILL("run", "--time", "nan"), 2, "--time must be a number");
    expect_failure(PRILL("run", "--lanes", "3"), 2, "1, 8 or 16");
    expect_failure(PRILL("run", "--backend", "cuda"), 2, "opencl or reference");
    expect_failure(PRILL("run", "impact.yaml", "--device", "no such device"), 2, "no such device");
    expect_failure(RUN("impact.yaml", "--steps", "1", "--time", "1"), 2, "not both");
    expect_failure(RUN("absent.yaml", "--json"), 2, "cannot read absent.yaml");
    expect_failure(RUN(write_file("bad.yaml", "spheres: []\ntiem: 1\n"), "--json"), 2, "bad.yaml:2: unknown key");
    expect_failure(RUN(write_file("endless.yaml", "spheres: []\n")), 2, "the run has no end");
}

Test(cli, help_and_version_go_to_standard_output) {
    expect_text(PRILL("--help").output, "devices");
    expect_text(PRILL("run", "--help").output, "--set PATH=VALUE");
    expect_text(PRILL("--version").output, "prill 0.");
}

Test(cli, devices_marks_one_default_and_run_uses_it) {
    const json_t *devices = json_object_get(json_result(PRILL("devices", "--json")), "devices");
    const json_t *result = json_result(PRILL("run", "impact.yaml", "--json"));
    size_t defaults = 0;
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (json_is_true(json_object_get(json_array_get(devices, i), "default"))) {
            cr_expect_str_eq(text_field(json_array_get(devices, i), "name"), text_field(result, "device"));
            defaults++;
        }
    cr_expect_eq(defaults, 1);
    cr_expect_str_eq(text_field(result, "backend"), "opencl");
    cr_expect_float_eq(json_field(result, "kinetic_energy"), 3.5, 1e-4);
    expect_text(PRILL("devices").output, "(default)");
}

Test(cli, without_an_opencl_platform_the_reference_runs_and_says_what_to_install) {
    mkdir("vendors", 0777);
    setenv("OCL_ICD_VENDORS", "vendors", 1);
    unsetenv("OCL_ICD_FILENAMES");
    const outcome run = PRILL("run", "impact.yaml", "--json");
    cr_expect_str_eq(text_field(json_result(run), "backend"), "reference");
    expect_text(run.messages, "pocl-opencl-icd");
    expect_failure(PRILL("run", "impact.yaml", "--backend", "opencl"), 3, "pocl-opencl-icd");
    expect_text(PRILL("devices").messages, "pocl-opencl-icd");
}

Test(cli, a_decimal_comma_locale_gives_the_same_files_and_results) {
    const json_t *plain = json_result(RUN("impact.yaml", "--json", "--time", "0.75", "--final", "plain.csv"));
    use_comma_locale();
    setenv("LC_ALL", COMMA_LOCALE, 1);
    const json_t *comma = json_result(RUN("impact.yaml", "--json", "--time", "0.75", "--final", "comma.csv"));
    cr_expect_str_eq(text_field(comma, "state_hash"), text_field(plain, "state_hash"));
    cr_expect_str_eq(read_file("comma.csv"), read_file("plain.csv"));
}

// Reads the terminal until `part` has been written to it.
static void await_text(int terminal, const char *part) {
    const char *seen = "";
    while (!strstr(seen, part)) {
        char bytes[4096];
        const ssize_t count = read(terminal, bytes, sizeof bytes);
        cr_assert_gt(count, 0, "expected \"%s\" in: %s", part, seen);
        seen = formatted("%s%.*s", seen, (int)count, bytes);
    }
}

Test(cli, a_terminal_shows_progress_and_a_signal_ends_the_run_with_its_code) {
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        cr_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
        const pid_t process = start_program(ARGUMENTS("run", "impact.yaml", "--backend", "reference", "--steps", "1e9",
                                                      "--json", "--final", write_file("end.csv", "precious")),
                                            ptsname(terminal));
        await_text(terminal, " steps/s ");
        kill(process, signals[i]);
        await_text(terminal, "; nothing is saved, because only a run with --out");
        expect_failure(finish_program(process), 128 + signals[i], "");
        cr_expect_str_eq(read_file("end.csv"), "precious");
        close(terminal);
    }
}

Test(cli, check_reports_a_rule_that_does_not_compile) {
    write_file("slip.cl", "float3 rule(const prill_pair pair, const float time) {\n    return pair.nromal;\n}\n");
    write_file("scene.yaml", "spheres: []\nrules: [{source: slip.cl}]\n");
    const outcome refused = PRILL("check", "scene.yaml");
    cr_expect_eq(refused.exit_code, 2);
    expect_text(refused.messages, "slip.cl:2:");
    const outcome unchecked = PRILL("check", "scene.yaml", "--backend", "reference");
    cr_expect_eq(unchecked.exit_code, 0);
    expect_text(unchecked.messages, "were not compiled");
}

Test(cli, a_name_that_is_nearly_a_scene_gets_advice) {
    expect_failure(RUN("impact"), 2, "did you mean \"impact.yaml\"?");
    expect_failure(RUN("hopper"), 2, "`prill init hopper` writes that example");
    cr_assert_eq(RUN("impact.yaml", "--out", "results").exit_code, 0);
    expect_failure(RUN("results"), 2, "results is a run's folder");
    expect_failure(RUN(write_file("hopper", "spheres: 3")), 2, "hopper:1: spheres must be");
}
