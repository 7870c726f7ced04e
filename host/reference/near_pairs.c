// Spheres whose reaches are within a factor of two share a level of cells. Each looks for partners in its own level and
// the coarser ones, where few can be near it, so no mix of sizes is slow. Cells are hashed, so no layout is either.
#include "reference/near_pairs.h"

#include "base/error.h"
#include "model/bonds.h"
#include "model/cell.h"
#include "model/cells.h"
#include "model/clumps.h"

#include <stdlib.h>

enum { LEVELS = 64 };

typedef struct ball {
    real3 centre;
    double reach;
    uint32_t sphere, level;
} ball;

typedef struct level {
    double reach; // the greatest, or zero if the level is empty
    cell_row rows[3];
    uint32_t *starts; // the first ball of each bucket, and one more for the end
    size_t count, buckets;
} level;

typedef struct search {
    const model *contents;
    double ahead, gap, farthest;
    periods box;
    triangular upright;   // takes a tilted domain to one in which cells repeat along the axes
    real3 widening;       // of a ball, by that
    triangular gradient;  // of the domain's flow
    level levels[LEVELS]; // the coarsest first
    uint32_t *starts;     // of all the levels
    ball *balls;          // by level, and then by bucket
    near_pair_array found;
    size_t *ends;
} search;

static double reach_within(const search *self, const prill_sphere *sphere) {
    const double standing = (sphere->radius + self->gap / 2) * (1 + 1e-12);
    if (!(self->ahead > 0))
        return standing;
    const real3 position = subtract3(sphere->position, self->contents->domain.min);
    const double reach =
        standing + length3(peculiar_velocity(sphere->velocity, position, self->gradient)) * self->ahead;
    return self->box.deforms ? reach * (1 + 2 * triangular_reach(self->gradient) * self->ahead) : reach;
}

static ball ball_of(const search *self, size_t place) {
    const prill_sphere *sphere = &self->contents->spheres.items[place];
    const double reach = reach_within(self, sphere);
    const int halvings = 2 * reach > self->farthest ? 0 : ilogb(self->farthest / reach);
    return (ball){sphere->position, reach, (uint32_t)place,
                  halvings >= 0 && halvings < LEVELS ? (uint32_t)halvings : LEVELS - 1};
}

static inline size_t bucket_at(const level *grid, int64_t x, int64_t y, int64_t z) {
    return hash_of_cell(grid->rows, 0, x, y, z) & (grid->buckets - 1);
}

static uint32_t *start_for(const search *self, ball own) {
    const level *grid = &self->levels[own.level];
    const real3 at = times_vector(self->upright, own.centre);
    return &grid->starts[bucket_at(grid, cell_at(grid->rows[0], at.x), cell_at(grid->rows[1], at.y),
                                   cell_at(grid->rows[2], at.z))];
}

static void choose_cells(level *grid, real3 period) {
    for (int axis = 0; axis < 3; axis++)
        grid->rows[axis] = cells_of_width(0, 2 * grid->reach, along(period, axis));
    for (grid->buckets = 4; grid->buckets < 2 * grid->count;)
        grid->buckets *= 2;
}

// Returns the number of buckets in all.
static size_t plan_levels(search *self) {
    const sphere_array *spheres = &self->contents->spheres;
    for (size_t i = 0; i < spheres->count; i++)
        self->farthest = greatest(self->farthest, reach_within(self, &spheres->items[i]));
    for (size_t i = 0; i < spheres->count; i++) {
        const ball own = ball_of(self, i);
        self->levels[own.level].reach = greatest(self->levels[own.level].reach, own.reach);
        self->levels[own.level].count++;
    }
    size_t buckets = 0;
    for (level *grid = self->levels; grid < self->levels + LEVELS; buckets += grid++->buckets)
        if (grid->count)
            choose_cells(grid, self->box.length);
    return buckets;
}

