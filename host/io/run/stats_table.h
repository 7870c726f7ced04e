// A run's stats.csv, which grows by whole rows.
#ifndef PRILL_IO_RUN_STATS_TABLE_H
#define PRILL_IO_RUN_STATS_TABLE_H

#include "io/checkpoint/run_state.h"
#include "model/measurements.h"

// Whether the file begins with the bytes that the ledger has counted.
bool stats_table_agrees(const char *path, const run_ledger *ledger);

// Cuts the file back to those bytes, and gives it a header if there are none. `descriptor` is negative, or to be
// closed.
prill_status stats_table_open(const char *path, const model *contents, run_ledger *ledger, int *descriptor,
                              prill_error *error);

// Adds a row, and enters it in the ledger. A failure leaves the file as it was.
prill_status stats_table_add(const char *path, int descriptor, const model *contents, const measurements *found,
                             run_ledger *ledger, prill_error *error);

#endif
