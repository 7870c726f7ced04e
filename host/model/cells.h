// The cells of a hashed grid, which has no bounds and costs nothing where it is empty.
#ifndef PRILL_MODEL_CELLS_H
#define PRILL_MODEL_CELLS_H

#include "model/model.h"

#define FARTHEST_CELL 0x1p60

// The cells along one axis.
typedef struct cell_row {
    double start, cells_per_length;
    int64_t count; // zero where the axis is not periodic
} cell_row;

// They are widened so that a whole number of them spans the period, if there is one.
static inline cell_row cells_of_width(double start, double width, double period) {
    if (period == 0)
        return (cell_row){start, 1 / width, 0};
    const int64_t count = (int64_t)clamped(period / width, 1, FARTHEST_CELL);
    return (cell_row){start, (double)count / period, count};
}

static inline int64_t cell_at(cell_row row, double coordinate) {
    const double exact = clamped((coordinate - row.start) * row.cells_per_length, -FARTHEST_CELL, FARTHEST_CELL);
    const int64_t whole = (int64_t)exact;
    return whole - (exact < (double)whole);
}

static inline int64_t wrapped_cell(cell_row row, int64_t cell) {
    return row.count && (cell < 0 || cell >= row.count) ? (cell % row.count + row.count) % row.count : cell;
}

// Cells that are neighbours along x have hashes that are neighbours too.
static inline uint64_t hash_of_cell(const cell_row rows[3], int level, int64_t x, int64_t y, int64_t z) {
    const uint64_t line = (uint64_t)wrapped_cell(rows[1], y) * UINT64_C(0x9E3779B97F4A7C15) +
                          (uint64_t)wrapped_cell(rows[2], z) * UINT64_C(0xC2B2AE3D27D4EB4F) +
                          (uint64_t)level * UINT64_C(0x165667B19E3779F9);
    return (line >> 32) + (uint64_t)wrapped_cell(rows[0], x);
}

#endif
