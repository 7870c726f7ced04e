#include "geometry/lattice.h"

#include "base/error.h"
#include "base/random.h"
#include "geometry/box.h"
#include "geometry/solid.h"
#include "physics/tiling.h"

#include <stdlib.h>

enum { POINTS_INSIDE = 1 << 17, MOST_POINTS = 1 << 21, FEWEST_ACROSS = 4 };

static size_t row_count(const lattice *points) {
    return points->counts[1] * points->counts[2];
}

static uint32_t *row_at(const lattice *points, size_t row) {
    return points->open_before + row * (points->counts[0] + 1);
}

static real3 point_at(const lattice *points, size_t row, size_t place) {
    const size_t layer = row / points->counts[1];
    return add3(points->first,
                product3(points->spacing, make3((double)place, (double)(row % points->counts[1]), (double)layer)));
}

static void choose_spacing(lattice *points, real3 sides, double volume) {
    double spacing = cbrt(volume / POINTS_INSIDE), all;
    do {
        all = 1;
        for (int axis = 0; axis < 3; axis++) {
            const double count = clamped(ceil(along(sides, axis) / spacing), FEWEST_ACROSS, MOST_POINTS);
            points->counts[axis] = (size_t)count;
            *component(&points->spacing, axis) = along(sides, axis) / count;
            all *= count;
        }
        spacing *= 1.1;
    } while (all > MOST_POINTS);
}

prill_status lattice_lay(lattice *points, const mesh *surface, double volume, real3 shift, prill_error *error) {
    const box3 bounds = mesh_bounds(surface);
    free(points->open_before);
    *points = (lattice){0};
    choose_spacing(points, subtract3(bounds.high, bounds.low), volume);
    points->first = add3(bounds.low, product3(points->spacing, shift));
    TRY(ALLOCATE(points->open_before, row_count(points) * (points->counts[0] + 1), error));
    for (size_t row = 0; row < row_count(points); row++) {
        uint32_t *before = row_at(points, row);
        for (size_t place = 0; place < points->counts[0]; place++)
            before[place + 1] = before[place] + mesh_encloses(surface, point_at(points, row, place));
        points->open += before[points->counts[0]];
    }
    return PRILL_OK;
}

typedef struct point_span {
    size_t first, end;
} point_span;

// The points along an axis that lie within `reach` of a sphere's centre.
static point_span span_along(const lattice *points, int axis, const prill_member *sphere, double reach) {
    const double middle = along(sphere->centre, axis) - along(points->first, axis);
    const double spacing = along(points->spacing, axis), count = (double)points->counts[axis];
    return (point_span){(size_t)clamped((middle - reach) / spacing + 1, 0, count),
                        (size_t)clamped((middle + reach) / spacing + 1, 0, count)};
}

static void close_span(const lattice *points, uint32_t *before, point_span span) {
    const uint32_t closed = before[span.end] - before[span.first];
    for (size_t place = span.first + 1; closed && place <= points->counts[0]; place++)
        before[place] = place < span.end ? before[span.first] : before[place] - closed;
}

static size_t visit_within(const lattice *points, const prill_member *sphere, bool closes) {
    const point_span layers = span_along(points, 2, sphere, sphere->radius);
    size_t found = 0;
    for (size_t z = layers.first; z < layers.end; z++) {
        const double height = points->first.z + (double)z * points->spacing.z - sphere->centre.z;
        const double disc = greatest(sphere->radius * sphere->radius - height * height, 0);
        const point_span rows = span_along(points, 1, sphere, sqrt(disc));
        for (size_t y = rows.first; y < rows.end; y++) {
            uint32_t *before = row_at(points, z * points->counts[1] + y);
            if (!before[points->counts[0]])
                continue;
            const double aside = points->first.y + (double)y * points->spacing.y - sphere->centre.y;
            const point_span span = span_along(points, 0, sphere, sqrt(greatest(disc - aside * aside, 0)));
            found += before[span.end] - before[span.first];
            if (closes)
                close_span(points, before, span);
        }
    }
    return found;
}

size_t lattice_open_within(const lattice *points, prill_member sphere) {
    return visit_within(points, &sphere, false);
}

void lattice_cover(lattice *points, prill_member sphere) {
    points->open -= visit_within(points, &sphere, true);
}

// Knuth's selection sampling.
size_t lattice_sample(const lattice *points, real3 *found, size_t most) {
    size_t taken = 0, left = points->open;
    for (size_t row = 0; row < row_count(points); row++) {
        const uint32_t *before = row_at(points, row);
        for (size_t place = 0; place < points->counts[0]; place++) {
            if (before[place + 1] == before[place])
                continue;
            if (random_uniform((random_key){.stream = points->open}, left).values[0] * (double)left <
                (double)(most - taken))
                found[taken++] = point_at(points, row, place);
            left--;
        }
    }
    return taken;
}
