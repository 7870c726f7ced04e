// Reading and setting the spheres' columns by name.
#include "model/bridges.h"
#include "model/clumps.h"
#include "prill/column.h"
#include "world/changes.h"
#include "world/heat.h"
#include "world/member_columns.h"
#include "world/running/heating.h"

#include <stdlib.h>

const char *prill_column_name(size_t index) {
    return index < TABLE_ROWS ? column_table[index].name : NULL;
}

size_t prill_column_width(const char *name) {
    return row_called(name) < TABLE_ROWS ? width_of_row(row_called(name)) : 0;
}

prill_status prill_world_count(prill_world *world, size_t *count, prill_error *error) {
    TRY(world_update_roster(world, error));
    *count = world->model.spheres.count;
    return PRILL_OK;
}

// What a call is about.
typedef struct request {
    table_row row;
    const uint32_t *ids;
    size_t count;
    place_array places; // of those ids, in rising order and once each
    selection chosen;
    wanted_column of_clumps;
} request;

static prill_status understand(prill_world *world, const char *name, request *asked, prill_error *error) {
    asked->row = row_called(name);
    if (asked->row == TABLE_ROWS)
        return FAIL(error, PRILL_BAD_INPUT, "there is no column \"%s\"; prill_column_name lists them", name);
    TRY(world_update_roster(world, error));
    asked->chosen = all_spheres(&world->model);
    if (!asked->ids && asked->count != asked->chosen.count)
        return FAIL(error, PRILL_BAD_INPUT, "the world has %zu spheres, and %s is asked of %zu with no ids",
                    asked->chosen.count, name, asked->count);
    return asked->ids ? select_ids(&world->model, asked->ids, asked->count, &asked->places, &asked->chosen, error)
                      : PRILL_OK;
}

static size_t place_of(const model *contents, const request *asked, size_t index) {
    return asked->ids ? (size_t)(model_find_sphere(contents, asked->ids[index]) - contents->spheres.items) : index;
}

static prill_status get_column(prill_world *world, const char *name, request *asked, double *values,
                               prill_error *error) {
    const model *contents = &world->model;
    TRY(understand(world, name, asked, error));
    TRY(world_fetch(world, asked->row, asked->chosen, error));
    const uint32_t width = width_of_row(asked->row);
    for (size_t i = 0; i < asked->count; i++, values += width) {
        model_get(contents, asked->row, place_of(contents, asked, i), values);
        for (int axis = 0; asked->row == ROW_position && axis < 3; axis++)
            values[axis] += along(contents->origin, axis);
    }
    return PRILL_OK;
}

prill_status prill_world_get_column(prill_world *world, const char *name, const uint32_t *ids, size_t count,
                                    double *values, prill_error *error) {
    request asked = {.ids = ids, .count = count};
    const prill_status status = get_column(world, name, &asked, values, error);
    free(asked.places.items);
    return status;
}

// Why no sphere can have these numbers in the column, or null.
static const char *values_fault(const model *contents, table_row row, const double *values) {
    const column_spec *spec = &column_table[row];
    for (uint32_t k = 0; k < width_of_row(row); k++)
        if (!isfinite(values[k]))
            return "must be finite";
    if (contents->dimensions == 2 && spec->shape == A_VECTOR && values[2] != 0)
        return "must have z = 0 in two dimensions";
    if (contents->dimensions == 2 && spec->shape == AN_AXIS && (values[0] != 0 || values[1] != 0))
        return "must be about z in two dimensions";
    if ((row == ROW_radius || row == ROW_mass) && !(isnormal(*values) && *values > 0))
        return "must be positive";
    if (row == ROW_temperature && isinf((float)*values))
        return "must be finite";
    if (row == ROW_fixed && *values != 0 && *values != 1)
        return "must be 1 or 0";
    if (row == ROW_material &&
        !(*values >= 0 && *values < (double)contents->materials.count && *values == rint(*values)))
        return "must be the index of one of the world's";
    return row == ROW_id ? "cannot be set" : NULL;
}

// The sphere at that place, as it would be with the user's values.
static prill_sphere changed_sphere(const model *contents, table_row row, size_t place, const double *values) {
    prill_sphere sphere = contents->spheres.items[place];
    if (row < FIRST_OPTIONAL_ROW)
        sphere_set(&sphere, row, values);
    if (row == ROW_position)
        sphere.position = model_wrapped(contents, subtract3(sphere.position, contents->origin));
    return sphere;
}

static prill_sphere at_rest_if_fixed(prill_sphere sphere) {
    if (sphere.fixed)
        sphere.velocity = sphere.spin = zero3();
    return sphere;
}

