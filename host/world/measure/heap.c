// The slope of a heap. Its base is divided into rings about its axis, and those into columns. The rings' heights show
// where the flank lies, and a cone is then fitted to the outermost sphere of each column there.
#include "base/error.h"
#include "model/probes.h"
#include "world/measure/arrangement.h"
#include "world/measure/cell_numbers.h"

#include <stdlib.h>

// In mean diameters. Rings are narrow, so that a small heap has several. Columns are long, so that each has a sphere
// close to the heap's outline, and all are of one size, so that the outermost lies equally far out in each.
#define RING_WIDTH 2.0
#define COLUMN_LENGTH 4.0
#define OUTLIER_HEIGHT 3.0 // a column that is so far off the cone has a lump or a hole

#define SPARED_SHARE 0.15 // of the height, at the tip and at the foot, both of which are rounded
#define CLIFF_SLOPE 3.0   // a drop so steep is the side of a stream, or of what still stands in a tube

enum { FITS = 16 };

// In the half plane through the axis. Heights are above the probe's point.
typedef struct heap_sphere {
    cell_place place; // of its column
    double distance, height, radius;
    uint32_t column;
} heap_sphere;

typedef struct heap_point {
    double distance, height;
} heap_point;

// In a distributed world each rank has the spheres of some columns, and the tops of all.
typedef struct heap {
    communicator *ranks;
    ARRAY(heap_sphere) spheres;
    double diameter, greatest_diameter;
    double width; // of a ring
    bool is_round;
    cell_numbers columns;      // by ring and sector
    ARRAY(heap_point) tops;    // of the columns
    ARRAY(heap_point) profile; // the middle of each ring, and the median of its tops
} heap;

// The height is `apex` less `slope` times the distance.
typedef struct cone {
    double apex, slope;
} cone;

// Sauter's, which neither dust nor one boulder decides.
static double mean_diameter(const model *contents, const probe *which) {
    long_sum powers[2] = {0};
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        const double square = probe_takes(which, sphere) ? sphere->radius * sphere->radius : 0;
        powers[0] = long_plus(powers[0], square);
        powers[1] = long_plus(powers[1], square * sphere->radius);
    }
    ranks_add_long(contents->ranks, powers, COUNT_OF(powers));
    return 2 * ratio(powers[1].value, powers[0].value);
}

static double sectors_in(const heap *self, double ring) {
    return self->is_round ? greatest(rint(M_PI * (2 * ring + 1) * RING_WIDTH / COLUMN_LENGTH), 1) : 1;
}

// A long heap's "rings" are pairs of strips along its ridge.
static prill_status enter_sphere(heap *self, real3 offset, double radius, prill_error *error) {
    const double distance = self->is_round ? hypot(offset.x, offset.y) : fabs(offset.x);
    const double ring = floor(distance / self->width);
    cell_place place = {{(int64_t)ring, offset.x < 0, (int64_t)floor(offset.y / (COLUMN_LENGTH * self->diameter))}};
    if (self->is_round) {
        const double sectors = sectors_in(self, ring), turn = atan2(offset.y, offset.x) / (2 * M_PI) + 0.5;
        place = (cell_place){{(int64_t)ring, (int64_t)least(turn * sectors, sectors - 1)}};
    }
    heap_sphere made = {place, distance, offset.z, radius, 0};
    self->greatest_diameter = greatest(self->greatest_diameter, 2 * radius);
    return ARRAY_PUSH(self->spheres, made, error);
}

static prill_status enter_spheres(heap *self, const model *contents, const probe *which, prill_error *error) {
    const real3 up = which->normal, point = subtract3(which->point, contents->origin);
    const real3 ridge = contents->dimensions == 2 ? axis_vector(2) : which->ridge;
    self->is_round = length3(ridge) == 0;
    self->diameter = mean_diameter(contents, which);
    self->width = RING_WIDTH * self->diameter;
    const real3 across = unit3(cross3(self->is_round ? axis_vector((longest_axis(up) + 2) % 3) : ridge, up));
    const real3 lengthwise = cross3(up, across);
    const periods box = model_periods(contents);
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        const real3 apart = nearest_separation(sphere->position, point, &box);
        const real3 offset = make3(dot3(apart, across), dot3(apart, lengthwise), dot3(apart, up));
        if (probe_takes(which, sphere) && offset.z > -sphere->radius && length3(offset) < 1e15 * self->width)
            TRY(enter_sphere(self, offset, sphere->radius, error));
    }
    self->greatest_diameter = ranks_greatest(self->ranks, self->greatest_diameter);
    TRY(collect_by_cell(self->ranks, ROWS_OF(self->spheres), error));
    TRY(cell_numbers_open(&self->columns, self->spheres.count, error));
    for (heap_sphere *own = self->spheres.items; own < self->spheres.items + self->spheres.count; own++)
        TRY(number_cell(&self->columns, own->place, &own->column, error));
    return ARRAY_RESERVE(self->tops, self->columns.places.count + 1, error);
}

