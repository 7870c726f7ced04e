// Cells suit a typical sphere. Of two spheres, the one that reaches farther looks for the other, so a boulder costs
// only the cells that it covers.
#include "world/near_pairs.h"

#include "base/error.h"
#include "reference/grid.h"

#include <stdlib.h>

typedef struct ball {
    real3 centre;
    double reach;
} ball;

typedef struct search {
    grid cells;
    ball *balls; // in the grid's order
    run_array runs;
    near_pair_array found;
    size_t *ends;
} search;

static double reach_within(const prill_sphere *sphere, double ahead) {
    return sphere->radius * (1 + 1e-12) + (ahead > 0 ? length3(sphere->velocity) * ahead : 0);
}

static prill_status look_around(search *self, uint32_t place, periods box, prill_error *error) {
    const ball own = self->balls[place];
    const box3 bounds = widened((box3){own.centre, own.centre}, 2 * own.reach);
    const uint32_t *order = self->cells.order.items;
    TRY(grid_find(&self->cells, bounds.low, bounds.high, &self->runs, error));
    for (size_t r = 0; r < self->runs.count; r++) {
        const run places = self->runs.items[r];
        if (self->found.count + places.until - places.from > self->found.capacity)
            TRY(ARRAY_RESERVE(self->found, self->found.count + places.until - places.from, error));
        size_t count = self->found.count;
        for (uint32_t other = places.from; other < places.until; other++) {
            const ball seen = self->balls[other];
            real3 apart = subtract3(own.centre, seen.centre);
            if (4 * dot3(apart, apart) >= box.shortest_squared)
                apart = nearest_image(apart, box);
            self->found.items[count] = (near_pair){order[place], order[other]};
            count += (dot3(apart, apart) <= (own.reach + seen.reach) * (own.reach + seen.reach)) &
                     ((seen.reach < own.reach) | ((seen.reach == own.reach) & (other < place)));
        }
        self->found.count = count;
    }
    return PRILL_OK;
}

static uint32_t end_of(near_pair pair, bool is_lower) {
    return (pair.first < pair.second) == is_lower ? pair.first : pair.second;
}

// One pass of a counting sort, by the lower or the higher place.
static void sort_by_end(const near_pair_array *from, bool is_lower, size_t *ends, size_t places, near_pair *to) {
    for (size_t i = 0; i < places; i++)
        ends[i] = 0;
    for (size_t k = 0; k < from->count; k++)
        ends[end_of(from->items[k], is_lower)]++;
    for (size_t i = 1; i < places; i++)
        ends[i] += ends[i - 1];
    for (size_t k = from->count; k-- > 0;) {
        const near_pair pair = from->items[k];
        to[--ends[end_of(pair, is_lower)]] = (near_pair){end_of(pair, true), end_of(pair, false)};
    }
}

static prill_status find(search *self, const model *contents, double ahead, near_pair_array *pairs,
                         prill_error *error) {
    const size_t count = contents->spheres.count;
    double mean_reach = 0;
    for (size_t i = 0; i < count; i++)
        mean_reach += reach_within(&contents->spheres.items[i], ahead) / (double)count;
    TRY(grid_build(&self->cells, contents, 2.5 * mean_reach, error));
    TRY(ALLOCATE(self->balls, count, error));
    for (size_t place = 0; place < count; place++) {
        const prill_sphere *sphere = &contents->spheres.items[self->cells.order.items[place]];
        self->balls[place] = (ball){sphere->position, reach_within(sphere, ahead)};
    }
    const periods box = model_periods(contents);
    for (uint32_t place = 0; place < count; place++)
        TRY(look_around(self, place, box, error));

    TRY(ALLOCATE(self->ends, count, error));
    TRY(ARRAY_RESERVE(*pairs, self->found.count, error));
    pairs->count = self->found.count;
    sort_by_end(&self->found, false, self->ends, count, pairs->items);
    sort_by_end(pairs, true, self->ends, count, self->found.items);
    const near_pair_array spare = *pairs;
    *pairs = self->found;
    self->found = spare;
    return PRILL_OK;
}

prill_status find_near_pairs(const model *contents, double ahead, near_pair_array *pairs, prill_error *error) {
    pairs->count = 0;
    if (contents->spheres.count < 2)
        return PRILL_OK;
    search self = {0};
    const prill_status status = find(&self, contents, ahead, pairs, error);
    grid_release(&self.cells);
    free(self.balls);
    free(self.runs.items);
    free(self.found.items);
    free(self.ends);
    return status;
}
