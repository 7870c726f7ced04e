// The columns of stats.csv. One list of cells makes the header and every row.
#ifndef PRILL_IO_RUN_STATS_CELLS_H
#define PRILL_IO_RUN_STATS_CELLS_H

#include "io/checkpoint/ledger.h"
#include "model/measurements.h"

// Takes each cell in turn. A column's name is its owner's and then the suffix. It is the first member of a larger
// struct.
typedef struct cell_taker {
    void (*take)(struct cell_taker *self, const char *owner, const char *suffix, double value);
} cell_taker;

// Averages run from the ledger's last row. Where only the names matter, `found` may be null.
void list_stats_cells(cell_taker *to, const model *contents, const measurements *found, const run_ledger *ledger);

// Refuses a probe or a wall whose name would give two columns one name.
prill_status check_stats_names(const model *contents, prill_error *error);

// Makes the present the ledger's last row.
prill_status note_stats_row(const model *contents, run_ledger *ledger, prill_error *error);

static inline void put_cell(cell_taker *to, const char *owner, const char *suffix, double value) {
    to->take(to, owner, suffix, value);
}

// Three cells, such as OWNER_fx, OWNER_fy and OWNER_fz for the stem f; and six, from xx to yz.
void put_vector(cell_taker *to, const char *owner, const char *stem, real3 value);
void put_tensor(cell_taker *to, const char *owner, const char *stem, const double parts[STRESS_PARTS]);

#endif
