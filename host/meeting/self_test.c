#include "meeting/self_test.h"

#include "base/random.h"
#include "opencl/runtime/cache.h"
#include "opencl/runtime/program.h"

#include <stdlib.h>

enum { PAIRS = 40, CROWD = 300 };

static real3 centred(random_draw draw) {
    return make3(draw.values[0] - 0.5, draw.values[1] - 0.5, draw.values[2] - 0.5);
}

// The second sphere heads roughly for the first, and often misses.
static prill_mover_pair seeded_pair(uint64_t index) {
    const real3 place = add3(make3(2, 0, 0), centred(random_uniform((random_key){0}, index)));
    const real3 velocity = add3(make3(-1, 0, 0), centred(random_uniform((random_key){.stream = 1}, index)));
    const real3 pull = scale3(centred(random_uniform((random_key){.stream = 2}, index)), 0.5);
    return (prill_mover_pair){{.radius = 0.5}, {place, velocity, pull, 0.4}};
}

prill_status self_test_meeting(device_meeter *meeter, prill_error *error) {
    const prill_device_info *tested = device_meeter_info(meeter);
    const uint64_t key = kernels_key(tested, "meetings");
    if (cache_has_mark(key, "passed"))
        return PRILL_OK;
    prill_mover_pair pairs[PAIRS];
    prill_meeting found[PAIRS], expected[PAIRS];
    meeting_tally tally = {0};
    for (size_t i = 0; i < PAIRS; i++)
        pairs[i] = seeded_pair(i);
    TRY(device_meet(meeter, &(pair_batch){PAIRS, INFINITY, .pairs = pairs, found}, &tally, error));
    for (size_t i = 0; i < PAIRS; i++) {
        TRY(meeting_decide(&pairs[i], i, INFINITY, &expected[i], &tally, error));
        const double late = expected[i].meets ? found[i].time - expected[i].time : 0;
        if (found[i].meets != expected[i].meets ||
            !(fabs(late) + fabs(found[i].closest_gap - expected[i].closest_gap) < SELF_TEST_TOLERANCE))
            return device_distrust(tested, "its answers to a few meeting queries differ from the reference's", error);
    }
    cache_mark(key, "passed");
    return PRILL_OK;
}

// Every fifth sphere is large enough for a coarser level of the grid.
static prill_mover seeded_mover(uint64_t index) {
    const prill_mover_pair pair = seeded_pair(index);
    const real3 place = scale3(centred(random_uniform((random_key){.stream = 3}, index)), 30);
    return (prill_mover){place, pair.second.velocity, pair.second.acceleration, index % 5 ? 0.4 : 3};
}

static bool lists_pair(const encounter_array *list, const prill_encounter *pair) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].first == pair->first && list->items[i].second == pair->second)
            return true;
    return false;
}

static prill_status compare_screens(device_screen *screen, encounter_array *found, encounter_array *expected,
                                    bool *agrees, prill_error *error) {
    prill_mover crowd[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        crowd[i] = seeded_mover(i);
    screening on_device = {crowd, CROWD, .until = 2, .candidates = found}, on_host = on_device;
    on_host.candidates = expected;
    TRY(screen_on_device(screen, &on_device, error));
    TRY(crowd_screen(&on_host, error));
    const pair_batch batch = {expected->count, on_host.until, .crowd = crowd, expected->items};
    TRY(batch_decide(&batch, (item_range){0, batch.count}, &(meeting_tally){0}, error));
    *agrees = on_device.is_done;
    for (size_t i = 0; i < expected->count; i++)
        *agrees &= isnan(expected->items[i].time) || lists_pair(found, &expected->items[i]);
    return PRILL_OK;
}

prill_status self_test_screen(device_screen *screen, const prill_device_info *tested, prill_error *error) {
    const uint64_t key = kernels_key(tested, "crowds");
    if (cache_has_mark(key, "passed"))
        return PRILL_OK;
    encounter_array found = {0}, expected = {0};
    bool agrees = false;
    const prill_status status = compare_screens(screen, &found, &expected, &agrees, error);
    free(found.items);
    free(expected.items);
    TRY(status);
    if (!agrees)
        return device_distrust(tested, "it misses meetings in a small crowd that the reference finds", error);
    cache_mark(key, "passed");
    return PRILL_OK;
}
