// Counter-based random numbers: each draw is a function of its key and its index, so no order of drawing matters.
#ifndef PRILL_BASE_RANDOM_H
#define PRILL_BASE_RANDOM_H

#include <stdint.h>

// Keys that differ in any field give independent numbers.
typedef struct random_key {
    uint64_t seed, stream, purpose;
} random_key;

typedef struct random_draw {
    double values[4];
} random_draw;

// Uniform between 0 and 1, and never either.
random_draw random_uniform(random_key key, uint64_t index);

// Normal, with mean 0 and variance 1.
random_draw random_normal(random_key key, uint64_t index);

#endif
