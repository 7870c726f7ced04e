// Spheres and their contacts' history, from the device's slices to the model. The two orders are unrelated, so most of
// the cost is that of reaching scattered places in memory.
#include "opencl/engine/image.h"

#include "base/compiler.h"

#include <stdlib.h>

typedef struct download {
    image copy;
    uint32_t *ids;    // of the model's spheres; NONE once the device has shown that it still has the sphere
    uint32_t *places; // in the model, of each of the device's; NONE for padding, and for those that left earlier
} download;

// Notes the components that an upload would split otherwise than the device has them.
static prill_status get_splits(const image *copy, const cell *home, model *world, prill_sphere *sphere,
                               prill_error *error) {
    for (uint32_t number = 0; number < SPLIT_NUMBERS; number++) {
        const uint32_t f = number / 3, axis = number % 3;
        const double unit = copy->row_units[f];
        const cell *first = home + (column_table[f].device_column + axis) * copy->slice;
        const float leading = first->number, remainder = first[3 * copy->slice].number;
        const double value = along(*vector_of(sphere, f), (int)axis) / unit;
        if ((float)value != leading || remainder_of(value) != remainder)
            TRY(ARRAY_PUSH(world->splits,
                           ((split_number){home[ID * copy->slice].whole, number, leading * unit, remainder * unit}),
                           error));
    }
    return PRILL_OK;
}

void get_row(const image *copy, size_t slot, table_row row, model *world, size_t place) {
    if (row >= FIRST_OPTIONAL_ROW) {
        const cell *next = optional_home_of(copy, slot, row);
        for (size_t k = 0; k < width_of_row(row); k++, next += copy->slice) {
            double value = next->number;
            if (column_table[row].compensated)
                value += next[width_of_row(row) * copy->slice].number;
            optional_values(world, row, place)[k] = value * copy->row_units[row];
        }
        return;
    }
    const column_spec *spec = &column_table[row];
    const real3 value =
        scale3(get_vector(home_of(copy, slot) + spec->device_column * copy->slice, copy->slice, spec->compensated),
               copy->row_units[row]);
    *vector_of(&world->spheres.items[place], row) = row == ROW_position ? position_from_device(world, value) : value;
}

// Constant columns are read back too, so that the model holds what the device steps.
static void get_sphere(const image *copy, size_t slot, model *world, size_t place) {
    for (table_row row = 0; row < VECTOR_ROWS; row++)
        get_row(copy, slot, row, world, place);
    FOR_OPTIONAL_ROWS_OF (world, row)
        if (row != ROW_clump) // a float cannot hold every id
            get_row(copy, slot, row, world, place);
}

