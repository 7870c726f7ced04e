// From places to buckets, and from a box to the runs of sorted spheres whose anchors may lie in it.
#ifndef PRILL_NEIGHBOURS_GRID_H
#define PRILL_NEIGHBOURS_GRID_H

#include "core/world.h"

// The cell is monotonic in the coordinate, so rounding cannot put a point outside the cells of a box that holds it.
#define CELL(coordinate, cells_per_length) floor(clamp((coordinate) * (cells_per_length), -0x1p22f, 0x1p22f))

FORMULA word level_of(word traits) {
    return (traits >> LEVEL_SHIFT) & (uint)LEVEL_BITS;
}

// A whole number modulo another. Lanes have no integer division.
FORMULA real folded(real cell, real cells) {
    const real rest = cell - cells * floor(cell / cells);
    return rest < REAL(0.0) ? rest + cells : rest >= cells ? rest - cells : rest;
}

// A tilted cell is sheared upright, so that the grid repeats with it.
FORMULA real3 cell_in(const world *w, grid_level level, real3 position) {
    if (w->set.deforms)
        position =
            times_vector((triangular){make3(REAL(1.0), REAL(1.0), REAL(1.0)), SPREAD(w->set.cell.upright)}, position);
    return make3(CELL(position.x, level.cells_per_length[0]), CELL(position.y, level.cells_per_length[1]),
                 CELL(position.z, level.cells_per_length[2]));
}

// Rows along x lie in bands of a few values of y, and within a band by z. So the rows above and below a sphere are near
// it in memory, and still in the cache, however wide the scene. Serves for one row or for lanes of them.
#define BAND 8u
#define BAND_START(y) ((y) / BAND * BAND)
#define ROW_AT(y, z, along_y, along_z)                                                                                 \
    (BAND_START(y) * (along_z) + (z) * (BAND_START(y) + BAND > (along_y) ? (along_y)-BAND_START(y) : BAND) + (y) % BAND)

FORMULA word bucket_in(const world *w, grid_level level, real3 position) {
    const real3 cell = cell_in(w, level, position);
    const word y = to_word(folded(cell.y, (float)level.cells[1])), z = to_word(folded(cell.z, (float)level.cells[2]));
    const word row = ROW_AT(y, z, level.cells[1], level.cells[2]);
    return level.first_bucket + row * level.cells[0] + to_word(folded(cell.x, (float)level.cells[0]));
}

// The bound on rounding in a difference across a periodic face.
FORMULA float wrap_error(const world *w) {
    return 0x1p-21f * (w->set.period[0] + w->set.period[1] + w->set.period[2]);
}

typedef struct {
    float3 low, high;
} grid_bounds;

// Bounds a box that is widened by the margin, as the grid sees it.
FORMULA grid_bounds upright_bounds(const world *w, float3 low, float3 high, float margin) {
    const grid_bounds plain = {low - margin, high + margin};
    if (!w->set.deforms)
        return plain;
    const float3 slopes = (float3)(w->set.cell.upright[0], w->set.cell.upright[1], w->set.cell.upright[2]);
    const float3 one = slopes * plain.low.yzz, other = slopes * plain.high.yzz;
    const float3 down = fmin(one, other) - wrap_error(w), up = fmax(one, other) + wrap_error(w);
    const grid_bounds sheared = {plain.low + (float3)(down.x + down.y, down.z, 0.0f),
                                 plain.high + (float3)(up.x + up.y, up.z, 0.0f)};
    return sheared;
}

typedef struct {
    global const uint *starts;
    uint3 cells, first, span;
    uint y, z;
    bool wrapping; // the next run is the part of a row that has wrapped round
    uint from, until;
} runs;

// Visits each bucket at most once, however large the box and however small the table.
FORMULA runs runs_over(const world *w, grid_level level, float3 low, float3 high) {
    const float3 scale = (float3)(level.cells_per_length[0], level.cells_per_length[1], level.cells_per_length[2]);
    const int3 cells = (int3)((int)level.cells[0], (int)level.cells[1], (int)level.cells[2]);
    const grid_bounds within = upright_bounds(w, low, high, level.reach + wrap_error(w));
    const int3 first = convert_int3(CELL(within.low, scale));
    const int3 span = min(convert_int3(CELL(within.high, scale)) - first + 1, cells);
    const int3 rest = first % cells;
    const runs made = {w->buckets + level.first_bucket,
                       as_uint3(cells),
                       as_uint3(rest < 0 ? rest + cells : rest),
                       as_uint3(span),
                       0,
                       0,
                       false,
                       0,
                       0};
    return made;
}

FORMULA bool next_run(runs *r) {
    if (r->z == r->span.z)
        return false;
    const uint3 at = r->first + (uint3)(0, r->y, r->z), cell = at < r->cells ? at : at - r->cells;
    const uint end = r->first.x + r->span.x;
    global const uint *starts = r->starts + ROW_AT(cell.y, cell.z, r->cells.y, r->cells.z) * r->cells.x;
    r->from = starts[r->wrapping ? 0 : r->first.x];
    r->until = starts[r->wrapping ? end - r->cells.x : min(end, r->cells.x)];
    r->wrapping = !r->wrapping && end > r->cells.x;
    if (!r->wrapping && ++r->y == r->span.y) {
        r->y = 0;
        r->z++;
    }
    return true;
}

#endif
