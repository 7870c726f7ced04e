// The public meeting queries, over either back end.
#include "prill/meet.h"

#include "base/error.h"
#include "meeting/crowd.h"
#include "meeting/self_test.h"
#include "opencl/runtime/device.h"
#include "reference/reference.h"

#include <stdlib.h>

enum { CROWD_BATCH = 1 << 16 };

struct prill_meeter {
    device_meeter *on_device; // null on the reference
    bool is_trusted;
    const char *warning;
    uint64_t pairs, screen_tests;
    meeting_tally tally;
    encounter_array encounters;
};

static prill_status check_until(double until, prill_error *error) {
    return until >= 0 ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "until is %g; it must be 0 or more", until);
}

prill_status prill_meet(const prill_mover_pair *pair, double until, prill_meeting *meeting, prill_error *error) {
    meeting_tally tally = {0};
    TRY(check_until(until, error));
    return meeting_decide(pair, 0, until, meeting, &tally, error);
}

static prill_status open_backend(prill_meeter *meeter, const prill_meeter_def *def, prill_error *error) {
    TRY(check_backend_choice(def->backend, def->lanes, error));
    if (def->backend == PRILL_BACKEND_REFERENCE)
        return PRILL_OK;
    if (def->backend == PRILL_BACKEND_AUTO && !def->device && !prill_device_count()) {
        meeter->warning = "using the slow reference back end, because " NO_DEVICE_ADVICE;
        return PRILL_OK;
    }
    return device_meeter_open(def->device, def->lanes, &meeter->on_device, error);
}

prill_status prill_meeter_create(const prill_meeter_def *def, prill_meeter **meeter, prill_error *error) {
    *meeter = NULL;
    prill_meeter_def whole = prill_default_meeter_def();
    TRY(read_sized(&whole, def, error));
    TRY(ALLOCATE(*meeter, 1, error));
    const prill_status status = open_backend(*meeter, &whole, error);
    if (status != PRILL_OK) {
        prill_meeter_destroy(*meeter);
        *meeter = NULL;
    }
    return status;
}

void prill_meeter_destroy(prill_meeter *meeter) {
    if (!meeter)
        return;
    device_meeter_close(meeter->on_device);
    free(meeter->encounters.items);
    free(meeter);
}

void meeter_skip_self_test(prill_meeter *meeter) {
    meeter->is_trusted = true;
}

prill_status prill_meet_pairs(prill_meeter *meeter, const prill_mover_pair *pairs, size_t count, double until,
                              prill_meeting *meetings, prill_error *error) {
    TRY(check_until(until, error));
    if (!meeter->is_trusted && meeter->on_device)
        TRY(self_test_meeting(meeter->on_device, error));
    meeter->is_trusted = true;
    meeter->pairs += count;
    if (meeter->on_device)
        return device_meet_pairs(meeter->on_device, pairs, count, until, meetings, &meeter->tally, error);
    for (size_t i = 0; i < count; i++)
        TRY(meeting_decide(pairs, i, until, meetings, &meeter->tally, error));
    return PRILL_OK;
}

static prill_status check_crowd(const prill_mover *crowd, size_t count, double until, prill_error *error) {
    TRY(check_until(until, error));
    if (isinf(until))
        return FAIL(error, PRILL_BAD_INPUT, "a crowd needs a finite until");
    if (count > UINT32_MAX)
        return FAIL(error, PRILL_BAD_INPUT, "a crowd has at most %u spheres, not %zu", UINT32_MAX, count);
    for (size_t i = 0; i < count; i++)
        if (mover_fault(&crowd[i]))
            return FAIL(error, PRILL_BAD_INPUT, "sphere %zu of the crowd: %s", i, mover_fault(&crowd[i]));
    return PRILL_OK;
}

// Gives each candidate its time of touch, or NaN.
static prill_status time_candidates(prill_meeter *meeter, const prill_mover *crowd, double until,
                                    prill_mover_pair *pairs, prill_meeting *meetings, prill_error *error) {
    const size_t total = meeter->encounters.count;
    for (size_t first = 0; first < total; first += CROWD_BATCH) {
        prill_encounter *candidates = meeter->encounters.items + first;
        const size_t count = total - first < CROWD_BATCH ? total - first : CROWD_BATCH;
        for (size_t i = 0; i < count; i++)
            pairs[i] = (prill_mover_pair){crowd[candidates[i].first], crowd[candidates[i].second]};
        TRY(prill_meet_pairs(meeter, pairs, count, until, meetings, error));
        for (size_t i = 0; i < count; i++)
            candidates[i].time = meetings[i].time;
    }
    return PRILL_OK;
}

static int by_time_then_indices(const void *left, const void *right) {
    const prill_encounter *a = left, *b = right;
    if (a->time != b->time)
        return compare_numbers(a->time, b->time);
    return a->first != b->first ? compare_words(a->first, b->first) : compare_words(a->second, b->second);
}

// A pair that was listed twice has one time, so sorting brings its copies together.
static void keep_meetings_in_order(encounter_array *found) {
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (!isnan(found->items[i].time))
            found->items[kept++] = found->items[i];
    if (kept)
        qsort(found->items, kept, sizeof *found->items, by_time_then_indices);
    found->count = 0;
    for (size_t i = 0; i < kept; i++)
        if (!found->count || by_time_then_indices(&found->items[found->count - 1], &found->items[i]) != 0)
            found->items[found->count++] = found->items[i];
}

static prill_status decide_candidates(prill_meeter *meeter, const prill_mover *crowd, double until,
                                      prill_error *error) {
    prill_mover_pair *pairs = NULL;
    prill_meeting *meetings = NULL;
    prill_status status = ALLOCATE(pairs, CROWD_BATCH, error);
    if (status == PRILL_OK)
        status = ALLOCATE(meetings, CROWD_BATCH, error);
    if (status == PRILL_OK)
        status = time_candidates(meeter, crowd, until, pairs, meetings, error);
    free(pairs);
    free(meetings);
    return status;
}

prill_status prill_meet_crowd(prill_meeter *meeter, const prill_mover *crowd, size_t count, double until,
                              const prill_encounter **encounters, size_t *encounter_count, prill_error *error) {
    *encounters = NULL;
    *encounter_count = meeter->encounters.count = 0;
    TRY(check_crowd(crowd, count, until, error));
    TRY(crowd_screen(crowd, (uint32_t)count, until, &meeter->encounters, &meeter->screen_tests, error));
    TRY(decide_candidates(meeter, crowd, until, error));
    keep_meetings_in_order(&meeter->encounters);
    *encounters = meeter->encounters.items;
    *encounter_count = meeter->encounters.count;
    return PRILL_OK;
}

bool prill_meeter_get_stats(const prill_meeter *meeter, prill_meeter_stats *stats) {
    const prill_meeter_stats known = {
        .size = sizeof known,
        .backend = meeter->on_device ? PRILL_BACKEND_OPENCL : PRILL_BACKEND_REFERENCE,
        .device = meeter->on_device ? device_meeter_info(meeter->on_device)->name : REFERENCE_NAME,
        .warning = meeter->warning,
        .pairs = meeter->pairs,
        .host_pairs = meeter->tally.host_pairs,
        .exact_pairs = meeter->tally.exact_pairs,
        .screen_tests = meeter->screen_tests,
    };
    return write_sized(stats, &known, NULL) == PRILL_OK;
}
