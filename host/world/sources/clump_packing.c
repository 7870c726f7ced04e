// Clumps are dropped at random places and turns, the largest first. Where that would be slow or would jam, they are
// dropped shrunken, and pushed apart as they grow.
#include "world/sources/clump_packing.h"

#include "base/error.h"
#include "world/sources/clump_relax.h"

#include <stdlib.h>

#define LOOSE_FRACTION 0.15  // at which a place is soon found, for all but the longest clumps
#define DENSEST_FRACTION 0.6 // of those that are tried; few shapes come clear of each other at more
#define USUAL_SHRINKING 0.7

enum {
    TRIES_IN_A_FILL = 2000,
    TRIES_IN_A_BATCH = 300,
    MEAN_TRIES = 30,
    SPARE_TRIES = 100000, // of members, on top of that mean
};

prill_status read_clump_sizes(const model *world, const prill_fill_def *def, recipe *makes, prill_error *error) {
    if (def->shape >= world->templates.count)
        return FAIL(error, PRILL_BAD_INPUT, "the world has no template of the index %u", def->shape);
    if (def->min_radius != 0 || def->max_radius != 0 || def->sieve_count)
        return FAIL(error, PRILL_BAD_INPUT, "clumps take sizes, not radii or sieves");
    const bool has_sizes = def->min_size != 0 || def->max_size != 0;
    makes->has_clump = true;
    makes->shape = def->shape;
    makes->min_size = has_sizes ? def->min_size : 1;
    makes->max_size = has_sizes ? def->max_size : 1;
    const double radius = equivalent_radius(template_in(world, makes));
    makes->sizes = (grading){.min_radius = makes->min_size * radius, .max_radius = makes->max_size * radius};
    if (!(makes->sizes.min_radius > 0 && makes->min_size <= makes->max_size) || isinf(makes->sizes.max_radius))
        return FAIL(error, PRILL_BAD_INPUT, "the sizes of clumps must be positive and finite, with the smaller first");
    return PRILL_OK;
}

static double size_for(const model *world, const recipe *makes, const prill_sphere *whole) {
    return clamped(whole->radius / equivalent_radius(template_in(world, makes)), makes->min_size, makes->max_size);
}

prill_clump placed_clump(const model *world, const recipe *makes, const prill_sphere *whole, quaternion turn) {
    return (prill_clump){.shape = makes->shape,
                         .material = whole->material,
                         .fixed = whole->fixed,
                         .size = size_for(world, makes, whole),
                         .mass = makes->prototype.mass,
                         .position = whole->position,
                         .velocity = whole->velocity,
                         .acceleration = whole->acceleration,
                         .spin = whole->spin,
                         .orientation = {1 + turn.dip, turn.axial.x, turn.axial.y, turn.axial.z}};
}

typedef struct packing {
    const grain_order *order;
    clump_space space;
    pose_array wanted, placed, best;
} packing;

static int larger_first(const void *first, const void *second) {
    const clump_pose *a = first, *b = second;
    return a->size != b->size ? compare_numbers(b->size, a->size) : (a->drawn > b->drawn) - (a->drawn < b->drawn);
}

static int drawn_first(const void *first, const void *second) {
    const clump_pose *a = first, *b = second;
    return (a->drawn > b->drawn) - (a->drawn < b->drawn);
}

// Drops those of the wanted clumps that are not yet placed. Both lists are in the same order.
static prill_status scatter(packing *self, double scale, int mean_tries, prill_error *error) {
    const size_t before = self->placed.count, count = self->wanted.count - before;
    const uint64_t spare = SPARE_TRIES / self->space.member_count + TRIES_IN_A_FILL;
    uint64_t last_draw = self->space.draws + spare;
    for (size_t i = 0, next = 0; i < self->wanted.count && count; i++) {
        clump_pose grain = self->wanted.items[i];
        if (next < before && self->placed.items[next].drawn == grain.drawn) {
            next++;
            continue;
        }
        last_draw += (uint64_t)space_draws_for(&self->space.room, mean_tries);
        if (!find_pose(&self->space, self->order->key, TRIES_IN_A_FILL, last_draw, scale, &grain))
            continue;
        TRY(clump_occupy(&self->space, &grain, scale, error));
        TRY(ARRAY_PUSH(self->placed, grain, error));
    }
    return PRILL_OK;
}

