// Probes: boxes that are read from a stored model, and planes whose crossings a back end counts as it steps.
#ifndef PRILL_WORLD_MEASURE_PROBES_H
#define PRILL_WORLD_MEASURE_PROBES_H

#include "world/measure/measuring.h"
#include "world/world.h"

bool has_probe(const model *contents, prill_probe_shape shape);

// The sum over a sphere's contacts of lever arm times force: its stress times its volume.
typedef struct force_moment {
    double parts[STRESS_PARTS];
} force_moment;

// Adds the symmetric part of weight * a b^T.
void add_outer_product(double parts[STRESS_PARTS], real3 a, real3 b, double weight);

// `moments` is in the order of the model's spheres; a plane needs none.
prill_probe_reading read_probe(const model *contents, const probe *which, const force_moment *moments);

#endif
