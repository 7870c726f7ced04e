// The forces and torques on the walls, and their totals, from the device's exact sums.
#include "opencl/engine.h"

#include <string.h>

enum { MOST_STRIPES = 8, STRIPED_WALLS = 32 };

typedef int64_t load_bins[LOAD_COMPONENTS][LOAD_BINS];

static size_t words_in_a_set(const engine *self) {
    return 2 * (size_t)WALL_BINS * self->set.wall_stripes * self->walls.totals.count;
}

prill_status reserve_wall_loads(engine *self, const model *world, prill_error *error) {
    wall_keeping *held = &self->walls;
    const size_t count = world->walls.count;
    TRY(ARRAY_RESERVE(held->totals, count, error));
    held->totals.count = count;
    for (size_t w = 0; w < count; w++)
        held->totals.items[w] = (wall_totals){.impulse = world->walls.items[w].impulse,
                                              .angular_impulse = world->walls.items[w].angular_impulse};
    self->set.wall_stripes = (uint32_t)clamped(ratio(STRIPED_WALLS, (double)count), 1, MOST_STRIPES);
    TRY(ARRAY_RESERVE(held->bins, LOAD_SETS * words_in_a_set(self) + 1, error));
    return buffer_reserve(&self->device, BUFFER(self, wall_impulses), 4 * LOAD_SETS * words_in_a_set(self), error);
}

static size_t bytes_in_use(const engine *self, bool earlier_too) {
    return 4 * words_in_a_set(self) * (earlier_too && self->set.totals_walls ? LOAD_SETS : 1);
}

prill_status zero_wall_loads(engine *self, bool earlier_too, prill_error *error) {
    if (!self->set.measures_walls)
        return PRILL_OK;
    const size_t bytes = bytes_in_use(self, earlier_too);
    memset(self->walls.bins.items, 0, bytes);
    return buffer_write(&self->device, BUFFER(self, wall_impulses), self->walls.bins.items, bytes, error);
}

// Carrying leaves every bin but the last within half of the next one's unit. So no bin overflows, and equal sums have
// equal bins.
static void add_set(const engine *self, enum load_set set, size_t index, load_bins sum) {
    const int64_t base = 1 << BIN_SPACING;
    for (size_t stripe = 0; stripe < self->set.wall_stripes; stripe++) {
        const uint32_t *words = self->walls.bins.items + set * words_in_a_set(self) +
                                2 * (size_t)WALL_BINS * (stripe * self->set.wall_count + index);
        for (int part = 0; part < LOAD_COMPONENTS; part++) {
            for (int bin = 0; bin < LOAD_BINS; bin++, words += 2)
                sum[part][bin] += (int64_t)((uint64_t)words[1] << 32 | words[0]);
            for (int bin = 0; bin + 1 < LOAD_BINS; bin++) {
                const int64_t kept = ((sum[part][bin] + base / 2) & (base - 1)) - base / 2;
                sum[part][bin + 1] += (sum[part][bin] - kept) / base;
                sum[part][bin] = kept;
            }
        }
    }
}

static real3 vector_of(load_bins sum, int first_part, double unit) {
    real3 made = zero3();
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin < LOAD_BINS; bin++)
            *component(&made, axis) += ldexp((double)sum[first_part + axis][bin], BIN_SPACING * bin - 150) * unit;
    return made;
}

static real3 impulse_of(const engine *self, load_bins sum) {
    return vector_of(sum, 0, unit_of(self, 1, 1, -1));
}

static real3 moment_of(const engine *self, const wall *own, load_bins sum) {
    const real3 lever = wall_is_plain(own) ? subtract3(own->point, own->pivot) : zero3();
    return add3(vector_of(sum, 3, unit_of(self, 1, 2, -1)), cross3(lever, impulse_of(self, sum)));
}

prill_status read_wall_loads(engine *self, model *world, prill_error *error) {
    if (!self->set.measures_walls)
        return PRILL_OK;
    TRY(buffer_read(&self->device, BUFFER(self, wall_impulses), self->walls.bins.items, bytes_in_use(self, true),
                    error));
    for (size_t w = 0; w < world->walls.count; w++) {
        wall *own = &world->walls.items[w];
        load_bins last = {0};
        add_set(self, THIS_STEP, w, last);
        own->force = divide3(impulse_of(self, last), world->dt);
        own->torque = divide3(moment_of(self, own, last), world->dt);
        if (!self->set.totals_walls)
            continue;
        wall_totals *total = &self->walls.totals.items[w];
        add_set(self, THIS_STEP, w, total->bins);
        add_set(self, EARLIER_STEPS, w, total->bins);
        own->impulse = add3(total->impulse, impulse_of(self, total->bins));
        own->angular_impulse = add3(total->angular_impulse, moment_of(self, own, total->bins));
    }
    return PRILL_OK;
}