// A counting sort.
static prill_status sort_balls(search *self, prill_error *error) {
    const size_t count = self->contents->spheres.count, buckets = plan_levels(self);
    TRY(ALLOCATE(self->starts, buckets + 1, error));
    TRY(ALLOCATE(self->balls, count, error));
    for (size_t k = 0, first = 0; k < LEVELS; first += self->levels[k++].buckets)
        self->levels[k].starts = self->starts + first;
    for (size_t i = 0; i < count; i++)
        ++*start_for(self, ball_of(self, i));
    for (size_t bucket = 1; bucket <= buckets; bucket++)
        self->starts[bucket] += self->starts[bucket - 1];
    for (size_t i = count; i-- > 0;) {
        const ball own = ball_of(self, i);
        self->balls[--*start_for(self, own)] = own;
    }
    return PRILL_OK;
}

// Tries the balls that come before `own` in the buckets from `first` to `last`.
static inline prill_status try_buckets(search *self, const ball *own, const uint32_t *first, const uint32_t *last,
                                       prill_error *error) {
    const ball *from = self->balls + first[0], *end = self->balls + last[1], *until = own < end ? own : end;
    if (from >= until)
        return PRILL_OK;
    size_t count = self->found.count;
    if (count + (size_t)(until - from) > self->found.capacity)
        TRY(ARRAY_RESERVE(self->found, count + (size_t)(until - from), error));
    for (const ball *seen = from; seen < until; seen++) {
        const real3 apart = nearest_separation(own->centre, seen->centre, &self->box);
        self->found.items[count] = own->sphere < seen->sphere ? (near_pair){own->sphere, seen->sphere}
                                                              : (near_pair){seen->sphere, own->sphere};
        count += dot3(apart, apart) <= (own->reach + seen->reach) * (own->reach + seen->reach);
    }
    self->found.count = count;
    return PRILL_OK;
}

// A row of cells is one run of buckets, unless it meets a periodic face or the end of the table.
static prill_status look_in_row(search *self, const ball *own, const level *grid, const int64_t span[2], int64_t y,
                                int64_t z, prill_error *error) {
    for (int64_t x = span[0], length; x <= span[1]; x += length) {
        const int64_t cell = wrapped_cell(grid->rows[0], x);
        const size_t bucket = bucket_at(grid, cell, y, z);
        const int64_t to_end = (int64_t)(grid->buckets - bucket), to_face = grid->rows[0].count - cell;
        length = span[1] - x < to_end ? span[1] - x + 1 : to_end;
        length = grid->rows[0].count && to_face < length ? to_face : length;
        TRY(try_buckets(self, own, grid->starts + bucket, grid->starts + bucket + length - 1, error));
    }
    return PRILL_OK;
}

static prill_status look_in_level(search *self, const ball *own, const level *grid, prill_error *error) {
    int64_t spans[3][2] = {{0}};
    const real3 at = times_vector(self->upright, own->centre);
    const real3 widths = scale3(self->widening, own->reach + grid->reach);
    for (int axis = 0; axis < (int)self->contents->dimensions; axis++) {
        spans[axis][0] = cell_at(grid->rows[axis], along(at, axis) - along(widths, axis));
        spans[axis][1] = cell_at(grid->rows[axis], along(at, axis) + along(widths, axis));
    }
    for (int64_t z = spans[2][0]; z <= spans[2][1]; z++)
        for (int64_t y = spans[1][0]; y <= spans[1][1]; y++)
            TRY(look_in_row(self, own, grid, spans[0], y, z, error));
    return PRILL_OK;
}

// One pass of a counting sort, by the lower or the higher place.
static void sort_by_end(const near_pair_array *from, bool is_lower, size_t *ends, size_t places, near_pair *to) {
    for (size_t i = 0; i < places; i++)
        ends[i] = 0;
    for (size_t k = 0; k < from->count; k++)
        ends[is_lower ? from->items[k].first : from->items[k].second]++;
    for (size_t i = 1; i < places; i++)
        ends[i] += ends[i - 1];
    for (size_t k = from->count; k-- > 0;) {
        const near_pair pair = from->items[k];
        to[--ends[is_lower ? pair.first : pair.second]] = pair;
    }
}

