// Spheres and their loads, between the model and the device's slices. A download and then an upload change no bit.
#include "model/fields.h"
#include "opencl/engine.h"

#include <stdlib.h>

typedef union cell {
    float number;
    uint32_t whole;
} cell;

// Host copies of the device's buffers, and the units of what is in them.
typedef struct image {
    cell *state, *loads;
    uint8_t *levels;
    bool *present;       // by a sphere's place in the model
    size_t *first_loads; // likewise, with one more at the end
    size_t slice, load_stride;
    double field_units[COUNT_OF(sphere_fields)], force_unit, torque_unit, pressing_unit;
} image;

static image image_for(const engine *self) {
    image made = {.slice = self->slice,
                  .load_stride = LOAD_COLUMNS(self->set) * (size_t)self->slice,
                  .force_unit = self->set.is_soft ? self->unit.length : unit_of(self, 1, 1, -2),
                  .torque_unit = self->set.is_soft ? 1 : unit_of(self, 1, 2, -2),
                  .pressing_unit = unit_of(self, 1, 1, -2)};
    for (size_t f = 0; f < COUNT_OF(sphere_fields); f++)
        made.field_units[f] = unit_of(self, 0, sphere_fields[f].length_power, sphere_fields[f].time_power);
    return made;
}

static prill_status release_image(image *copy, prill_status status) {
    free(copy->state);
    free(copy->loads);
    free(copy->levels);
    free(copy->present);
    free(copy->first_loads);
    return status;
}

static cell *home_of(const image *copy, size_t sphere) {
    return copy->state + HOME_FOR(sphere, copy->slice);
}

static void put_vector(cell *first, size_t slice, real3 value, bool compensated) {
    for (int axis = 0; axis < 3; axis++, first += slice) {
        first->number = (float)along(value, axis);
        if (compensated)
            first[3 * slice].number = remainder_of(along(value, axis));
    }
}

static real3 get_vector(const cell *first, size_t slice, bool compensated) {
    real3 value;
    for (int axis = 0; axis < 3; axis++, first += slice)
        *component(&value, axis) = (double)first->number + (compensated ? first[3 * slice].number : 0);
    return value;
}

static void put_sphere(const engine *self, const image *copy, size_t index, prill_sphere sphere) {
    cell *home = home_of(copy, index);
    const size_t slice = copy->slice;
    for (size_t f = 0; f < COUNT_OF(sphere_fields); f++) {
        const field *which = &sphere_fields[f];
        put_vector(home + which->column * slice, slice, scale3(*field_of(&sphere, which), 1 / copy->field_units[f]),
                   which->compensated);
    }
    home[RADIUS * slice].number = (float)(sphere.radius / self->unit.length);
    home[INVERSE_MASS * slice].number = (float)(self->unit.mass / sphere.mass);
    home[ID * slice].whole = sphere.id;
    home[TRAITS * slice].whole =
        sphere.material | (uint32_t)copy->levels[index] << LEVEL_SHIFT | (sphere.fixed ? FIXED : 0);
}

// What the model holds for a number that the device holds in two parts.
static double joined(const model *world, const split_number *parts) {
    const double sum = parts->leading + parts->remainder;
    const bool is_position = sphere_fields[parts->number / 3].column == POSITION;
    return is_position ? along(model_wrapped(world, make3(sum, sum, sum)), (int)parts->number % 3) : sum;
}

// A split that no longer agrees with its sphere is from before an edit.
static void put_split(const image *copy, const model *world, const split_number *parts) {
    prill_sphere *sphere = model_find_sphere(world, parts->id);
    const uint32_t f = parts->number / 3, axis = parts->number % 3;
    if (!sphere || along(*field_of(sphere, &sphere_fields[f]), (int)axis) != joined(world, parts))
        return;
    cell *first =
        home_of(copy, (size_t)(sphere - world->spheres.items)) + (sphere_fields[f].column + axis) * copy->slice;
    first->number = (float)(parts->leading / copy->field_units[f]);
    first[3 * copy->slice].number = (float)(parts->remainder / copy->field_units[f]);
}

