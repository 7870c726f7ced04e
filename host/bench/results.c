#include "bench/results.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void rate_add(bench_rate *rate, double done, double seconds) {
    rate->slowest = rate->done > 0 ? fmin(rate->slowest, done / seconds) : done / seconds;
    rate->fastest = fmax(rate->fastest, done / seconds);
    rate->done += done;
    rate->seconds += seconds;
    rate->overall = rate->done / rate->seconds;
}

void result_check(bench_result *result, const char *name, double error, double limit) {
    const bool was_right = result->verified || !result->check_count, passes = error <= limit;
    if (was_right && !passes)
        SET_TEXT(result->note, "%s is %.3g, and at most %.3g is allowed", name, error, limit);
    result->verified = was_right && passes;
    if (result->check_count < MAX_CHECKS)
        result->checks[result->check_count++] = (bench_check){name, error, limit};
}

double share_of_copy(const bench_device *device, const bench_result *result) {
    return result->rate.overall * result->bytes_moved / device->copy_bytes_per_second;
}

bool same_workload(const bench_result *first, const bench_result *second) {
    return strcmp(first->workload, second->workload) == 0 && first->version == second->version;
}

static const bench_result *largest_in(const result_array *results, const bench_result *like, bool must_be_verified) {
    const bench_result *largest = NULL;
    for (size_t r = 0; r < results->count; r++) {
        const bench_result *each = &results->items[r];
        if (same_workload(each, like) && (each->verified || !must_be_verified) &&
            (!largest || each->spheres > largest->spheres))
            largest = each;
    }
    return largest;
}

const bench_result *largest_like(const bench_device *device, const bench_result *like) {
    return largest_in(&device->results, like, true);
}

prill_status list_workloads(const bench_devices *devices, result_array *kinds, prill_error *error) {
    for (size_t d = 0; d < devices->count; d++) {
        const result_array *results = &devices->items[d].results;
        for (size_t r = 0; r < results->count; r++)
            if (!largest_in(kinds, &results->items[r], false))
                TRY(ARRAY_PUSH(*kinds, results->items[r], error));
    }
    return PRILL_OK;
}

void devices_release(bench_devices *devices) {
    for (size_t d = 0; d < devices->count; d++) {
        free(devices->items[d].results.items);
        free(devices->items[d].skipped.items);
    }
    free(devices->items);
}
