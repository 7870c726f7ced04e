// The cases of `prill validate` on both back ends, and the command itself. PRILL_MEET_PAIRS sets how many pairs each
// family of meetings has.
#include "support/program.h"
#include "validate/validate.h"

#include <criterion/parameterized.h>
#include <stdlib.h>

static void expect_cases_to_pass(validation_plan plan, size_t index) {
    findings found = {0};
    prill_error error;
    cr_assert_eq(perform_experiment(&plan, experiment_at(index), &found, &error), PRILL_OK, "%s", error.message);
    cr_expect_gt(found.cases.count, 0);
    for (const finding *each = found.cases.items; each < found.cases.items + found.cases.count; each++)
        cr_expect(has_passed(each), "%s is %.9g, not %.9g within %g. %s", each->name.text, each->worst.measured,
                  each->worst.expected, each->worst.tolerance, each->note);
    findings_release(&found);
}

static struct criterion_test_params indices_of(bool meetings) {
    static size_t kinds[2][256];
    size_t count = 0;
    for (size_t index = 0; experiment_at(index); index++) {
        if (count == COUNT_OF(*kinds))
            abort();
        if (is_about_meetings(experiment_at(index)) == meetings)
            kinds[meetings][count++] = index;
    }
    return cr_make_param_array(size_t, kinds[meetings], count);
}

ParameterizedTestParameters(validation, meetings_at_every_width) {
    return indices_of(true);
}

ParameterizedTest(size_t *index, validation, meetings_at_every_width) {
    const char *asked = getenv("PRILL_MEET_PAIRS");
    expect_cases_to_pass(
        (validation_plan){.asks_every_width = true, .family_pairs = asked ? strtoul(asked, NULL, 10) : 0}, *index);
}

ParameterizedTestParameters(validation, physics_on_the_reference) {
    return indices_of(false);
}

ParameterizedTest(size_t *index, validation, physics_on_the_reference) {
    if (strstr(experiment_at(*index)->title, "100 diameters deep"))
        skip_unless_long_run();
    expect_cases_to_pass((validation_plan){.backend = PRILL_BACKEND_REFERENCE}, *index);
}

ParameterizedTestParameters(validation, physics_on_opencl) {
    return indices_of(false);
}

ParameterizedTest(size_t *index, validation, physics_on_opencl) {
    expect_cases_to_pass((validation_plan){.backend = PRILL_BACKEND_OPENCL}, *index);
}
