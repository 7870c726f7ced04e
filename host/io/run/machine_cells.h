// The columns of stats.csv that walls which yield, work or wear, and a box that deforms, add to the usual ones.
#ifndef PRILL_IO_RUN_MACHINE_CELLS_H
#define PRILL_IO_RUN_MACHINE_CELLS_H

#include "io/run/stats_cells.h"

// `before` is the wall's total at the last row, and `span` the time since; that is zero for a first row.
void list_wall_cells(cell_taker *to, const model *contents, const wall *own, wall_total before, double span);

void list_domain_cells(cell_taker *to, const model *contents, const measurements *found);

#endif
