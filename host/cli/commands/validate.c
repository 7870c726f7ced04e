// prill validate
#include "validate/validate.h"
#include "base/error.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/progress.h"
#include "io/text/output.h"
#include "validate/report.h"

#include <unistd.h>

static void announce(const char *title) {
    progress_erase();
    fprintf(stderr, "prill: checking %s", title);
}

static json_t *case_as_json(const finding *kept) {
    json_t *made = json_pack("{s:s}", "name", kept->name.text);
    made = json_with_number(made, "measured", kept->worst.measured);
    made = json_with_number(made, "expected", kept->worst.expected);
    made = json_with_number(made, "tolerance", kept->worst.tolerance);
    made = json_with_field(made, "passed", json_boolean(has_passed(kept)));
    return *kept->note ? json_with_field(made, "note", json_from_text(kept->note)) : made;
}

static json_t *findings_as_json(const findings *found) {
    json_t *cases = json_array();
    for (size_t i = 0; i < found->cases.count; i++)
        cases = json_with_item(cases, case_as_json(&found->cases.items[i]));
    json_t *made = json_pack("{s:s}", "backend", found->backend == PRILL_BACKEND_REFERENCE ? "reference" : "opencl");
    return json_with_field(json_with_field(made, "device", json_from_text(found->device)), "cases", cases);
}

static prill_status save_report(const char *path, const findings *found, prill_error *error) {
    output file;
    prill_status status = output_open(&file, path, error);
    if (status == PRILL_OK)
        status = write_report(file.stream, found, error);
    return output_close(&file, status, error);
}

static prill_status present(const options *given, const findings *found, prill_error *error) {
    if (given->backend == PRILL_BACKEND_AUTO && found->backend == PRILL_BACKEND_REFERENCE)
        fputs("prill: warning: there is no OpenCL device, so the reference was checked\n", stderr);
    if (given->json)
        TRY(json_print(findings_as_json(found), error));
    else
        TRY(write_findings((markup){stdout, AS_TEXT}, found, error));
    if (given->report)
        TRY(save_report(given->report, found, error));
    for (const finding *each = found->cases.items; each < found->cases.items + found->cases.count; each++)
        if (!has_passed(each))
            return FAIL(error, CHECK_FAILED, "%zu of %zu cases failed, the first being \"%s\"", count_failures(found),
                        found->cases.count, each->name.text);
    return PRILL_OK;
}

static prill_status perform(const options *given, prill_error *error) {
    if (given->report)
        TRY(output_check(given->report, error));
    const validation_plan plan = {.backend = given->backend,
                                  .device = given->device,
                                  .lanes = isnan(given->lanes) ? 0 : (uint32_t)given->lanes,
                                  .only = given->only.items,
                                  .only_count = given->only.count,
                                  .announce = isatty(STDERR_FILENO) ? announce : NULL};
    findings found = {0};
    prill_status status = validate(&plan, &found, error);
    progress_erase();
    if (status == PRILL_OK)
        status = present(given, &found, error);
    findings_release(&found);
    return status;
}

const command validate_command = {
    .name = "validate",
    .operand = "",
    .summary = "Run the physics cases on this device, and print measured beside expected.",
    .example = "prill validate --only gas --only Hertz --report validation.html",
    .options = (const char *const[]){"backend", "device", "lanes", "only", "report", "json", NULL},
    .perform = perform,
};
