// The reference's cell list. Cells have one size, and wrap round so that their number follows the number of points.
#ifndef PRILL_REFERENCE_GRID_H
#define PRILL_REFERENCE_GRID_H

#include "model/model.h"

// Places `from` up to `until` in the grid's order.
typedef struct run {
    uint32_t from, until;
} run;

typedef ARRAY(run) run_array;

typedef struct grid {
    double cells_per_length[3];
    int64_t cells[3];
    triangular upright; // shears a tilted domain, so that the grid repeats with it
    place_array starts; // the first place of each cell, and one more for the end
    place_array order;  // the sphere at each place
    place_array cell_of;
} grid;

// The edges are those of the periodic domain. An infinite `cell_size` puts all in one cell.
prill_status grid_build(grid *cells, const model *world, triangular edges, double cell_size, prill_error *error);

// Replaces `runs` with places that include every centre in the box, each once.
prill_status grid_find(const grid *cells, box3 within, run_array *runs, prill_error *error);

void grid_release(grid *cells);

#endif
