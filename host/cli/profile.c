#include "cli/profile.h"

#include <inttypes.h>
#include <stdio.h>

static double per_step(const world_profile *report, double amount) {
    return report->steps ? amount / (double)report->steps : 0;
}

static json_t *row_as_json(const profile_row *row) {
    json_t *result = json_with_field(json_object(), "name", json_from_text(row->name));
    result = json_with_count(result, "launches", row->launches);
    result = json_with_count(result, "work_items", row->most_items);
    result = json_with_number(result, "seconds", row->seconds);
    return json_with_number(result, "longest_seconds", row->longest_seconds);
}

json_t *json_with_profile(json_t *summary, const world_profile *report) {
    if (!report)
        return summary;
    const profile *timed = &report->device;
    json_t *kernels = json_array();
    for (size_t r = 0; r < timed->row_count; r++)
        kernels = json_with_item(kernels, row_as_json(&timed->rows[r]));
    json_t *result =
        json_with_number(json_object(), "launches_per_step", per_step(report, (double)timed->counts.launches));
    result = json_with_number(result, "reads_per_step", per_step(report, (double)timed->counts.reads));
    result = json_with_number(result, "writes_per_step", per_step(report, (double)timed->counts.writes));
    result = json_with_number(result, "allocations_per_step", per_step(report, (double)timed->counts.allocations));
    result = json_with_number(result, "idle_seconds", timed->seconds - timed->busy_seconds);
    return json_with_field(summary, "profile", json_with_field(result, "kernels", kernels));
}

void profile_print(const world_profile *report) {
    if (!report)
        return;
    const profile *timed = &report->device;
    printf("\n%-24s %7s %12s %10s %12s %12s %11s\n", "kernel", "share", "us per step", "launches", "mean us",
           "longest us", "work-items");
    for (const profile_row *row = timed->rows; row < timed->rows + timed->row_count; row++)
        printf("%-24s %6.1f%% %12.2f %10" PRIu64 " %12.1f %12.1f %11" PRIu64 "\n", row->name,
               100 * row->seconds / timed->seconds, 1e6 * per_step(report, row->seconds), row->launches,
               1e6 * row->seconds / (double)row->launches, 1e6 * row->longest_seconds, row->most_items);
    const double idle = timed->seconds - timed->busy_seconds;
    printf("%-24s %6.1f%% %12.2f\n", "(idle)", 100 * idle / timed->seconds, 1e6 * per_step(report, idle));
    printf("\nper step    %.3g launches, %.3g blocking reads, %.3g writes, %.3g allocations\n",
           per_step(report, (double)timed->counts.launches), per_step(report, (double)timed->counts.reads),
           per_step(report, (double)timed->counts.writes), per_step(report, (double)timed->counts.allocations));
}
