#include "meeters.h"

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
    prill_meeter_get_stats(meeter, &stats);
    return stats;
}

prill_meeting *ask_pairs(prill_meeter *meeter, const prill_mover_pair *pairs, size_t count, double until) {
    prill_meeting *answers = calloc(count + 1, sizeof *answers);
    prill_error error = {"out of memory"};
    cr_assert(answers && prill_meet_pairs(meeter, pairs, count, until, answers, &error) == PRILL_OK, "%s",
              error.message);
    return answers;
}

double roll(dice *random, double low, double high) {
    return low + (high - low) * random_uniform(random->key, random->rolls++).values[0];
}

double roll_whole(dice *random, int low, int high) {
    return floor(roll(random, low, high + 1));
}

double roll_decades(dice *random, double low, double high) {
    return pow(10, roll(random, low, high));
}

real3 roll_vector(dice *random, double limit) {
    const random_draw draw = random_uniform(random->key, random->rolls++);
    return scale3(make3(draw.values[0] - 0.5, draw.values[1] - 0.5, draw.values[2] - 0.5), 2 * limit);
}

prill_mover random_mover(dice *random) {
    prill_mover mover = {.radius = roll(random, 0.05, 0.6)};
    mover.position = roll_vector(random, 1);
    mover.velocity = roll_vector(random, 1);
    mover.acceleration = roll_vector(random, 1);
    return mover;
}

prill_mover_pair random_pair(dice *random) {
    const prill_mover first = random_mover(random);
    return (prill_mover_pair){first, random_mover(random)};
}

prill_mover in_units(prill_mover mover, double length, double time) {
    return (prill_mover){scale3(mover.position, length), scale3(mover.velocity, length / time),
                         scale3(mover.acceleration, length / time / time), mover.radius * length};
}
