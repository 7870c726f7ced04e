// The sizes of new spheres: a uniform range, or a sieve table.
#ifndef PRILL_WORLD_SOURCES_GRADING_H
#define PRILL_WORLD_SOURCES_GRADING_H

#include "base/random.h"
#include "model/model.h"

// Checks the sizes that a definition gives.
prill_status read_grading(const prill_fill_def *def, grading *sizes, prill_error *error);

static inline range radii_of(const grading *sizes) {
    return (range){sizes->min_radius, sizes->max_radius};
}

// The radius of sphere `index` among those that `key` draws.
double draw_radius(const grading *sizes, random_key key, uint64_t index);

// The mean of covered_by over all spheres.
double mean_cover(const grading *sizes, uint32_t dimensions);

#endif
