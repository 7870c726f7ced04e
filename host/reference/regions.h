// What the spheres in a box, in a cylinder or in the cells of a grid come to. `moments` has one for each sphere.
#ifndef PRILL_REFERENCE_REGIONS_H
#define PRILL_REFERENCE_REGIONS_H

#include "model/measurements.h"

prill_status read_region_probe(const model *contents, const probe *which, const force_moment *moments,
                               prill_probe_reading *reading, prill_error *error);

// Of a domain that deforms.
void find_domain_stress(const model *contents, const force_moment *moments, double stress[STRESS_PARTS]);

// Adds the present state to the sums of a grid's cells. In a distributed world, those are the leader's.
prill_status sample_grid(const model *contents, const probe *grid, const force_moment *moments, sphere_sums *cells,
                         prill_error *error);

// The average over so many samples.
prill_grid_cell read_grid_cell(const model *contents, const probe *grid, const sphere_sums *sums, uint64_t samples);

#endif
