#include "meeting/self_test.h"

#include "base/random.h"
#include "opencl/runtime/cache.h"
#include "opencl/runtime/program.h"

enum { PAIRS = 40 };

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
    if (cache_has_mark(key))
        return PRILL_OK;
    prill_mover_pair pairs[PAIRS];
    prill_meeting found[PAIRS], expected[PAIRS];
    meeting_tally tally = {0};
    for (size_t i = 0; i < PAIRS; i++)
        pairs[i] = seeded_pair(i);
    TRY(device_meet_pairs(meeter, pairs, PAIRS, INFINITY, found, &tally, error));
    for (size_t i = 0; i < PAIRS; i++) {
        TRY(meeting_decide(pairs, i, INFINITY, expected, &tally, error));
        const double late = expected[i].meets ? found[i].time - expected[i].time : 0;
        if (found[i].meets != expected[i].meets ||
            !(fabs(late) + fabs(found[i].closest_gap - expected[i].closest_gap) < SELF_TEST_TOLERANCE))
            return device_distrust(tested, "its answers to a few meeting queries differ from the reference's", error);
    }
    cache_mark(key);
    return PRILL_OK;
}
