// Finding, on the host, the pairs of spheres that touch or soon may.
#ifndef PRILL_REFERENCE_NEAR_PAIRS_H
#define PRILL_REFERENCE_NEAR_PAIRS_H

#include "model/model.h"

// Places among the model's spheres.
typedef struct near_pair {
    uint32_t first, second;
} near_pair;

typedef ARRAY(near_pair) near_pair_array;

// Lists the pairs that are no more than `gap` apart, or that might be within the time `ahead` at their present speeds:
// in order, the lower first. Release `pairs` whether or not this succeeds.
prill_status find_near_pairs(const model *contents, double ahead, double gap, near_pair_array *pairs,
                             prill_error *error);

// Adds the pairs that an intact bond joins, however far apart they are, and keeps the order.
prill_status add_bonded_pairs(const model *contents, near_pair_array *pairs, prill_error *error);

// A length, which is negative if they are apart.
double overlap_of(const model *contents, near_pair pair);

#endif
