// prill bench and run --profile. No test here depends on how long anything takes.
#include "bench/trial.h"
#include "support/program.h"
#include "support/worlds.h"

TestSuite(bench, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define BENCH(...) PRILL("bench", "--quick", "--device", "0", __VA_ARGS__)

static json_t *listed(const json_t *saved, const char *name) {
    return json_object_get(json_array_get(json_object_get(saved, "devices"), 0), name);
}

static const char *workload_of(const json_t *result) {
    return json_string_value(json_object_get(result, "workload"));
}

static void expect_verified(outcome run, const char *const *workloads, const double *sizes, size_t count) {
    const json_t *saved = json_result(run), *results = listed(saved, "results");
    const double copy = json_number_value(listed(saved, "copy_bytes_per_second"));
    cr_assert_eq(json_array_size(results), count, "%s", run.output);
    for (size_t r = 0; r < count; r++) {
        const json_t *result = json_array_get(results, r);
        const double rate = json_field(result, "per_second");
        cr_expect_str_eq(workload_of(result), workloads[r]);
        cr_expect_eq(json_field(result, "spheres"), sizes[r]);
        cr_expect(json_is_true(json_object_get(result, "verified")), "%s", run.output);
        cr_expect(rate > 0 && json_field(result, "reference_per_second") > 0);
        cr_expect(json_field(result, "slowest_per_second") <= rate && rate <= json_field(result, "fastest_per_second"));
        if (strcmp(workloads[r], "render") != 0)
            EXPECT_SHARE(json_field(result, "share_of_copy"), rate * json_field(result, "bytes_moved") / copy, 1e-9);
    }
}

Test(bench, the_workloads_are_verified_at_the_nearest_size) {
    const char *const workloads[] = {"pile", "bed", "meet", "meet-resident", "hash", "sort", "narrowphase"};
    expect_verified(BENCH("--spheres=15000", "--only=pile", "--only=BED", "--only=meet", "--only=meet-resident",
                          "--only=hash", "--only=sort", "--only=narrowphase", "--json"),
                    workloads, (double[]){16384, 16384, 15000, 15000, 16384, 16384, 16384}, COUNT_OF(workloads));
}

#ifdef PRILL_HAS_VIEWER
Test(bench, drawing_is_verified) {
    skip_unless_long_run();
    expect_verified(BENCH("--spheres=1000", "--only=render", "--json"), (const char *[]){"render"}, (double[]){8192},
                    1);
}
#endif

Test(bench, a_sweep_takes_powers_of_ten_then_its_end_and_is_plotted) {
    write_file("gas", "A file of this name must not replace the workload.\n");
    expect_verified(BENCH("--scaling", "--spheres=12000", "--only=gas", "--json", "--report=page.html"),
                    (const char *[]){"gas", "gas", "gas"}, (double[]){1000, 10000, 12000}, 3);
    expect_text(read_file("page.html"), "against size");
}

static void expect_caught(measurer *measure, uint64_t spheres, const char *fault, const char *check) {
    bench_result results[3] = {0};
    const trial asked = {.device = "0", .spheres = spheres, .samples = 1, .fault = fault};
    SUCCEEDS(measure(&asked, results, &last_error));
    cr_expect_not(results->verified, "%s went unnoticed", fault);
    expect_text(results->note, check);
}

Test(bench, slightly_wrong_physics_is_not_verified) {
    expect_caught(measure_gas, 1000, "materials.elastic.restitution=0.9999", "energy");
    expect_caught(measure_bed, TILE_SPHERES, "contact.stiffness=20200", "against the reference");
    if (is_long_run())
        expect_caught(measure_pile, TILE_SPHERES, "materials.grain.friction=0.45", "against the reference");
    expect_caught(measure_stages, TILE_SPHERES, "spheres[0].scale=1.0001", "brute force");
}

Test(bench, a_size_that_does_not_fit_is_refused_and_never_scored) {
    const outcome run = BENCH("--spheres=1e12", "--only=bed", "--json");
    cr_expect_eq(run.exit_code, 3);
    expect_text(run.messages, "bytes are needed");
    json_t *saved = json_loads(run.output, 0, NULL);
    cr_expect_eq(json_array_size(listed(saved, "results")), 0);
    cr_expect_str_eq(workload_of(json_array_get(listed(saved, "skipped"), 0)), "bed");
    json_decref(saved);
}

static void expect_bad_usage(outcome run, const char *message) {
    cr_expect_eq(run.exit_code, 2, "expected: %s", message);
    cr_expect_str_empty(run.output);
    expect_text(run.messages, message);
}

Test(bench, bad_usage_is_refused_before_anything_runs) {
    expect_bad_usage(PRILL("bench", "--only", "gass"), "choose among gas, pile, bed");
    expect_bad_usage(PRILL("bench", "--spheres", "999"), "1000 or more");
    expect_bad_usage(PRILL("bench", "--device", "no such device"), "prill devices");
    expect_bad_usage(PRILL("bench", "--json", "--markdown"), "not both");
    expect_bad_usage(PRILL("bench", "--compare", "a.json", "--quick"), "runs nothing");
    expect_bad_usage(PRILL("bench", "--compare", "absent.json"), "absent.json");
    expect_bad_usage(PRILL("bench", "--compare", write_file("cut.json", "{\n\"devices\": [\n{,")), "cut.json:3:");
    expect_bad_usage(PRILL("bench", "--compare", write_file("run.json", "{\"spheres\": 2}")), "no devices");
}

static const char *save(const char *path, const char *start, const char *name, const char *gas, const char *bed) {
    return write_file(path, formatted("%s{\"devices\": [{\"name\": \"%s\", \"copy_bytes_per_second\": 1e10,\r\n"
                                      "\"results\": [{\"workload\": \"gas\", \"spheres\": 1000, %s},\r\n"
                                      "{\"workload\": \"bed\", \"spheres\": 8192, %s}]}]}\r\n",
                                      start, name, gas, bed));
}

#define SCORE(version, rate, verified) "\"version\": " #version ", \"per_second\": " #rate ", \"verified\": " #verified

Test(bench, a_comparison_takes_only_verified_results_of_one_version) {
    const outcome run =
        PRILL("bench", "--markdown", "--compare", save("a.json", "", "a", SCORE(1, 2e6, true), SCORE(1, 3e7, true)),
              save("b.json", "\xef\xbb\xbf", "b", SCORE(1, 5e6, true), SCORE(2, 6e7, true)),
              save("c.json", "", "c", SCORE(1, 7e6, false), SCORE(1, 1.5e7, true)));
    cr_assert_eq(run.exit_code, 0, "%s", run.messages);
    expect_text(run.output, "| gas, version 1 | 1000 | 2.00 | 1000 | 5.00 | 2.50x | - | - | - |\n");
    expect_text(run.output, "| bed, version 1 | 8192 | 30.0 | - | - | - | 8192 | 15.0 | 0.500x |\n");
    expect_text(run.output, "| bed, version 2 | - | - | 8192 | 60.0 | - | - | - | - |\n");
}

Test(bench, a_name_stays_text_in_the_page_and_in_markdown) {
    save("a.json", "", "<b>R&D|1", SCORE(1, 2e6, true), SCORE(1, 7.77e7, false));
    expect_text(PRILL("bench", "--markdown", "--report", "page.html", "--compare", "a.json").output,
                "\\<b\\>R\\&D\\|1");
    const char *page = read_file("page.html");
    expect_text(page, "&#60;b&#62;R&#38;D|1");
    expect_text(page, "<rect");
    cr_expect(!strstr(page, "<b>") && !strstr(page, "77.7") && !strstr(page, "nan") && !strstr(page, "http"));
}

Test(bench, a_run_reports_its_profile) {
    const json_t *result =
        json_result(PRILL("run", "gas", "--set=spheres[0].count=5000", "--steps=4", "--profile", "--json"));
    const json_t *timed = json_object_get(result, "profile"), *kernels = json_object_get(timed, "kernels");
    double launches = 0;
    for (size_t k = 0; k < json_array_size(kernels); k++)
        if (json_field(json_array_get(kernels, k), "work_items") > 0)
            launches += json_field(json_array_get(kernels, k), "launches");
    cr_expect(launches > 0 && launches == 4 * json_field(timed, "launches_per_step"));
    expect_bad_usage(PRILL("run", "gas", "--set=spheres[0].count=10", "--profile", "--backend=reference"), "has none");
}