static void put_squeeze(const image *copy, const model *world, squeeze pressed) {
    const prill_sphere *sphere = model_find_sphere(world, pressed.id);
    if (!sphere)
        return;
    cell *home = home_of(copy, (size_t)(sphere - world->spheres.items));
    home[PRESSING * copy->slice].number = (float)(pressed.pressing / copy->pressing_unit);
    home[TOUCHING * copy->slice].whole = pressed.touching;
}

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
        home[TRAITS * slice].whole |= count ? LOADED : 0;
    }
    return rows;
}

static prill_status put_loads(engine *self, image *copy, const model *world, prill_error *error) {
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

static prill_status put_all(engine *self, image *copy, const model *world, prill_error *error) {
    const size_t cells = (size_t)self->set.stored * COLUMNS;
    TRY(ALLOCATE(copy->state, cells, error));
    TRY(ALLOCATE(copy->levels, world->spheres.count, error));
    plan_lists(self, world, copy->levels);
    for (size_t i = 0; i < world->spheres.count; i++) {
        const prill_sphere *sphere = &world->spheres.items[i];
        if (!sphere_is_in_range(world, sphere))
            return diverged(world, sphere->id, error);
        put_sphere(self, copy, i, *sphere);
    }
    for (size_t k = 0; k < world->splits.count; k++)
        put_split(copy, world, &world->splits.items[k]);
    for (size_t k = 0; k < world->squeezes.count; k++)
        put_squeeze(copy, world, world->squeezes.items[k]);
    for (size_t i = world->spheres.count; i < self->set.stored; i++)
        home_of(copy, i)[TRAITS * copy->slice].whole = REMOVED | FIXED;
    TRY(put_loads(self, copy, world, error));
    return buffer_write(&self->device, BUFFER(self, state), copy->state, 4 * cells, error);
}

prill_status upload_spheres(engine *self, const model *world, prill_error *error) {
    image copy = image_for(self);
    return release_image(&copy, put_all(self, &copy, world, error));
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

// Notes the components that an upload would split otherwise than the device has them.
static prill_status get_splits(const image *copy, const cell *home, model *world, prill_sphere *sphere,
                               prill_error *error) {
    for (uint32_t number = 0; number < SPLIT_NUMBERS; number++) {
        const uint32_t f = number / 3, axis = number % 3;
        const double unit = copy->field_units[f];
        const cell *first = home + (sphere_fields[f].column + axis) * copy->slice;
        const float leading = first->number, remainder = first[3 * copy->slice].number;
        const double value = along(*field_of(sphere, &sphere_fields[f]), (int)axis) / unit;
        if ((float)value != leading || remainder_of(value) != remainder)
            TRY(ARRAY_PUSH(world->splits, ((split_number){sphere->id, number, leading * unit, remainder * unit}),
                           error));
    }
    return PRILL_OK;
}

// Constant fields are read back too, so that the model holds what the device steps.
static void get_sphere(const image *copy, const cell *home, const model *world, prill_sphere *sphere) {
    for (size_t f = 0; f < COUNT_OF(sphere_fields); f++) {
        const field *which = &sphere_fields[f];
        *field_of(sphere, which) = scale3(
            get_vector(home + which->column * copy->slice, copy->slice, which->compensated), copy->field_units[f]);
    }
    sphere->position = model_wrapped(world, sphere->position);
}

static prill_status get_spheres(const engine *self, const image *copy, model *world, prill_error *error) {
    const size_t slice = copy->slice;
    long double virial = 0; // wide enough that the spheres' order in memory rarely shows
    world->splits.count = 0;
    for (size_t i = 0; i < self->set.stored; i++) {
        const cell *home = home_of(copy, i);
        virial += (double)home[VIRIAL * slice].number + home[VIRIAL_REMAINDER * slice].number;
        prill_sphere *sphere = model_find_sphere(world, home[ID * slice].whole);
        if (sphere)
            get_sphere(copy, home, world, sphere);
        if (home[TRAITS * slice].whole & REMOVED) {
            TRY(sphere ? ARRAY_PUSH(world->leavers, *sphere, error) : PRILL_OK);
            continue;
        }
        if (!sphere)
            return FAIL(error, PRILL_SYSTEM_FAILURE, "%s returned a sphere that was never given to it",
                        self->device.info.name);
        const size_t place = (size_t)(sphere - world->spheres.items);
        copy->present[place] = true;
        copy->first_loads[place + 1] = get_loads(self, copy, home, NULL);
        if (self->set.is_soft)
            world->squeezes.items[place] = (squeeze){sphere->id, home[TOUCHING * slice].whole,
                                                     home[PRESSING * slice].number * copy->pressing_unit};
        TRY(get_splits(copy, home, world, sphere, error));
    }
    world->virial = self->loaded_virial + (double)virial * unit_of(self, 1, 2, -1);
    return PRILL_OK;
}

// Each sphere's loads go straight to their place, which is far quicker than sorting them.
static prill_status get_all_loads(const engine *self, const image *copy, model *world, prill_error *error) {
    for (size_t i = 0; i < world->spheres.count; i++)
        copy->first_loads[i + 1] += copy->first_loads[i];
    const size_t total = copy->first_loads[world->spheres.count];
    TRY(ARRAY_RESERVE(world->loads, total, error));
    world->loads.count = total;
    for (size_t i = 0; total && i < self->set.stored; i++) {
        const cell *home = home_of(copy, i);
        if (home[TRAITS * copy->slice].whole & REMOVED)
            continue;
        const prill_sphere *sphere = model_find_sphere(world, home[ID * copy->slice].whole);
        get_loads(self, copy, home, world->loads.items + copy->first_loads[sphere - world->spheres.items]);
    }
    return PRILL_OK;
}

static void drop_leavers(const engine *self, const image *copy, model *world) {
    size_t kept = 0;
    for (size_t i = 0; i < world->spheres.count; i++) {
        if (!copy->present[i])
            continue;
        if (self->set.is_soft)
            world->squeezes.items[kept] = world->squeezes.items[i];
        world->spheres.items[kept++] = world->spheres.items[i];
    }
    world->spheres.count = kept;
    world->squeezes.count = self->set.is_soft ? kept : 0;
}

static prill_status get_all(engine *self, image *copy, model *world, prill_error *error) {
    const size_t cells = (size_t)self->set.stored * COLUMNS;
    const buffer *loads = loads_of(self, !self->parity);
    TRY(ALLOCATE(copy->state, cells, error));
    TRY(ALLOCATE(copy->loads, loads->bytes / 4 + 1, error));
    TRY(ALLOCATE(copy->present, world->spheres.count, error));
    TRY(ALLOCATE(copy->first_loads, world->spheres.count + 1, error));
    TRY(ARRAY_RESERVE(world->squeezes, self->set.is_soft ? world->spheres.count : 0, error));
    TRY(buffer_read(&self->device, BUFFER(self, state), copy->state, 4 * cells, error));
    TRY(buffer_read(&self->device, loads, copy->loads, loads->bytes, error));
    TRY(get_spheres(self, copy, world, error));
    TRY(get_all_loads(self, copy, world, error));
    drop_leavers(self, copy, world);
    if (world->spheres.count != self->present)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "%s returned %zu spheres of %zu", self->device.info.name,
                    world->spheres.count, self->present);
    return PRILL_OK;
}

prill_status download_spheres(engine *self, model *world, prill_error *error) {
    image copy = image_for(self);
    return release_image(&copy, get_all(self, &copy, world, error));
}
