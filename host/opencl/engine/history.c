// What contacts remember, between the model and the device's rows.
#include "base/compiler.h"
#include "opencl/engine/image.h"

#include <stdlib.h>

// Moves `passed` on to the end of a sphere's loads, and returns how many it has. Ids must come in order.
static size_t next_loads(const model *world, uint32_t id, size_t *passed) {
    size_t count = 0;
    for (; *passed < world->loads.count && world->loads.items[*passed].id <= id; ++*passed)
        count += world->loads.items[*passed].id == id;
    return count;
}

// Sets each sphere's history to its place among the rows, and returns how many rows there are.
static size_t place_loads(const image *copy, const model *world) {
    const size_t slice = copy->slice;
    size_t first_row = 0;
    size_t rows = 0;
    size_t passed = 0;
    for (size_t i = 0; i < world->spheres.count; i++) {
        const size_t count = next_loads(world, world->spheres.items[i].id, &passed);
        first_row = i % slice ? first_row : rows;
        rows = first_row + count > rows ? first_row + count : rows;
        cell *home = home_of(copy, i);
        home[HISTORY_ROW * slice].whole = (uint32_t)(first_row * copy->load_stride + i % slice);
        home[HISTORY_COUNT * slice].whole = (uint32_t)count;
        if (count)
            home[TRAITS * slice].whole |=
                LOADED | (world->loads.items[passed - count].partner < FIRST_WALL_KEY ? PILED : 0);
    }
    return rows;
}

prill_status upload_history(engine *self, image *copy, const model *world, prill_error *error) {
    const size_t slice = copy->slice;
    const size_t rows = place_loads(copy, world);
    TRY(reserve_contacts(self, !self->parity, rows, error));
    TRY(ALLOCATE(copy->loads, rows * copy->load_stride, error));
    for (size_t i = 0, passed = 0; i < world->spheres.count; i++) {
        const size_t count = next_loads(world, world->spheres.items[i].id, &passed);
        for (size_t k = 0; k < count; k++) {
            const contact_load *carried = &world->loads.items[passed - count + k];
            cell *slot = copy->loads + home_of(copy, i)[HISTORY_ROW * slice].whole + k * copy->load_stride;
            slot[KEY * slice].whole = carried->partner;
            put_vector(slot + FORCE * slice, slice, divide3(carried->force, copy->force_unit), false);
            if (self->set.has_rolling)
                put_vector(slot + ROLLING_TORQUE * slice, slice, divide3(carried->rolling_torque, copy->torque_unit),
                           false);
        }
    }
    return buffer_write(&self->device, loads_of(self, !self->parity), copy->loads, 4 * rows * copy->load_stride, error);
}

// Returns how many loads the sphere keeps, and writes them unless `kept` is null. The device has them in order.
static size_t get_loads(const engine *self, const image *copy, const cell *home, contact_load *kept) {
    const size_t slice = copy->slice;
    size_t count = 0;
    for (size_t k = 0; k < home[HISTORY_COUNT * slice].whole; k++) {
        const cell *slot = copy->loads + home[HISTORY_ROW * slice].whole + k * copy->load_stride;
        contact_load carried = {.id = home[ID * slice].whole,
                                .partner = slot[KEY * slice].whole,
                                .force = scale3(get_vector(slot + FORCE * slice, slice, false), copy->force_unit)};
        if (self->set.has_rolling)
            carried.rolling_torque = scale3(get_vector(slot + ROLLING_TORQUE * slice, slice, false), copy->torque_unit);
        if (kept && is_kept(&carried))
            kept[count] = carried;
        count += is_kept(&carried);
    }
    return count;
}

// Each sphere's loads go straight to their place, which is far quicker than sorting them. `first_loads` is by place,
// with one more at the end.
static prill_status get_all_loads(const engine *self, const image *copy, const uint32_t *places, size_t *first_loads,
                                  model *world, prill_error *error) {
    for (size_t i = 0; i < self->set.stored; i++)
        if (places[i] != NONE)
            first_loads[places[i] + 1] = get_loads(self, copy, home_of(copy, i), NULL);
    for (size_t i = 0; i < world->spheres.count; i++)
        first_loads[i + 1] += first_loads[i];
    const size_t total = first_loads[world->spheres.count];
    TRY(ARRAY_RESERVE(world->loads, total, error));
    world->loads.count = total;
    for (size_t i = 0; total && i < self->set.stored; i++) {
        const uint32_t place = places[i];
        if (i + FETCH_AHEAD < self->set.stored && places[i + FETCH_AHEAD] != NONE) {
            const size_t *span = first_loads + places[i + FETCH_AHEAD];
            for (size_t k = span[0]; k < span[1]; k++)
                PREFETCH_TO_WRITE(&world->loads.items[k]);
        }
        if (place != NONE)
            get_loads(self, copy, home_of(copy, i), world->loads.items + first_loads[place]);
    }
    return PRILL_OK;
}

prill_status download_history(const engine *self, const image *copy, const uint32_t *places, model *world,
                              prill_error *error) {
    size_t *first_loads;
    TRY(ALLOCATE(first_loads, world->spheres.count + 1, error));
    const prill_status status = get_all_loads(self, copy, places, first_loads, world, error);
    free(first_loads);
    return status;
}