static int compare_ids(const void *a, const void *b) {
    return compare_words(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void find_places(const download *work, const model *world) {
    const size_t count = world->spheres.count;
    for (size_t i = 0; i < count; i++)
        work->ids[i] = world->spheres.items[i].id;
    for (size_t i = 0; i < work->copy.slots; i++) {
        const uint32_t id = home_of(&work->copy, i)[ID * work->copy.slice].whole;
        const uint32_t guess = id - work->ids[0]; // right while ids have no gaps
        const uint32_t *found = guess < count && work->ids[guess] == id
                                    ? work->ids + guess
                                    : bsearch(&id, work->ids, count, sizeof id, compare_ids);
        work->places[i] = found ? (uint32_t)(found - work->ids) : NONE;
    }
}

static prill_status get_spheres(const engine *self, const download *work, model *world, prill_error *error) {
    const image *copy = &work->copy;
    const size_t slice = copy->slice;
    world->splits.count = 0;
    for (size_t i = 0; i < work->copy.slots; i++) {
        const cell *home = home_of(copy, i);
        const uint32_t place = work->places[i];
        if (i + FETCH_AHEAD < work->copy.slots && work->places[i + FETCH_AHEAD] != NONE) {
            PREFETCH_TO_WRITE(&world->spheres.items[work->places[i + FETCH_AHEAD]].position);
            PREFETCH_TO_WRITE(&world->spheres.items[work->places[i + FETCH_AHEAD]].acceleration);
        }
        if (place == NONE)
            continue;
        prill_sphere *sphere = &world->spheres.items[place];
        get_sphere(copy, i, world, place);
        if (home[TRAITS * slice].whole & REMOVED) {
            TRY(ARRAY_PUSH(world->leavers, *sphere, error));
            work->places[i] = NONE;
            continue;
        }
        work->ids[place] = NONE;
        if (self->set.is_soft)
            world->normal_loads.items[place] =
                (normal_load){home[ID * slice].whole, home[TOUCHING * slice].whole,
                              home[NORMAL_FORCE * slice].number * copy->normal_force_unit};
        TRY(get_splits(copy, home, world, sphere, error));
    }
    return PRILL_OK;
}

// The sum has so many digits that neither the spheres' order in memory nor a restart shows in its leading double.
static prill_status get_virial(const engine *self, const image *copy, model *world, prill_error *error) {
    long_sum total = self->loaded_virial;
    world->virial_shares.count = 0;
    for (size_t i = 0; i < copy->slots && self->set.sums_virial; i++) {
        const cell *home = home_of(copy, i);
        const virial_share share = virial_at(copy, home);
        total = long_plus(long_plus(total, share.leading), share.remainder);
        if (share.leading != 0 && !(home[TRAITS * copy->slice].whole & REMOVED))
            TRY(ARRAY_PUSH(world->virial_shares, share, error));
    }
    ranks_add_long(world->ranks, &total, 1);
    world->virial = total.value;
    world->virial_remainder = total.remainder;
    return PRILL_OK;
}

// The list of their places overwrites the ids as they are read.
static void drop_leavers(const engine *self, const download *work, model *world) {
    size_t gone = 0;
    for (uint32_t i = 0; i < world->spheres.count; i++) {
        if (work->ids[i] != NONE)
            work->ids[gone++] = i;
        else if (gone && self->set.is_soft)
            world->normal_loads.items[i - gone] = world->normal_loads.items[i];
    }
    model_remove_spheres(world, (selection){.places = work->ids, .count = gone});
    world->normal_loads.count = self->set.is_soft ? world->spheres.count : 0;
}

static prill_status map_cells(engine *self, buffer *held, cell **cells, prill_error *error) {
    self->device.counts.reads++;
    TRY(buffer_map(&self->device, held, CL_MAP_READ, true, NULL, error));
    *cells = held->mapped;
    return PRILL_OK;
}

static prill_status unmap_cells(const engine *self, buffer *held, prill_status status, prill_error *error) {
    const prill_status unmapped = buffer_unmap(&self->device, held, status == PRILL_OK ? error : NULL);
    return status == PRILL_OK ? unmapped : status;
}

static prill_status get_all(engine *self, download *work, size_t present, model *world, prill_error *error) {
    TRY(ALLOCATE(work->ids, world->spheres.count, error));
    TRY(ALLOCATE(work->places, work->copy.slots, error));
    TRY(ARRAY_RESERVE(world->normal_loads, self->set.is_soft ? world->spheres.count : 0, error));
    find_places(work, world);
    TRY(get_spheres(self, work, world, error));
    TRY(get_virial(self, &work->copy, world, error));
    TRY(download_history(self, &work->copy, work->places, world, error));
    self->transfer.lists_all_ids &= world->spheres.count == present;
    drop_leavers(self, work, world);
    if (world->spheres.count != present || (world->ranks && present != work->copy.slots))
        return FAIL(error, PRILL_SYSTEM_FAILURE, "%s returned %zu spheres of %zu", self->device.info.name,
                    world->spheres.count, world->ranks ? work->copy.slots : present);
    return PRILL_OK;
}

prill_status read_image(engine *self, const image *copy, size_t present, model *world, prill_error *error) {
    download work = {.copy = *copy};
    const prill_status status = get_all(self, &work, present, world, error);
    free(work.ids);
    free(work.places);
    return status;
}

static prill_status map_and_read(engine *self, model *world, prill_error *error) {
    image copy = image_for(self);
    TRY(map_cells(self, BUFFER(self, state), &copy.state, error));
    TRY(map_cells(self, history_buffer(self, !self->parity), &copy.history, error));
    if (self->set.optional_width)
        TRY(map_cells(self, BUFFER(self, optional), &copy.optional, error));
    if (has_clumps(self)) {
        cell *clumps;
        TRY(map_cells(self, BUFFER(self, clumps), &clumps, error));
        get_clumps(self, clumps, world);
    }
    return read_image(self, &copy, self->present, world, error);
}

prill_status download_spheres(engine *self, model *world, prill_error *error) {
    prill_status status = map_and_read(self, world, error);
    status = unmap_cells(self, BUFFER(self, state), status, error);
    status = unmap_cells(self, BUFFER(self, optional), status, error);
    status = unmap_cells(self, BUFFER(self, clumps), status, error);
    return unmap_cells(self, history_buffer(self, !self->parity), status, error);
}