// Two cells of one search may share a bucket, so a pair may have been found twice. Members of one clump never meet.
static prill_status list_in_order(search *self, near_pair_array *pairs, prill_error *error) {
    const size_t count = self->contents->spheres.count;
    TRY(ALLOCATE(self->ends, count, error));
    TRY(ARRAY_RESERVE(*pairs, self->found.count, error));
    pairs->count = self->found.count;
    sort_by_end(&self->found, false, self->ends, count, pairs->items);
    sort_by_end(pairs, true, self->ends, count, self->found.items);
    const near_pair *sorted = self->found.items;
    pairs->count = 0;
    for (size_t k = 0; k < self->found.count; k++)
        if ((!k || sorted[k].first != sorted[k - 1].first || sorted[k].second != sorted[k - 1].second) &&
            !model_are_one_clump(self->contents, sorted[k].first, sorted[k].second))
            pairs->items[pairs->count++] = sorted[k];
    return PRILL_OK;
}

static prill_status find(search *self, near_pair_array *pairs, prill_error *error) {
    TRY(sort_balls(self, error));
    for (const ball *own = self->balls; own < self->balls + self->contents->spheres.count; own++)
        for (const level *grid = self->levels; grid <= self->levels + own->level; grid++)
            if (grid->count)
                TRY(look_in_level(self, own, grid, error));
    return list_in_order(self, pairs, error);
}

prill_status find_near_pairs(const model *contents, double ahead, double gap, near_pair_array *pairs,
                             prill_error *error) {
    pairs->count = 0;
    if (contents->spheres.count < 2)
        return PRILL_OK;
    search self = {.contents = contents,
                   .ahead = ahead,
                   .gap = gap,
                   .box = model_periods(contents),
                   .upright = upright_shear(model_edges(contents)),
                   .gradient = model_velocity_gradient(contents)};
    const real3 tilt = self.upright.tilt;
    self.widening = make3(length3(make3(1, tilt.x, tilt.y)), hypot(1, tilt.z), 1);
    const prill_status status = find(&self, pairs, error);
    free(self.starts);
    free(self.balls);
    free(self.found.items);
    free(self.ends);
    return status;
}

static uint64_t rank_of(near_pair pair) {
    return (uint64_t)pair.first << 32 | pair.second;
}

// A merge, since bonds are in the same order.
prill_status add_bonded_pairs(const model *contents, near_pair_array *pairs, prill_error *error) {
    if (!model_has_bonds(contents))
        return PRILL_OK;
    near_pair_array all = {0};
    TRY(ARRAY_RESERVE(all, pairs->count + contents->bonds.count, error));
    size_t next = 0;
    for (size_t k = 0; k < contents->bonds.count; k++) {
        prill_sphere *spheres[2];
        if (!bond_holds(contents, &contents->bonds.items[k], spheres))
            continue;
        const near_pair joined = {(uint32_t)(spheres[0] - contents->spheres.items),
                                  (uint32_t)(spheres[1] - contents->spheres.items)};
        for (; next < pairs->count && rank_of(pairs->items[next]) <= rank_of(joined); next++)
            if (rank_of(pairs->items[next]) < rank_of(joined))
                all.items[all.count++] = pairs->items[next];
        all.items[all.count++] = joined;
    }
    while (next < pairs->count)
        all.items[all.count++] = pairs->items[next++];
    free(pairs->items);
    *pairs = all;
    return PRILL_OK;
}

double overlap_of(const model *contents, near_pair pair) {
    const prill_sphere *one = &contents->spheres.items[pair.first], *other = &contents->spheres.items[pair.second];
    const periods box = model_periods(contents);
    return one->radius + other->radius - length3(nearest_separation(one->position, other->position, &box));
}
