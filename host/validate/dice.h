// Seeded numbers, vectors and moving spheres, drawn one after another.
#ifndef PRILL_VALIDATE_DICE_H
#define PRILL_VALIDATE_DICE_H

#include "base/random.h"
#include "physics/real.h"
#include "prill/meet.h"

typedef struct dice {
    random_key key;
    uint64_t rolls;
} dice;

double roll(dice *random, double low, double high);
double roll_whole(dice *random, int low, int high);         // both included
double roll_decades(dice *random, double low, double high); // a power of ten between these exponents
real3 roll_vector(dice *random, double limit);              // in a cube

// Every coordinate is between -1 and 1, and a radius between 0.05 and 0.6.
prill_mover random_mover(dice *random);
prill_mover_pair random_pair(dice *random);

// With its lengths and its times multiplied by these.
prill_mover in_units(prill_mover mover, double length, double time);

#endif