static int compare_spheres(const void *a, const void *b) {
    const heap_sphere *one = a, *other = b;
    return one->column != other->column   ? compare_words(one->column, other->column)
           : one->height != other->height ? compare_numbers(one->height, other->height)
                                          : compare_numbers(one->distance, other->distance);
}

// A column ends at its first gap, and what is above that is in flight. No sphere of another column makes such a gap.
static void drop_flying(heap *self) {
    heap_sphere *spheres = self->spheres.items;
    if (self->spheres.count)
        qsort(spheres, self->spheres.count, sizeof *spheres, compare_spheres);
    size_t kept = 0;
    double top = 0;
    for (size_t i = 0; i < self->spheres.count; i++) {
        const bool is_lowest = !kept || spheres[kept - 1].column != spheres[i].column;
        if (!is_lowest && spheres[i].height - spheres[i].radius - top > self->greatest_diameter + self->diameter)
            continue;
        top = greatest(is_lowest ? -INFINITY : top, spheres[i].height + spheres[i].radius);
        spheres[kept++] = spheres[i];
    }
    self->spheres.count = kept;
}

// Where a cone of this slope rests on each column, as a height above the centre of the sphere that it touches.
static void find_tops(heap *self, double slope) {
    const double secant = hypot(1, slope);
    for (self->tops.count = 0; self->tops.count < self->columns.places.count; self->tops.count++)
        self->tops.items[self->tops.count] = (heap_point){0, -INFINITY};
    for (const heap_sphere *own = self->spheres.items; own < self->spheres.items + self->spheres.count; own++) {
        const heap_point top = {own->distance, own->height + own->radius * secant};
        heap_point *best = &self->tops.items[own->column];
        if (top.height + slope * top.distance > best->height + slope * best->distance)
            *best = top;
    }
}

static int compare_tops(const void *a, const void *b) {
    const heap_point *one = a, *other = b;
    return one->distance != other->distance ? compare_numbers(one->distance, other->distance)
                                            : compare_numbers(one->height, other->height);
}

// Their order then owes nothing to the spheres' ids, or to the ranks.
static prill_status pool_tops(heap *self, prill_error *error) {
    TRY(ranks_pool(self->ranks, ROWS_OF(self->tops), error));
    qsort(self->tops.items, self->tops.count, sizeof(heap_point), compare_tops);
    return PRILL_OK;
}

// It ends before the first ring that is empty, or less than half as well covered as one within it. What lies beyond has
// rolled away.
static prill_status find_profile(heap *self, prill_error *error) {
    drop_flying(self);
    find_tops(self, 0);
    for (size_t c = 0; c < self->tops.count; c++)
        self->tops.items[c].distance = (double)self->columns.places.items[c].along[0];
    TRY(pool_tops(self, error));
    const size_t count = self->tops.count;
    const heap_point *tops = self->tops.items;
    double best_cover = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const double ring = tops[first].distance;
        while (end < count && tops[end].distance == ring)
            end++;
        const double cover = (double)(end - first) / sectors_in(self, ring);
        const heap_point middle = {(ring + 0.5) * self->width, tops[(first + end - 1) / 2].height};
        const heap_point *last = first ? &self->profile.items[self->profile.count - 1] : NULL;
        if (last &&
            (middle.distance - last->distance > self->width + 1.5 * self->greatest_diameter || cover < best_cover / 2 ||
             middle.height - last->height > CLIFF_SLOPE * greatest(self->width, self->greatest_diameter)))
            break;
        best_cover = greatest(best_cover, cover);
        TRY(ARRAY_PUSH(self->profile, middle, error));
    }
    return PRILL_OK;
}

