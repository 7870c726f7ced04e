// Sampling a run's grids between its frames. The sums are in the ledger, so a restart does not show in them.
#ifndef PRILL_IO_RUN_GRID_SAMPLES_H
#define PRILL_IO_RUN_GRID_SAMPLES_H

#include "io/checkpoint/ledger.h"
#include "model/model.h"

// The first step from `from` on at which a grid is due a sample; UINT64_MAX if there is no grid.
uint64_t next_grid_sample(const model *contents, const output_plan *plan, uint64_t from);

bool has_grids(const model *contents);

// Drops sums that are not this run's.
prill_status open_grid_sums(const model *contents, run_ledger *ledger, prill_error *error);

// Samples the grids that are due or, for a frame, all of them; but none twice at one step. The model must be up to
// date.
prill_status sample_grids(const model *contents, const output_plan *plan, bool is_frame, run_ledger *ledger,
                          prill_error *error);

// The averages of one probe's cells since the last frame. Free them whether or not this succeeds.
prill_status average_grid(const model *contents, size_t index, const run_ledger *ledger, prill_grid_cell **cells,
                          prill_error *error);

// After a frame.
void clear_grid_sums(run_ledger *ledger);

#endif
