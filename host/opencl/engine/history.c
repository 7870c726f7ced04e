// What contacts remember, between the model and the device's rows.
#include "base/compiler.h"
#include "model/laws.h"
#include "opencl/engine/image.h"

#include <stdlib.h>

// Moves `passed` on to the end of a sphere's history, and returns how many entries it has. Ids must come in order.
static size_t next_history(const model *world, uint32_t id, size_t *passed) {
    size_t count = 0;
    for (; *passed < world->history.count && world->history.items[*passed].id <= id; ++*passed)
        count += world->history.items[*passed].id == id;
    return count;
}

// Sets each sphere's history to its place among the rows, and returns how many rows there are.
static size_t place_history(const image *copy, const model *world) {
    const size_t slice = copy->slice;
    size_t first_row = 0;
    size_t rows = 0;
    size_t passed = 0;
    for (size_t i = 0; i < world->spheres.count; i++) {
        const size_t count = next_history(world, world->spheres.items[i].id, &passed);
        first_row = i % slice ? first_row : rows;
        rows = first_row + count > rows ? first_row + count : rows;
        cell *home = home_of(copy, i);
        home[HISTORY_ROW * slice].whole = (uint32_t)(first_row * copy->history_stride + i % slice);
        home[HISTORY_COUNT * slice].whole = (uint32_t)count;
        if (count)
            home[TRAITS * slice].whole |=
                LOADED | (world->history.items[passed - count].partner < FIRST_WALL_KEY ? PILED : 0);
    }
    return rows;
}

// Of the numbers that a contact law remembers beside friction's springs.
typedef struct own_columns {
    uint32_t first, count;
    double units[MOST_OWN_HISTORY];
} own_columns;

static own_columns own_columns_of(const engine *self, const model *world) {
    own_columns made = {.first = HISTORY_COLUMNS(self->set) - self->set.own_history, .count = self->set.own_history};
    for (uint32_t k = 0; k < made.count; k++)
        made.units[k] = size_of_unit(self->unit, model_law(world)->history[k].unit);
    return made;
}

prill_status upload_history(engine *self, image *copy, const model *world, prill_error *error) {
    const size_t slice = copy->slice;
    const size_t rows = place_history(copy, world);
    const own_columns own = own_columns_of(self, world);
    TRY(reserve_contacts(self, !self->parity, rows, error));
    TRY(ALLOCATE(copy->history, rows * copy->history_stride, error));
    for (size_t i = 0, passed = 0; i < world->spheres.count; i++) {
        const size_t count = next_history(world, world->spheres.items[i].id, &passed);
        for (size_t k = 0; k < count; k++) {
            const contact_history *carried = &world->history.items[passed - count + k];
            cell *slot = copy->history + home_of(copy, i)[HISTORY_ROW * slice].whole + k * copy->history_stride;
            slot[KEY * slice].whole = carried->partner;
            put_vector(slot + FORCE * slice, slice, divide3(carried->force, copy->force_unit), false);
            if (self->set.has_rolling)
                put_vector(slot + ROLLING_TORQUE * slice, slice, divide3(carried->rolling_torque, copy->torque_unit),
                           false);
            for (uint32_t n = 0; n < own.count; n++)
                slot[(own.first + n) * slice].number = (float)(model_own_number(world, carried, n) / own.units[n]);
        }
    }
    return buffer_write(&self->device, history_buffer(self, !self->parity), copy->history,
                        4 * rows * copy->history_stride, error);
}

static bool has_own_numbers(const own_columns *own, const cell *slot, size_t slice) {
    bool is_any = false;
    for (uint32_t n = 0; n < own->count; n++)
        is_any |= slot[(own->first + n) * slice].number != 0;
    return is_any;
}

// Returns how many entries the sphere keeps. Unless `world` is null, they go into its history from the place `first`.
// The device has them in order.
static size_t get_history(const engine *self, const image *copy, const own_columns *own, const cell *home, model *world,
                          size_t first) {
    const size_t slice = copy->slice;
    size_t place = first;
    for (size_t k = 0; k < home[HISTORY_COUNT * slice].whole; k++) {
        const cell *slot = copy->history + home[HISTORY_ROW * slice].whole + k * copy->history_stride;
        contact_history carried = {.id = home[ID * slice].whole,
                                   .partner = slot[KEY * slice].whole,
                                   .force = scale3(get_vector(slot + FORCE * slice, slice, false), copy->force_unit)};
        if (self->set.has_rolling)
            carried.rolling_torque = scale3(get_vector(slot + ROLLING_TORQUE * slice, slice, false), copy->torque_unit);
        if (!is_kept(&carried) && !has_own_numbers(own, slot, slice))
            continue;
        if (world)
            world->history.items[place] = carried;
        for (uint32_t n = 0; world && n < own->count; n++)
            world->own_history.items[place * own->count + n] =
                (own_number){carried.id, carried.partner, n, slot[(own->first + n) * slice].number * own->units[n]};
        place++;
    }
    return place - first;
}

// Each sphere's entries go straight to their place, which is far quicker than sorting them. `first_histories` is by
// place, with one more at the end.
static prill_status get_all_history(const engine *self, const image *copy, const uint32_t *places,
                                    size_t *first_histories, model *world, prill_error *error) {
    const own_columns own = own_columns_of(self, world);
    for (size_t i = 0; i < copy->slots; i++)
        if (places[i] != NONE)
            first_histories[places[i] + 1] = get_history(self, copy, &own, home_of(copy, i), NULL, 0);
    for (size_t i = 0; i < world->spheres.count; i++)
        first_histories[i + 1] += first_histories[i];
    const size_t total = first_histories[world->spheres.count];
    TRY(ARRAY_RESERVE(world->history, total, error));
    TRY(ARRAY_RESERVE(world->own_history, total * own.count, error));
    world->history.count = total;
    world->own_history.count = total * own.count;
    for (size_t i = 0; total && i < copy->slots; i++) {
        const uint32_t place = places[i];
        if (i + FETCH_AHEAD < copy->slots && places[i + FETCH_AHEAD] != NONE) {
            const size_t *span = first_histories + places[i + FETCH_AHEAD];
            for (size_t k = span[0]; k < span[1]; k++)
                PREFETCH_TO_WRITE(&world->history.items[k]);
        }
        if (place != NONE)
            get_history(self, copy, &own, home_of(copy, i), world, first_histories[place]);
    }
    return PRILL_OK;
}

prill_status download_history(const engine *self, const image *copy, const uint32_t *places, model *world,
                              prill_error *error) {
    size_t *first_histories;
    TRY(ALLOCATE(first_histories, world->spheres.count + 1, error));
    const prill_status status = get_all_history(self, copy, places, first_histories, world, error);
    free(first_histories);
    return status;
}
