// Spheres and their contacts' history, from the model to the device's slices.
#include "opencl/engine/image.h"

#include <stdlib.h>

prill_status allocate_image(const engine *self, image *copy, size_t slots, prill_error *error) {
    TRY(ALLOCATE(copy->state, slots * COLUMNS, error));
    return ALLOCATE(copy->optional, slots * self->set.optional_width, error);
}

void release_image(image *copy) {
    free(copy->state);
    free(copy->optional);
    free(copy->history);
}

void put_sphere(const engine *self, const image *copy, size_t slot, const prill_sphere *sphere) {
    cell *home = home_of(copy, slot);
    const size_t slice = copy->slice;
    if (!sphere) {
        home[TRAITS * slice].whole = REMOVED | FIXED;
        return;
    }
    for (table_row row = 0; row < VECTOR_ROWS; row++)
        put_vector(home + column_table[row].device_column * slice, slice,
                   scale3(*vector_of((prill_sphere *)sphere, row), 1 / copy->row_units[row]),
                   column_table[row].compensated);
    home[RADIUS * slice].number = (float)(sphere->radius / self->unit.length);
    home[INVERSE_MASS * slice].number = (float)(self->unit.mass / sphere->mass);
    home[ID * slice].whole = sphere->id;
    home[TRAITS * slice].whole =
        sphere->material | level_for(self, sphere->radius) << LEVEL_SHIFT | (sphere->fixed ? FIXED : 0);
}

// A remainder may round to half of the leading float's last digit. Their sum, which a download gives, would then be
// split otherwise than the number itself. So it is that sum that is split.
static void put_twofold(cell *leading, cell *remainder, double value) {
    const volatile float rounded = (float)value;
    const double held = (double)rounded + remainder_of(value);
    leading->number = (float)held;
    remainder->number = remainder_of(held);
}

void put_optional(const image *copy, size_t slot, const model *world, size_t place) {
    FOR_OPTIONAL_ROWS_OF (world, row) {
        cell *next = optional_home_of(copy, slot, row);
        for (size_t k = 0; k < width_of_row(row); k++, next += copy->slice) {
            const double value = optional_values(world, row, place)[k] / copy->row_units[row];
            if (column_table[row].compensated)
                put_twofold(next, next + width_of_row(row) * copy->slice, value);
            else
                next->number = (float)value;
        }
    }
}

// What the model holds for a number that the device holds in two parts.
static double joined(const model *world, const split_number *parts) {
    const double sum = parts->leading + parts->remainder;
    const bool is_position = column_table[parts->number / 3].device_column == POSITION;
    return is_position ? along(position_from_device(world, make3(sum, sum, sum)), (int)parts->number % 3) : sum;
}

// A split that no longer agrees with its sphere is from before an edit.
static void put_split(const image *copy, const model *world, const split_number *parts) {
    prill_sphere *sphere = model_find_sphere(world, parts->id);
    const uint32_t f = parts->number / 3, axis = parts->number % 3;
    if (!sphere || along(*vector_of(sphere, f), (int)axis) != joined(world, parts))
        return;
    cell *first =
        home_of(copy, (size_t)(sphere - world->spheres.items)) + (column_table[f].device_column + axis) * copy->slice;
    first->number = (float)(parts->leading / copy->row_units[f]);
    first[3 * copy->slice].number = (float)(parts->remainder / copy->row_units[f]);
}

static void put_normal_load(const image *copy, const model *world, normal_load pressed) {
    const prill_sphere *sphere = model_find_sphere(world, pressed.id);
    if (!sphere)
        return;
    cell *home = home_of(copy, (size_t)(sphere - world->spheres.items));
    home[NORMAL_FORCE * copy->slice].number = (float)(pressed.normal_force / copy->normal_force_unit);
    home[TOUCHING * copy->slice].whole = pressed.touching;
}

// Returns the part of the virial that no sphere on the device holds.
static long_sum put_virial_shares(const image *copy, const model *world) {
    for (size_t k = 0; k < world->virial_shares.count; k++) {
        const virial_share share = world->virial_shares.items[k];
        const prill_sphere *sphere = model_find_sphere(world, share.id);
        if (!sphere)
            continue;
        cell *home = home_of(copy, (size_t)(sphere - world->spheres.items));
        home[VIRIAL * copy->slice].number = (float)(share.leading / copy->virial_unit);
        home[VIRIAL_REMAINDER * copy->slice].number = (float)(share.remainder / copy->virial_unit);
    }
    long_sum rest = is_leader(world->ranks) ? (long_sum){world->virial, world->virial_remainder} : (long_sum){0};
    for (size_t i = 0; i < world->spheres.count && world->virial_shares.count; i++) {
        const virial_share taken = virial_at(copy, home_of(copy, i));
        rest = long_plus(long_plus(rest, -taken.leading), -taken.remainder);
    }
    return rest;
}

static prill_status put_all(engine *self, image *copy, const model *world, prill_error *error) {
    const size_t slots = self->set.stored;
    TRY(allocate_image(self, copy, slots, error));
    plan_lists(self, world);
    for (size_t i = 0; i < world->spheres.count; i++) {
        const prill_sphere *sphere = &world->spheres.items[i];
        if (!sphere_is_in_range(world, sphere))
            return diverged(world, sphere->id, error);
        put_sphere(self, copy, i, sphere);
        put_optional(copy, i, world, i);
    }
    for (size_t k = 0; k < world->splits.count; k++)
        put_split(copy, world, &world->splits.items[k]);
    for (size_t k = 0; k < world->normal_loads.count; k++)
        put_normal_load(copy, world, world->normal_loads.items[k]);
    self->loaded_virial = put_virial_shares(copy, world);
    for (size_t i = world->spheres.count; i < slots; i++)
        put_sphere(self, copy, i, NULL);
    TRY(upload_clumps(self, copy, world, error));
    TRY(upload_history(self, copy, world, error));
    TRY(buffer_write(&self->device, BUFFER(self, optional), copy->optional, 4 * slots * copy->optional_width, error));
    return buffer_write(&self->device, BUFFER(self, state), copy->state, 4 * slots * COLUMNS, error);
}

prill_status upload_spheres(engine *self, const model *world, prill_error *error) {
    image copy = image_for(self);
    const prill_status status = put_all(self, &copy, world, error);
    release_image(&copy);
    return status;
}
