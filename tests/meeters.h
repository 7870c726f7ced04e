// Every way in which meeting queries can run, and seeded spheres to ask them about.
#ifndef PRILL_TESTS_MEETERS_H
#define PRILL_TESTS_MEETERS_H

#include "base/random.h"
#include "physics/real.h"
#include "prill/meet.h"

#include <criterion/criterion.h>

// The reference, then OpenCL with 1, 8 and 16 lanes.
enum { REFERENCE_MEETER, WIDEST_MEETER = 3, MEETERS };

typedef struct named_meeter {
    prill_meeter *meeter;
    const char *name;
} named_meeter;

// Set by open_meeters, which with close_meeters is a suite's .init and .fini.
extern named_meeter meeters[MEETERS];
void open_meeters(void);
void close_meeters(void);

prill_meeter_stats meeter_stats_of(const prill_meeter *meeter);

// The answers, to be freed.
prill_meeting *ask_pairs(prill_meeter *meeter, const prill_mover_pair *pairs, size_t count, double until);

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
