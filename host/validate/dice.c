#include "validate/dice.h"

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
