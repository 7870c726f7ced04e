// Cells suit the usual spheres, which look only for usual ones at earlier places. A larger sphere looks for all that
// are smaller, so a boulder costs only the cells that it covers.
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
    double usual_reach;
    run_array runs;
    near_pair_array found;
    size_t *ends;
} search;

static double reach_within(const prill_sphere *sphere, double ahead) {
    return sphere->radius * (1 + 1e-12) + (ahead > 0 ? length3(sphere->velocity) * ahead : 0);
}

static prill_status look_around(search *self, uint32_t place, periods box, prill_error *error) {
    const ball own = self->balls[place];
    const bool is_usual = own.reach <= self->usual_reach;
    const double largest = greatest(own.reach, self->usual_reach);
    const box3 bounds = widened((box3){own.centre, own.centre}, own.reach + largest);
    TRY(grid_find(&self->cells, bounds.low, bounds.high, &self->runs, error));
    for (size_t r = 0; r < self->runs.count; r++) {
        const uint32_t from = self->runs.items[r].from;
        const uint32_t until = is_usual && place < self->runs.items[r].until ? place : self->runs.items[r].until;
        if (from >= until)
            continue;
        if (self->found.count + until - from > self->found.capacity)
            TRY(ARRAY_RESERVE(self->found, self->found.count + until - from, error));
        near_pair *found = self->found.items;
        size_t count = self->found.count;
        for (uint32_t other = from; other < until; other++) {
            const ball seen = self->balls[other];
            const real3 apart = nearest_separation(own.centre, seen.centre, &box);
            found[count] = (near_pair){place, other};
            count += (dot3(apart, apart) <= (own.reach + seen.reach) * (own.reach + seen.reach)) &
                     ((seen.reach < largest) | ((seen.reach == largest) & (other < place)));
        }
        self->found.count = count;
    }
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

static prill_status find(search *self, const model *contents, double ahead, near_pair_array *pairs,
                         prill_error *error) {
    const size_t count = contents->spheres.count;
    double total = 0, farthest = 0;
    for (size_t i = 0; i < count; i++) {
        const double reach = reach_within(&contents->spheres.items[i], ahead);
        total += reach;
        farthest = greatest(farthest, reach);
    }
    self->usual_reach = least(farthest, 1.3 * total / (double)count);
    TRY(grid_build(&self->cells, contents, 2 * self->usual_reach, error));
    TRY(ALLOCATE(self->balls, count, error));
    for (size_t place = 0; place < count; place++) {
        const prill_sphere *sphere = &contents->spheres.items[self->cells.order.items[place]];
        self->balls[place] = (ball){sphere->position, reach_within(sphere, ahead)};
    }
    const periods box = model_periods(contents);
    for (uint32_t place = 0; place < count; place++)
        TRY(look_around(self, place, box, error));
    for (size_t k = 0; k < self->found.count; k++) {
        const uint32_t one = self->cells.order.items[self->found.items[k].first];
        const uint32_t other = self->cells.order.items[self->found.items[k].second];
        self->found.items[k] = (near_pair){one < other ? one : other, one < other ? other : one};
    }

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