// The rings from the highest to the lowest outside it.
typedef struct flank {
    const heap_point *peak, *foot;
} flank;

static double relief_of(flank side) {
    return side.peak->height - side.foot->height;
}

static flank flank_from(const heap *self, const heap_point *first) {
    flank side = {first, first};
    for (const heap_point *ring = first; ring < self->profile.items + self->profile.count; ring++)
        if (ring->height > side.peak->height)
            side = (flank){ring, ring};
        else if (ring->height < side.foot->height)
            side.foot = ring;
    return side;
}

// It lies outside the last cliff that has one there.
static flank find_flank(const heap *self) {
    for (const heap_point *ring = self->profile.items + self->profile.count - 2; ring > self->profile.items; ring--) {
        const double drop = ring[-1].height - ring->height, next_drop = ring->height - ring[1].height;
        if (drop > CLIFF_SLOPE * greatest(1.5 * self->diameter, next_drop) &&
            relief_of(flank_from(self, ring)) > 2 * self->diameter)
            return flank_from(self, ring);
    }
    return flank_from(self, self->profile.items);
}

// Where the flank first falls to a share of its relief.
static heap_point point_on_flank(flank side, double share) {
    const double height = side.foot->height + share * relief_of(side);
    const heap_point *outer = side.peak + 1;
    while (outer->height > height)
        outer++;
    const double back = (height - outer->height) / (outer[-1].height - outer->height);
    return (heap_point){outer->distance + back * (outer[-1].distance - outer->distance), height};
}

static double biweight(double share) {
    return fabs(share) < 1 ? (1 - share * share) * (1 - share * share) : 0;
}

// Least squares, with Tukey's weights. The ends of the span weigh less too, so that it does not matter where they cut
// the terraces of an ordered heap.
static cone refitted(const heap *self, cone before, double middle, double half_span) {
    double weights = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (const heap_point *top = self->tops.items; top < self->tops.items + self->tops.count; top++) {
        const double aside = top->distance - middle, above = top->height + before.slope * top->distance - before.apex;
        const double weight = greatest(1 - aside * aside / (half_span * half_span), 0) *
                              biweight(above / (OUTLIER_HEIGHT * self->diameter * hypot(1, before.slope)));
        weights += weight, x += weight * aside, y += weight * above;
        xx += weight * aside * aside, xy += weight * aside * above;
    }
    const double spread = weights * xx - x * x;
    if (!(spread > 1e-6 * weights * weights * half_span * half_span))
        return (cone){NAN, NAN};
    const double rise = (weights * xy - x * y) / spread;
    return (cone){before.apex + (y - rise * x) / weights - rise * middle, before.slope - rise};
}

// A bed with no flank to speak of is fitted whole.
static prill_status fit_slope(heap *self, double *degrees, prill_error *error) {
    const flank side = find_flank(self);
    const bool is_level = relief_of(side) < self->diameter / 2;
    const heap_point inner = is_level ? (heap_point){0, side.peak->height} : point_on_flank(side, 1 - SPARED_SHARE);
    const heap_point outer = is_level
                                 ? (heap_point){self->profile.items[self->profile.count - 1].distance, inner.height}
                                 : point_on_flank(side, SPARED_SHARE);
    const double slope = (inner.height - outer.height) / (outer.distance - inner.distance);
    cone fitted = {inner.height + slope * inner.distance, slope};
    for (int k = 0; k < FITS && !isnan(fitted.slope); k++) {
        find_tops(self, fitted.slope);
        TRY(pool_tops(self, error));
        fitted = refitted(self, fitted, (inner.distance + outer.distance) / 2,
                          (outer.distance - inner.distance) / 2 + self->width);
    }
    *degrees = atan(fitted.slope) / radians(1);
    return PRILL_OK;
}

prill_status find_heap_degrees(const model *contents, const probe *which, double *degrees, prill_error *error) {
    heap self = {.ranks = contents->ranks};
    *degrees = NAN;
    prill_status status = enter_spheres(&self, contents, which, error);
    if (status == PRILL_OK)
        status = find_profile(&self, error);
    if (status == PRILL_OK && self.profile.count > 1)
        status = fit_slope(&self, degrees, error);
    free(self.spheres.items);
    cell_numbers_release(&self.columns);
    free(self.tops.items);
    free(self.profile.items);
    return status;
}
