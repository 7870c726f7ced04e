// prill validate, and how it judges what it measures.
#include "support/folders.h"
#include "validate/report.h"
#include "validate/validate.h"

TestSuite(validate_command, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define VALIDATE(...) PRILL("validate", "--backend", "reference", __VA_ARGS__)

Test(validate_command, only_picks_cases_by_any_part_of_their_names_in_any_letter_case) {
    const json_t *result = json_result(VALIDATE("--json", "--only", "OF THE LIGHTER", "--only", "cradle"));
    cr_expect_str_eq(json_string_value(json_object_get(result, "backend")), "reference");
    const json_t *cases = json_object_get(result, "cases"), *first = json_array_get(cases, 0);
    cr_assert_eq(json_array_size(cases), 3);
    cr_expect_str_eq(json_string_value(json_object_get(first, "name")), "impact, head-on: velocity of the lighter");
    cr_expect_eq(json_field(first, "expected"), -2.5);
    cr_expect_float_eq(json_field(first, "tolerance"), 2.5e-5, 1e-15);
    cr_expect_float_eq(json_field(first, "measured"), -2.5, 2.5e-5);
    cr_expect(json_is_true(json_object_get(first, "passed")));
}

Test(validate_command, a_report_has_the_plots_of_the_cases_that_ran) {
    const outcome run = VALIDATE("--only", "impact, sliding", "--only", "48 GPa", "--report", "a.html");
    cr_expect_eq(run.exit_code, 0);
    expect_text(run.output, "18 of 18 cases passed");
    const char *page = read_file("a.html");
    expect_text(page, ">Rebound angle<");
    expect_text(page, ">Force against overlap, Hertz<");
    expect_text(page, "<td>Hertz, 48 GPa pair: greatest force</td>");
    cr_expect_null(strstr(page, "Equation of state"));
}

Test(validate_command, mistakes_are_refused_before_anything_runs) {
    expect_exit(VALIDATE("--only", "gas", "--only", "hetrz"), 2, "no case has \"hetrz\" in its name");
    expect_exit(VALIDATE("--report", "missing/a.html"), 2, "missing/a.html");
    expect_exit(PRILL("validate", "--device", "no such device"), 2, "no OpenCL device has");
}

Test(validate_command, no_name_is_cut_short_or_used_twice) {
    findings all = {0};
    for (size_t index = 0; experiment_at(index); index++) {
        const experiment *each = experiment_at(index);
        for (const char *const *quantity = each->quantities; *quantity; quantity++) {
            const finding named = {.name = case_name(each->title, *quantity)};
            cr_expect_str_eq(named.name.text, formatted("%s: %s", each->title, *quantity));
            cr_expect_null(find_case(&all, each->title, *quantity), "%s", named.name.text);
            cr_assert_eq(ARRAY_PUSH(all.cases, named, NULL), PRILL_OK);
        }
    }
    findings_release(&all);
}

static void misread(laboratory *lab) {
    const double readings[] = {1, 1.05, 1.3, 0.8, 1};
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        lab_expect_share(lab, "wrong", readings[i], 1, 0.1);
        lab_expect(lab, "right", readings[i], 1, 0.5);
        lab_expect(lab, "undefined", i == 1 ? NAN : 1, 1, 0.5);
        lab_expect(lab, "inexact", readings[i], 1, 0);
    }
}

static void blow_up(laboratory *lab) {
    lab_expect(lab, "early", 1, 1, 0);
    lab->def.dt = 1;
    lab_open_soft(lab, PRILL_LAW_HOOKE, springy(1e9, surface_with(1, 0, 0)));
    lab_add_floor(lab);
    lab_add(lab, SPHERE(.radius = 1, .position.z = 0.5));
    lab_run(lab, 10);
}

Test(validate_command, a_case_fails_by_its_worst_reading_by_having_none_or_by_diverging) {
    const experiment faulty[] = {{"a", misread, {"right", "wrong", "undefined", "inexact", "forgotten"}, 0},
                                 {"b", blow_up, {"early"}, 0}};
    findings found = {.device = "<b>"};
    for (size_t i = 0; i < COUNT_OF(faulty); i++)
        cr_assert_eq(
            perform_experiment(&(validation_plan){.backend = PRILL_BACKEND_REFERENCE}, &faulty[i], &found, NULL),
            PRILL_OK);
    cr_expect(has_passed(find_case(&found, "a", "right")));
    cr_expect_eq(find_case(&found, "a", "wrong")->worst.measured, 1.3);
    FILE *page = fopen("a.html", "w");
    cr_assert_eq(write_report(page, &found, NULL), PRILL_OK);
    fclose(page);
    expect_text(read_file("a.html"), "5 of 6 cases FAILED on &#60;b&#62;");
    expect_text(read_file("a.html"), "the position or speed of sphere 1");
    findings_release(&found);
}
