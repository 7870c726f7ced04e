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

typedef struct mixing_cells {
    cell_numbers numbers;
    ARRAY(mixture) held;
    mixture whole;
} mixing_cells;

// Cells begin at the user's origin. On a periodic axis they begin at the low face, and a whole number fills the period.
static cell_row row_along(const model *contents, const probe *which, int axis) {
    const double period = along(model_period(contents), axis);
    if (period == 0)
        return cells_of_width(-along(contents->origin, axis), which->cell, 0);
    return cells_of_width(along(contents->domain.min, axis), period / (rint(period / which->cell) + 0.5), period);
}

static prill_status count_spheres(const model *contents, const probe *which, mixing_cells *cells, prill_error *error) {
    const cell_row rows[] = {row_along(contents, which, 0), row_along(contents, which, 1),
                             row_along(contents, which, 2)};
    const triangular upright = upright_shear(model_edges(contents));
    TRY(cell_numbers_open(&cells->numbers, contents->spheres.count, error));
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        const bool is_first = sphere->material == which->between[0];
        if (!is_first && sphere->material != which->between[1])
            continue;
        const real3 position = times_vector(upright, sphere->position); // so cells lean with a tilted domain
        cell_place place;
        for (int axis = 0; axis < 3; axis++)
            place.along[axis] = wrapped_cell(rows[axis], cell_at(rows[axis], along(position, axis)));
        uint32_t number;
        TRY(number_cell(&cells->numbers, place, &number, error));
        if (number == cells->held.count)
            TRY(ARRAY_PUSH(cells->held, (mixture){0}, error));
        mixture *own = &cells->held.items[number];
        *own = (mixture){own->first + is_first, own->both + 1};
        cells->whole = (mixture){cells->whole.first + is_first, cells->whole.both + 1};
    }
    return PRILL_OK;
}

// Apart, the variance is p (1 - p). Less the variance that is found, that leaves the mean of x (1 - x) over the cells.
// With the materials dealt out at random to N spheres in K cells, it leaves p (1 - p) (N - K) / (N - 1) on average,
// however the cells differ in size.
static double index_of(const mixing_cells *cells) {
    double found = 0;
    for (const mixture *own = cells->held.items; own < cells->held.items + cells->held.count; own++)
        found += own->first * (own->both - own->first) / own->both;
    const double first = cells->whole.first, all = cells->whole.both;
    const double at_random = ratio(first * (all - first) * (all - (double)cells->held.count), all * (all - 1));
    return at_random > 0 ? found / at_random : NAN;
}

prill_status find_lacey_index(const model *contents, const probe *which, double *index, prill_error *error) {
    mixing_cells cells = {0};
    const prill_status status = count_spheres(contents, which, &cells, error);
    *index = cells.held.count ? index_of(&cells) : NAN;
    cell_numbers_release(&cells.numbers);
    free(cells.held.items);
    return status;
}
