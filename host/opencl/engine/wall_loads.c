// The forces and torques on the walls, and their totals, from the device's exact sums.
#include "opencl/engine/ranks/ranks.h"

#include <string.h>

enum { MOST_STRIPES = 8, STRIPED_WALLS = 32 };

typedef int64_t load_bins[LOAD_COMPONENTS][LOAD_BINS];

static size_t words_in_a_set(const engine *self) {
    return 2 * (size_t)WALL_BINS * self->set.wall_stripes * self->walls.totals.count;
}

static wall_totals totals_so_far(const wall *own) {
    wall_totals made = {0};
    for (int axis = 0; axis < 3; axis++) {
        made.before[axis] = (long_sum){along(own->impulse, axis), along(own->impulse_remainder, axis)};
        made.before[3 + axis] = (long_sum){along(own->angular_impulse, axis), along(own->angular_remainder, axis)};
    }
    made.before[LOAD_WORK] = own->work;
    made.before[LOAD_WEAR] = own->wear;
    return made;
}

prill_status reserve_wall_loads(engine *self, const model *world, prill_error *error) {
    wall_keeping *held = &self->walls;
    const size_t count = world->walls.count;
    TRY(ARRAY_RESERVE(held->totals, count, error));
    held->totals.count = count;
    for (size_t w = 0; w < count; w++)
        held->totals.items[w] = totals_so_far(&world->walls.items[w]);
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

prill_status hold_wall_loads(engine *self, prill_error *error) {
    const size_t bytes = self->set.measures_walls ? bytes_in_use(self, false) : 0;
    return buffer_read(&self->device, BUFFER(self, wall_impulses), self->walls.bins.items, bytes, error);
}

prill_status restore_wall_loads(engine *self, prill_error *error) {
    const size_t bytes = self->set.measures_walls ? bytes_in_use(self, false) : 0;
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

typedef struct summed_load {
    real3 impulse, moment;
    real3 impulse_remainder, moment_remainder;
    long_sum work, wear;
} summed_load;

static long_sum plus_bins(long_sum sum, const int64_t bins[LOAD_BINS], double unit) {
    for (int bin = 0; bin < LOAD_BINS; bin++)
        sum = long_plus(sum, ldexp((double)bins[bin], BIN_SPACING * bin - 150) * unit);
    return sum;
}

// A plain wall's moments are taken about its point, which may not be its pivot.
static summed_load sum_of(const engine *self, const wall *own, const wall_totals *total) {
    const real3 lever = wall_is_plain(own) ? subtract3(own->point, own->pivot) : zero3();
    const double unit = unit_of(self, 1, 1, -1);
    real3 since;
    for (int axis = 0; axis < 3; axis++)
        *component(&since, axis) = plus_bins((long_sum){0}, total->bins[axis], unit).value;
    const double energy = unit_of(self, 1, 2, -2);
    summed_load made = {.work = plus_bins(total->before[LOAD_WORK], total->bins[LOAD_WORK], energy),
                        .wear =
                            plus_bins(total->before[LOAD_WEAR], total->bins[LOAD_WEAR], energy * unit_of_wear(own))};
    for (int axis = 0; axis < 3; axis++) {
        const long_sum impulse = plus_bins(total->before[axis], total->bins[axis], unit);
        const long_sum moment = plus_bins(long_plus(total->before[3 + axis], along(cross3(lever, since), axis)),
                                          total->bins[3 + axis], unit * self->unit.length);
        *component(&made.impulse, axis) = impulse.value;
        *component(&made.impulse_remainder, axis) = impulse.remainder;
        *component(&made.moment, axis) = moment.value;
        *component(&made.moment_remainder, axis) = moment.remainder;
    }
    return made;
}

prill_status read_wall_loads(engine *self, model *world, prill_error *error) {
    if (!self->set.measures_walls)
        return PRILL_OK;
    TRY(buffer_read(&self->device, BUFFER(self, wall_impulses), self->walls.bins.items, bytes_in_use(self, true),
                    error));
    add_bins_of_ranks(self, self->walls.bins.items, bytes_in_use(self, true));
    for (size_t w = 0; w < world->walls.count; w++) {
        wall *own = &world->walls.items[w];
        wall_totals last = {0};
        add_set(self, THIS_STEP, w, last.bins);
        const summed_load in_step = sum_of(self, own, &last);
        own->force = divide3(in_step.impulse, world->dt);
        own->torque = divide3(in_step.moment, world->dt);
        own->power = in_step.work.value / world->dt;
        own->wear_rate = in_step.wear.value / world->dt;
        if (!self->set.totals_walls)
            continue;
        wall_totals *total = &self->walls.totals.items[w];
        add_set(self, THIS_STEP, w, total->bins);
        add_set(self, EARLIER_STEPS, w, total->bins);
        const summed_load in_all = sum_of(self, own, total);
        own->impulse = in_all.impulse;
        own->impulse_remainder = in_all.impulse_remainder;
        own->angular_impulse = in_all.moment;
        own->angular_remainder = in_all.moment_remainder;
        own->work = in_all.work;
        own->wear = in_all.wear;
    }
    return PRILL_OK;
}
