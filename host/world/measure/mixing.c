// Lacey's index: where the variance of the cells' composition lies, between that of two materials which are apart and
// that of a random mix. Compositions are by number, and each cell weighs as much as it has spheres.
#include "base/error.h"
#include "model/cell.h"
#include "model/cells.h"
#include "world/measure/arrangement.h"
#include "world/measure/cell_numbers.h"

#include <stdlib.h>

typedef struct mixture {
    double first, both; // numbers of spheres
} mixture;

typedef struct placed_sphere {
    cell_place place;
    bool is_first; // of the two materials
} placed_sphere;

typedef struct mixing_cells {
    ARRAY(placed_sphere) spheres;
    cell_numbers numbers;
    ARRAY(mixture) held;
} mixing_cells;

// Cells begin at the user's origin. On a periodic axis they begin at the low face, and a whole number fills the period.
static cell_row row_along(const model *contents, const probe *which, int axis) {
    const double period = along(model_period(contents), axis);
    if (period == 0)
        return cells_of_width(-along(contents->origin, axis), which->cell, 0);
    return cells_of_width(along(contents->domain.min, axis), period / (rint(period / which->cell) + 0.5), period);
}

static prill_status place_spheres(const model *contents, const probe *which, mixing_cells *cells, prill_error *error) {
    const cell_row rows[] = {row_along(contents, which, 0), row_along(contents, which, 1),
                             row_along(contents, which, 2)};
    const triangular upright = upright_shear(model_edges(contents));
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        const bool is_first = sphere->material == which->between[0];
        if (!is_first && sphere->material != which->between[1])
            continue;
        const real3 position = times_vector(upright, sphere->position); // so cells lean with a tilted domain
        cell_place place;
        for (int axis = 0; axis < 3; axis++)
            place.along[axis] = wrapped_cell(rows[axis], cell_at(rows[axis], along(position, axis)));
        TRY(ARRAY_PUSH(cells->spheres, ((placed_sphere){place, is_first}), error));
    }
    return collect_by_cell(contents->ranks, ROWS_OF(cells->spheres), error);
}

static prill_status count_spheres(const model *contents, const probe *which, mixing_cells *cells, prill_error *error) {
    TRY(place_spheres(contents, which, cells, error));
    TRY(cell_numbers_open(&cells->numbers, cells->spheres.count, error));
    for (size_t i = 0; i < cells->spheres.count; i++) {
        uint32_t number;
        TRY(number_cell(&cells->numbers, cells->spheres.items[i].place, &number, error));
        if (number == cells->held.count)
            TRY(ARRAY_PUSH(cells->held, (mixture){0}, error));
        mixture *own = &cells->held.items[number];
        *own = (mixture){own->first + cells->spheres.items[i].is_first, own->both + 1};
    }
    return PRILL_OK;
}

// Apart, the variance is p (1 - p). Less the variance that is found, that leaves the mean of x (1 - x) over the cells.
// With the materials dealt out at random to N spheres in K cells, it leaves p (1 - p) (N - K) / (N - 1) on average,
// however the cells differ in size.
static double index_of(const mixing_cells *cells, communicator *ranks) {
    enum { FOUND, FIRST, ALL, CELLS };
    long_sum sums[CELLS + 1] = {0};
    for (const mixture *own = cells->held.items; own < cells->held.items + cells->held.count; own++) {
        const double terms[] = {own->first * (own->both - own->first) / own->both, own->first, own->both, 1};
        for (size_t k = 0; k < COUNT_OF(sums); k++)
            sums[k] = long_plus(sums[k], terms[k]);
    }
    ranks_add_long(ranks, sums, COUNT_OF(sums));
    const double first = sums[FIRST].value, all = sums[ALL].value;
    const double at_random = ratio(first * (all - first) * (all - sums[CELLS].value), all * (all - 1));
    return at_random > 0 ? sums[FOUND].value / at_random : NAN;
}

prill_status find_lacey_index(const model *contents, const probe *which, double *index, prill_error *error) {
    mixing_cells cells = {0};
    const prill_status status = count_spheres(contents, which, &cells, error);
    *index = status == PRILL_OK ? index_of(&cells, contents->ranks) : NAN;
    free(cells.spheres.items);
    cell_numbers_release(&cells.numbers);
    free(cells.held.items);
    return status;
}
