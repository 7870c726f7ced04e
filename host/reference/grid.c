#include "reference/grid.h"

#include "base/error.h"
#include "model/cell.h"

#include <stdlib.h>
#include <string.h>

#define FARTHEST_CELL 1e15

static int64_t cell_along(const grid *cells, int axis, double coordinate) {
    const double exact = clamped(coordinate * cells->cells_per_length[axis], -FARTHEST_CELL, FARTHEST_CELL);
    const int64_t whole = (int64_t)exact;
    return whole - (exact < (double)whole);
}

static int64_t wrapped(int64_t cell, int64_t count) {
    return cell >= 0 && cell < count ? cell : (cell % count + count) % count;
}

static void choose_cells(grid *cells, const model *world, real3 period, double cell_size) {
    const box3 bounds = model_bounds(world);
    const real3 extent = subtract3(bounds.high, bounds.low);
    double wanted[3];
    for (int axis = 0; axis < 3; axis++) {
        const double length = along(period, axis);
        wanted[axis] = clamped(floor(length > 0 ? length / cell_size : along(extent, axis) / cell_size + 2), 1, 1e9);
    }
    double folds[3] = {1, 1, 1};
    while (wanted[0] * wanted[1] * wanted[2] > 2.0 * (double)world->spheres.count + 8) {
        const int longest = wanted[0] >= fmax(wanted[1], wanted[2]) ? 0 : wanted[1] >= wanted[2] ? 1 : 2;
        wanted[longest] = floor(wanted[longest] / 2);
        folds[longest] *= 2;
    }
    for (int axis = 0; axis < 3; axis++) {
        const double length = along(period, axis);
        cells->cells[axis] = (int64_t)wanted[axis];
        cells->cells_per_length[axis] = length > 0 ? wanted[axis] * folds[axis] / length : 1 / cell_size;
    }
}

prill_status grid_build(grid *cells, const model *world, triangular edges, double cell_size, prill_error *error) {
    choose_cells(cells, world, edges.diagonal, cell_size);
    cells->upright = upright_shear(edges);
    const size_t count = world->spheres.count;
    const size_t cell_count = (size_t)(cells->cells[0] * cells->cells[1] * cells->cells[2]);
    TRY(ARRAY_RESERVE(cells->starts, cell_count + 1, error));
    TRY(ARRAY_RESERVE(cells->order, count, error));
    TRY(ARRAY_RESERVE(cells->cell_of, count, error));
    uint32_t *starts = cells->starts.items;
    memset(starts, 0, (cell_count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        const real3 position = times_vector(cells->upright, world->spheres.items[i].position);
        int64_t cell = 0;
        for (int axis = 2; axis >= 0; axis--) {
            const int64_t unwrapped = cell_along(cells, axis, along(position, axis));
            cell = cell * cells->cells[axis] + wrapped(unwrapped, cells->cells[axis]);
        }
        cells->cell_of.items[i] = (uint32_t)cell;
        starts[cell]++;
    }
    for (size_t cell = 1; cell <= cell_count; cell++)
        starts[cell] += starts[cell - 1];
    for (size_t i = count; i-- > 0;)
        cells->order.items[--starts[cells->cell_of.items[i]]] = (uint32_t)i;
    return PRILL_OK;
}

static box3 upright_bounds(const grid *cells, box3 box) {
    const real3 first = times_vector(cells->upright, box.low);
    box3 bounds = {first, first};
    for (int corner = 1; corner < 8; corner++)
        bounds = including(bounds, times_vector(cells->upright, box_corner(box, corner)));
    return bounds;
}

prill_status grid_find(const grid *cells, box3 within, run_array *runs, prill_error *error) {
    if (length3(cells->upright.tilt) > 0)
        within = upright_bounds(cells, within);
    int64_t first[3];
    int64_t span[3];
    const int64_t *count = cells->cells;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t from = cell_along(cells, axis, along(within.low, axis));
        const int64_t covered = cell_along(cells, axis, along(within.high, axis)) - from + 1;
        first[axis] = wrapped(from, count[axis]);
        span[axis] = covered < count[axis] ? covered : count[axis];
    }
    runs->count = 0;
    TRY(ARRAY_RESERVE(*runs, (size_t)(2 * span[1] * span[2]), error));
    const int64_t beyond = first[0] + span[0] - count[0];
    for (int64_t z = first[2]; z < first[2] + span[2]; z++) {
        for (int64_t y = first[1]; y < first[1] + span[1]; y++) {
            const int64_t row = (z < count[2] ? z : z - count[2]) * count[1] + (y < count[1] ? y : y - count[1]);
            const uint32_t *starts = cells->starts.items + row * count[0];
            runs->items[runs->count++] = (run){starts[first[0]], starts[beyond > 0 ? count[0] : first[0] + span[0]]};
            if (beyond > 0)
                runs->items[runs->count++] = (run){starts[0], starts[beyond]};
        }
    }
    return PRILL_OK;
}

void grid_release(grid *cells) {
    free(cells->starts.items);
    free(cells->order.items);
    free(cells->cell_of.items);
}
