// Checking a probe.
#ifndef PRILL_WORLD_MEASURE_PROBES_H
#define PRILL_WORLD_MEASURE_PROBES_H

#include "model/model.h"

// Whether a grid can be sampled and written. `other_cells` are those of the other grids.
prill_status check_grid(const model *contents, const probe *grid, double other_cells, prill_error *error);

#endif