static void keep_if_best(packing *self) {
    if (self->placed.count <= self->best.count)
        return;
    const pose_array worse = self->best;
    self->best = self->placed;
    self->placed = worse;
}

static prill_status attempt(packing *self, double scale, prill_error *error) {
    self->placed.count = 0;
    clump_space_empty(&self->space);
    TRY(scatter(self, scale, MEAN_TRIES, error));
    if (scale < 1) {
        TRY(grow_clumps(&self->space, scale, &self->placed, error));
        TRY(scatter(self, 1, MEAN_TRIES, error));
    }
    keep_if_best(self);
    return PRILL_OK;
}

static prill_status begin(packing *self, size_t count, prill_error *error) {
    const grain_order *order = self->order;
    for (size_t i = 0; i < count; i++) {
        const clump_pose grain = {.size = size_for(order->world, order->makes, &order->wholes->items[i]), .drawn = i};
        TRY(ARRAY_PUSH(self->wanted, grain, error));
    }
    return clump_space_create(&self->space, order->world, order->index, order->makes, order->surface, count, error);
}

static prill_status fill(packing *self, double fraction, prill_error *error) {
    TRY(begin(self, (size_t)ceil((double)self->order->wholes->count * least(1, DENSEST_FRACTION / fraction)), error));
    qsort(self->wanted.items, self->wanted.count, sizeof(clump_pose), larger_first);
    if (fraction <= LOOSE_FRACTION)
        TRY(attempt(self, 1, error));
    if (self->best.count < self->wanted.count)
        TRY(attempt(self, least(cbrt(LOOSE_FRACTION / least(fraction, DENSEST_FRACTION)), USUAL_SHRINKING), error));
    if (self->best.count)
        qsort(self->best.items, self->best.count, sizeof(clump_pose), drawn_first);
    return PRILL_OK;
}

static prill_status take_turns(packing *self, prill_error *error) {
    TRY(begin(self, self->order->wholes->count, error));
    for (clump_pose *grain = self->wanted.items; grain < self->wanted.items + self->wanted.count; grain++) {
        if (!find_pose(&self->space, self->order->key, TRIES_IN_A_BATCH, UINT64_MAX, 1, grain))
            break;
        TRY(clump_occupy(&self->space, grain, 1, error));
        TRY(ARRAY_PUSH(self->best, *grain, error));
    }
    return PRILL_OK;
}

// The best are in the order in which they were drawn.
static prill_status finish(packing *self, prill_status status, prill_error *error) {
    sphere_array *wholes = self->order->wholes;
    wholes->count = self->order->turns->count = 0;
    for (size_t i = 0; i < self->best.count && status == PRILL_OK; i++) {
        wholes->items[i] = wholes->items[self->best.items[i].drawn];
        wholes->items[wholes->count++].position = self->best.items[i].position;
        status = ARRAY_PUSH(*self->order->turns, self->best.items[i].turn, error);
    }
    space_release(&self->space.room);
    free(self->wanted.items);
    free(self->placed.items);
    free(self->best.items);
    return status;
}

prill_status pack_clumps(const grain_order *order, double fraction, prill_error *error) {
    packing self = {.order = order};
    return finish(&self, order->wholes->count ? fill(&self, fraction, error) : PRILL_OK, error);
}

prill_status place_clumps_in_turn(const grain_order *order, prill_error *error) {
    packing self = {.order = order};
    return finish(&self, order->wholes->count ? take_turns(&self, error) : PRILL_OK, error);
}
