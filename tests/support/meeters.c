#include "support/meeters.h"

#include <stdlib.h>

named_meeter meeters[MEETERS] = {{.name = "reference"}, {.name = "1 lane"}, {.name = "8 lanes"}, {.name = "16 lanes"}};

void open_meeters(void) {
    const uint32_t lanes[MEETERS] = {0, 1, 8, 16};
    for (int i = 0; i < MEETERS; i++) {
        prill_meeter_def def = prill_default_meeter_def();
        def.backend = i == REFERENCE_MEETER ? PRILL_BACKEND_REFERENCE : PRILL_BACKEND_OPENCL;
        def.lanes = lanes[i];
        prill_error error;
        cr_assert_eq(prill_meeter_create(&def, &meeters[i].meeter, &error), PRILL_OK, "%s", error.message);
    }
}

void close_meeters(void) {
    for (int i = 0; i < MEETERS; i++)
        prill_meeter_destroy(meeters[i].meeter);
}

prill_meeter_stats meeter_stats_of(const prill_meeter *meeter) {
    prill_meeter_stats stats = {.size = sizeof stats};
    cr_assert(prill_meeter_get_stats(meeter, &stats));
    cr_expect_not(prill_meeter_get_stats(meeter, &(prill_meeter_stats){0}));
    return stats;
}

prill_meeting *ask_pairs(prill_meeter *meeter, const prill_mover_pair *pairs, size_t count, double until) {
    prill_meeting *answers = calloc(count + 1, sizeof *answers);
    prill_error error = {"out of memory"};
    cr_assert(answers && prill_meet_pairs(meeter, pairs, count, until, answers, &error) == PRILL_OK, "%s",
              error.message);
    return answers;
}

void fill_with_gas(prill_mover *crowd, size_t count) {
    dice random = {.key.seed = count};
    for (size_t i = 0; i < count; i++) {
        const prill_mover unit = random_mover(&random);
        crowd[i] = (prill_mover){scale3(unit.position, 1.1 * cbrt((double)count)), unit.velocity,
                                 scale3(unit.acceleration, 0.05), roll(&random, 0.4, 0.6)};
    }
}
