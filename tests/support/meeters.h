// Every way in which meeting queries can run.
#ifndef PRILL_TESTS_MEETERS_H
#define PRILL_TESTS_MEETERS_H

#include "validate/dice.h"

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

// Diameters of about 1 at a packing fraction of 0.05; by time 10 each sphere has moved about ten diameters.
void fill_with_gas(prill_mover *crowd, size_t count);

#endif