// It follows all of a call's values, because only the last counts of an id that comes twice.
static void stop_fixed_spheres(model *contents, selection chosen) {
    for (size_t k = 0; k < chosen.count; k++) {
        prill_sphere *sphere = &contents->spheres.items[selected(chosen, k)];
        if (sphere->fixed)
            *sphere = at_rest_if_fixed(*sphere);
    }
}

static prill_status check_values(const model *contents, const request *asked, const double *values,
                                 prill_error *error) {
    for (size_t i = 0; i < asked->count; i++, values += width_of_row(asked->row)) {
        const char *fault = values_fault(contents, asked->row, values);
        if (fault)
            return FAIL(error, PRILL_BAD_INPUT, "sphere %u: its %s %s",
                        contents->spheres.items[place_of(contents, asked, i)].id, column_table[asked->row].name, fault);
        if (asked->row == ROW_radius)
            TRY(check_fits_period(contents, *values, error));
    }
    return PRILL_OK;
}

static prill_status check_clumps_follow(const model *contents, request *asked, const double *values,
                                        prill_error *error) {
    TRY(begin_wanted_column(contents, asked->row, &asked->of_clumps, error));
    const uint32_t width = width_of_row(asked->row);
    for (size_t i = 0; asked->of_clumps.values && i < asked->count; i++)
        for (uint32_t k = 0; k < width; k++)
            asked->of_clumps.values[place_of(contents, asked, i) * width + k] =
                values[i * width + k] - (asked->row == ROW_position ? along(contents->origin, (int)k) : 0);
    return check_members_can_follow(contents, asked->of_clumps, error);
}

// A program that reads every column and sets it again must not fail on this one.
static prill_status check_clumps_stay(const model *contents, const request *asked, const double *values,
                                      prill_error *error) {
    for (size_t i = 0; i < asked->count; i++)
        if (values[i] != model_clump_id(contents, place_of(contents, asked, i)))
            return FAIL(error, PRILL_BAD_INPUT, "sphere %u: its clump cannot be set",
                        contents->spheres.items[place_of(contents, asked, i)].id);
    return PRILL_OK;
}

static prill_status set_column(prill_world *world, const char *name, request *asked, const double *values,
                               prill_error *error) {
    model *contents = &world->model;
    TRY(understand(world, name, asked, error));
    if (asked->row == ROW_clump)
        return check_clumps_stay(contents, asked, values, error);
    TRY(check_values(contents, asked, values, error));
    TRY(check_clumps_follow(contents, asked, values, error));
    const table_row row = asked->row;
    const uint32_t width = width_of_row(row);
    if (row == ROW_temperature) {
        TRY(check_new_temperature(world, 0, error));
        TRY(disturb_heat(world, error));
    }
    if (!model_has_row(contents, row)) {
        TRY(world_edit(world, error));
        TRY(model_add_row(contents, row, error));
    }
    if (row == ROW_fixed && has_rigid_bridges(contents)) // so that the next upload shares them
        TRY(world_edit(world, error));
    sphere_change change = begin_sphere_change(world);
    for (size_t i = 0; i < asked->count && row < FIRST_OPTIONAL_ROW; i++)
        foresee_sphere(
            contents, &change,
            at_rest_if_fixed(changed_sphere(contents, row, place_of(contents, asked, i), values + i * width)));
    TRY(prepare_for_spheres(world, &change, error));
    set_clumps(contents, asked->of_clumps);
    if (row == ROW_fixed || row == ROW_mass)
        model_forget_met_masses(contents);
    for (size_t i = 0; i < asked->count; i++, values += width) {
        const size_t place = place_of(contents, asked, i);
        if (is_set_by_clump(contents, asked->of_clumps, place))
            continue;
        if (row < FIRST_OPTIONAL_ROW)
            contents->spheres.items[place] = changed_sphere(contents, row, place, values);
        else
            model_set(contents, row, place, values);
    }
    if (row < FIRST_OPTIONAL_ROW)
        stop_fixed_spheres(contents, asked->chosen);
    return world_send(world, row, asked->chosen, error);
}

prill_status prill_world_set_column(prill_world *world, const char *name, const uint32_t *ids, size_t count,
                                    const double *values, prill_error *error) {
    request asked = {.ids = ids, .count = count};
    const prill_status status = set_column(world, name, &asked, values, error);
    free(asked.of_clumps.values);
    free(asked.places.items);
    return status;
}

prill_status prill_world_set_velocities(prill_world *world, const uint32_t *ids, const prill_vec3 *velocities,
                                        size_t count, prill_error *error) {
    return count ? prill_world_set_column(world, "velocity", ids, count, (const double *)velocities, error) : PRILL_OK;
}
