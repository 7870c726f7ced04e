// The public meeting queries, over either back end.
#include "prill/meet.h"

#include "base/error.h"
#include "meeting/order.h"
#include "meeting/self_test.h"
#include "opencl/runtime/device.h"
#include "reference/reference.h"

#include <stdlib.h>

// The host screens a smaller crowd in a few milliseconds, which is less than loading the kernels takes.
enum { LEAST_DEVICE_CROWD = 2000 };

struct prill_meeter {
    device_meeter *on_device; // null on the reference
    device_screen *screen;    // null until a crowd needs it
    bool is_trusted, trusts_screen;
    const char *warning;
    uint64_t pairs, screen_tests;
    meeting_tally tally;
    encounter_array encounters;
};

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
    device_screen_close(meeter->screen);
    device_meeter_close(meeter->on_device);
    free(meeter->encounters.items);
    free(meeter);
}

void meeter_skip_self_test(prill_meeter *meeter) {
    meeter->is_trusted = meeter->trusts_screen = true;
}

static prill_status answer(prill_meeter *meeter, const pair_batch *batch, prill_error *error) {
    if (!meeter->is_trusted && meeter->on_device)
        TRY(self_test_meeting(meeter->on_device, error));
    meeter->is_trusted = true;
    meeter->pairs += batch->count;
    return meeter->on_device ? device_meet(meeter->on_device, batch, &meeter->tally, error)
                             : batch_decide(batch, (item_range){0, batch->count}, &meeter->tally, error);
}

prill_status prill_meet_pairs(prill_meeter *meeter, const prill_mover_pair *pairs, size_t count, double until,
                              prill_meeting *meetings, prill_error *error) {
    TRY(check_until(until, error));
    return answer(meeter, &(pair_batch){count, until, .pairs = pairs, meetings}, error);
}

prill_status prill_meet_columns(prill_meeter *meeter, const prill_mover_columns *first,
                                const prill_mover_columns *second, prill_strided until, size_t count,
                                prill_meeting *meetings, prill_error *error) {
    const pair_columns columns = {*first, *second, until};
    const double common = count && !until.stride ? *until.first : 0;
    TRY(check_until(common, error));
    return answer(meeter, &(pair_batch){count, common, .meetings = meetings, .columns = &columns}, error);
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

static prill_status screen_crowd(prill_meeter *meeter, screening *job, prill_error *error) {
    if (meeter->on_device && job->count >= LEAST_DEVICE_CROWD) {
        if (!meeter->screen)
            TRY(device_screen_open(meeter->on_device, &meeter->screen, error));
        if (!meeter->trusts_screen)
            TRY(self_test_screen(meeter->screen, device_meeter_info(meeter->on_device), error));
        meeter->trusts_screen = true;
        TRY(screen_on_device(meeter->screen, job, error));
    }
    TRY(crowd_screen(job, error));
    meeter->screen_tests += job->tests;
    return PRILL_OK;
}

prill_status prill_meet_crowd(prill_meeter *meeter, const prill_mover *crowd, size_t count, double until,
                              const prill_encounter **encounters, size_t *encounter_count, prill_error *error) {
    *encounters = NULL;
    *encounter_count = meeter->encounters.count = 0;
    TRY(check_crowd(crowd, count, until, error));
    encounter_array *found = &meeter->encounters;
    TRY(screen_crowd(meeter, &(screening){crowd, (uint32_t)count, .until = until, .candidates = found}, error));
    if (found->count)
        TRY(answer(meeter, &(pair_batch){found->count, until, .crowd = crowd, found->items}, error));
    TRY(keep_meetings_in_order(found, meeter->on_device ? device_meeter_threads(meeter->on_device) : NULL, error));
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
