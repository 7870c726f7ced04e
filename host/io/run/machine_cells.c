#include "io/run/machine_cells.h"

void list_wall_cells(cell_taker *to, const model *contents, const wall *own, wall_total before, double span) {
    (void)to, (void)contents, (void)own, (void)before, (void)span;
}

void list_domain_cells(cell_taker *to, const model *contents, const measurements *found) {
    (void)to, (void)contents, (void)found;
}
