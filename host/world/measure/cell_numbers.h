// Numbering the cells that hold something, of a grid that has no bounds.
#ifndef PRILL_WORLD_MEASURE_CELL_NUMBERS_H
#define PRILL_WORLD_MEASURE_CELL_NUMBERS_H

#include "base/ranks.h"

typedef struct cell_place {
    int64_t along[3];
} cell_place;

// Starts zeroed.
typedef struct cell_numbers {
    ARRAY(cell_place) places; // by number
    uint32_t *slots;          // a hash table of the numbers, plus one
    size_t slot_count;
} cell_numbers;

// For at most so many cells. Release it whether or not this succeeds.
prill_status cell_numbers_open(cell_numbers *table, size_t most, prill_error *error);

// Cells are numbered from 0, in the order in which they are first asked for.
prill_status number_cell(cell_numbers *table, cell_place place, uint32_t *number, prill_error *error);

// Brings all the rows of each cell to one rank. A row begins with its place.
prill_status collect_by_cell(communicator *ranks, row_array rows, prill_error *error);

void cell_numbers_release(cell_numbers *table);

#endif
