// prill bench
#include "bench/bench.h"
#include "base/error.h"
#include "bench/page.h"
#include "bench/tables.h"
#include "cli/bench_json.h"
#include "cli/command.h"
#include "io/text/output.h"

#include <inttypes.h>
#include <math.h>

static void announce(const bench_device *device, const char *work, uint64_t spheres) {
    fprintf(stderr, "prill: timing %s at %" PRIu64 " on %s\n", work, spheres, device->name);
}

static prill_status check_options(const options *given, prill_error *error) {
    if (given->json && given->markdown)
        return FAIL(error, PRILL_BAD_INPUT, "give --json or --markdown, not both");
    if (given->spheres < FEWEST_BENCH_SPHERES)
        return FAIL(error, PRILL_BAD_INPUT, "--spheres must be %d or more", FEWEST_BENCH_SPHERES);
    if (given->compare.count && (given->device || given->only.count || given->quick || given->scaling ||
                                 !isnan(given->spheres) || !isnan(given->lanes)))
        return FAIL(error, PRILL_BAD_INPUT, "--compare runs nothing, so it takes only --json, --markdown and --report");
    return given->report ? output_check(given->report, error) : PRILL_OK;
}

static prill_status present(const options *given, const bench_devices *devices, prill_error *error) {
    const markup to = {stdout, given->markdown ? AS_MARKDOWN : AS_TEXT};
    if (given->json)
        TRY(json_print(bench_as_json(devices), error));
    else
        TRY((given->compare.count ? write_comparison : write_results)(to, devices, error));
    if (!given->report)
        return PRILL_OK;
    output file;
    prill_status status = output_open(&file, given->report, error);
    if (status == PRILL_OK)
        status = write_page(file.stream, devices, error);
    return output_close(&file, status, error);
}

static prill_status check_verified(const bench_devices *devices, prill_error *error) {
    for (const bench_device *device = devices->items; device < devices->items + devices->count; device++) {
        for (size_t r = 0; r < device->results.count; r++) {
            const bench_result *result = &device->results.items[r];
            if (!result->verified)
                return FAIL(error, CHECK_FAILED, "%s gave wrong answers on %s: %s", result->workload, device->name,
                            result->note);
        }
    }
    return PRILL_OK;
}

static prill_status measure(const options *given, bench_devices *devices, prill_error *error) {
    const bench_plan plan = {.device = given->device,
                             .lanes = isnan(given->lanes) ? 0 : (uint32_t)given->lanes,
                             .only = given->only.items,
                             .only_count = given->only.count,
                             .spheres = isnan(given->spheres) ? 0 : (uint64_t)given->spheres,
                             .is_quick = given->quick,
                             .is_scaling = given->scaling,
                             .announce = announce};
    TRY(bench_check_plan(&plan, error));
    const prill_status status = bench_run(&plan, devices, error);
    TRY(present(given, devices, error));
    TRY(check_verified(devices, error));
    return status;
}

static prill_status compare(const options *given, bench_devices *devices, prill_error *error) {
    for (size_t i = 0; i < given->compare.count; i++)
        TRY(bench_read(given->compare.items[i], devices, error));
    return present(given, devices, error);
}

static prill_status bench(const options *given, prill_error *error) {
    TRY(check_options(given, error));
    bench_devices devices = {0};
    const prill_status status = (given->compare.count ? compare : measure)(given, &devices, error);
    devices_release(&devices);
    return status;
}

const command bench_command = {
    .name = "bench",
    .operand = "",
    .summary = "Benchmark this machine's OpenCL devices, and check their answers.",
    .example = "prill bench --quick --only bed --only gas --report bench.html",
    .options = (const char *const[]){"device", "lanes", "only", "spheres", "quick", "scaling", "compare", "report",
                                     "markdown", "json", NULL},
    .perform = bench,
};
