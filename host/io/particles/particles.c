#include "io/particles/particles.h"

#include "io/text/number.h"

#include <stdlib.h>
#include <string.h>

prill_status particles_add(particle_set *set, const input *file, prill_sphere sphere, double id, prill_error *error) {
    if (set->has_ids && !is_whole_between(id, 0, PRILL_MAX_ID))
        return INPUT_FAIL(file, error, "the id %s is not a whole number from 0 to %u", number_format(id).text,
                          PRILL_MAX_ID);
    sphere.id = set->has_ids ? (uint32_t)id : 0;
    const char *fault = sphere_fault(&sphere, 3);
    if (fault)
        return INPUT_FAIL(file, error, "%s", fault);
    if (set->particles.count == PRILL_MAX_SPHERES)
        return INPUT_FAIL(file, error, "more than the %u spheres that a world can hold", PRILL_MAX_SPHERES);
    const particle added = {sphere, .line = file->line, .row = (uint32_t)set->particles.count};
    return ARRAY_PUSH(set->particles, added, error);
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

bool type_is_called(const particle_type *type, const char *name) {
    return strcmp(type->label, name) == 0 || (type->material && strcmp(type->material, name) == 0);
}

prill_status particles_type(particle_set *set, const input *file, const char *label, const char *name, uint32_t *type,
                            prill_error *error) {
    for (*type = 0; *type < set->types.count; ++*type) {
        const particle_type *known = &set->types.items[*type];
        if (strcmp(known->label, label) == 0 && strcmp(or_empty(known->material), or_empty(name)) == 0)
            return PRILL_OK;
    }
    if (*type == MAX_TYPES)
        return INPUT_FAIL(file, error, "more than %d types or materials", MAX_TYPES);
    TRY(ARRAY_PUSH(set->types, (particle_type){0}, error));
    TRY(copy_text(label, &set->types.items[*type].label, error));
    return *or_empty(name) ? copy_text(name, &set->types.items[*type].material, error) : PRILL_OK;
}

void particles_expect(particle_set *set, column_set columns) {
    set->columns = columns;
    set->has_ids = has_column(columns, COLUMN_ID);
    set->has_radii = has_column(columns, COLUMN_RADIUS) || has_column(columns, COLUMN_DIAMETER);
    set->mass_is_from_density = set->has_radii && !has_column(columns, COLUMN_MASS);
    set->is_flat |= !has_column(columns, COLUMN_Z);
}

static prill_status check_values(const particle_set *set, const input *file, const double *values, prill_error *error) {
    static const sphere_column sizes[] = {COLUMN_RADIUS, COLUMN_DIAMETER, COLUMN_MASS, COLUMN_DENSITY};
    for (const sphere_column *size = sizes; size < sizes + COUNT_OF(sizes); size++)
        if (has_column(set->columns, *size) && !(values[*size] > 0))
            return INPUT_FAIL(file, error, "the %s must be positive, not %s", sphere_columns[*size].name,
                              number_format(values[*size]).text);
    if (!is_whole_between(values[COLUMN_FIXED], 0, 1))
        return INPUT_FAIL(file, error, "fixed must be 0 or 1, not %s", number_format(values[COLUMN_FIXED]).text);
    if (!is_whole_between(values[COLUMN_CONTACTS], 0, UINT32_MAX))
        return INPUT_FAIL(file, error, "contacts must be a count, not %s", number_format(values[COLUMN_CONTACTS]).text);
    return PRILL_OK;
}

prill_status particles_add_optional(particle_set *set, const input *file, const double *values, prill_error *error) {
    for (sphere_column each = COLUMN_CONTACTS + 1; each < COLUMN_ID; each++) {
        if (!isfinite(values[each]))
            return INPUT_FAIL(file, error, "%s must be finite", sphere_columns[each].name);
        TRY(ARRAY_PUSH(set->optional, values[each], error));
    }
    if (!is_whole_between(values[COLUMN_clump], 0, PRILL_MAX_ID))
        return INPUT_FAIL(file, error, "clump must be a whole number from 0, for none, to %u, not %s", PRILL_MAX_ID,
                          number_format(values[COLUMN_clump]).text);
    return PRILL_OK;
}

static real3 vector_at(const double *values) {
    return make3(values[0], values[1], values[2]);
}

prill_status particles_add_row(particle_set *set, const input *file, const particle_row *row, prill_error *error) {
    const double *values = row->values;
    TRY(check_values(set, file, values, error));
    prill_sphere sphere = {
        .position = vector_at(values + COLUMN_X),
        .velocity = vector_at(values + COLUMN_VX),
        .spin = vector_at(values + COLUMN_WX),
        .acceleration = vector_at(values + COLUMN_AX),
        .radius = values[COLUMN_RADIUS] > 0 ? values[COLUMN_RADIUS] : values[COLUMN_DIAMETER] / 2,
        .material = NO_TYPE,
        .fixed = values[COLUMN_FIXED] != 0,
    };
    if (!set->has_radii)
        TRY(particles_given_radius(set, file, &sphere.radius, error));
    sphere.mass = values[COLUMN_MASS] > 0 ? values[COLUMN_MASS] : values[COLUMN_DENSITY] * sphere_volume(sphere.radius);
    const char *label = *or_empty(row->type) ? row->type : or_empty(row->material);
    if (*label)
        TRY(particles_type(set, file, label, row->material, &sphere.material, error));
    TRY(particles_add(set, file, sphere, values[COLUMN_ID], error));
    particle *added = &set->particles.items[set->particles.count - 1];
    added->force = vector_at(values + COLUMN_FX);
    added->load = values[COLUMN_LOAD];
    added->extra = row->extra;
    added->contacts = (uint32_t)values[COLUMN_CONTACTS];
    return set->columns & OPTIONAL_BITS ? particles_add_optional(set, file, values, error) : PRILL_OK;
}

void particles_set_box(particle_set *set, real3 min, real3 max, bool is_periodic) {
    set->has_box = true;
    set->box_min = min;
    set->box_max = max;
    for (int face = 0; face < 6; face++)
        set->boundary[face / 2][face % 2] = is_periodic ? PRILL_BOUNDARY_PERIODIC : PRILL_BOUNDARY_WALL;
}

prill_status particles_given_radius(const particle_set *set, const input *file, double *radius, prill_error *error) {
    *radius = set->given_radius;
    if (*radius > 0)
        return PRILL_OK;
    return INPUT_FAIL(file, error, "the file has no radius or diameter; give one with --radius, or radius: in a scene");
}

static int by_id(const void *first, const void *second) {
    const uint32_t a = ((const particle *)first)->sphere.id, b = ((const particle *)second)->sphere.id;
    return (a > b) - (a < b);
}

static int by_id_then_line(const void *first, const void *second) {
    const size_t a = ((const particle *)first)->line, b = ((const particle *)second)->line;
    const int order = by_id(first, second);
    return order ? order : (a > b) - (a < b);
}

prill_status particles_sort(particle_set *set, prill_error *error) {
    particle *all = set->particles.items;
    if (!set->has_ids || !all)
        return PRILL_OK;
    size_t ordered = 1;
    while (ordered < set->particles.count && all[ordered - 1].sphere.id < all[ordered].sphere.id)
        ordered++;
    if (ordered < set->particles.count)
        qsort(all, set->particles.count, sizeof *all, by_id_then_line);
    for (size_t i = 1; i < set->particles.count; i++)
        if (all[i].sphere.id == all[i - 1].sphere.id)
            return FAIL_AT(set->name, all[i].line, error, "duplicate id %u, which line %zu also has", all[i].sphere.id,
                           all[i - 1].line);
    return PRILL_OK;
}

particle *particles_find(const particle_set *set, double id) {
    if (!set->particles.count || !is_whole_between(id, 0, PRILL_MAX_ID))
        return NULL;
    const particle key = {.sphere.id = (uint32_t)id};
    return bsearch(&key, set->particles.items, set->particles.count, sizeof key, by_id);
}

prill_status particles_note_oddities(const particle_set *set, note_list *notes, prill_error *error) {
    if (set->has_radii && set->given_radius > 0)
        TRY(notes_add(notes, error, "%s has radii of its own, so the given radius is not used", set->name));
    if (!set->particles.count)
        TRY(notes_add(notes, error, "%s holds no spheres", set->name));
    return PRILL_OK;
}

static double *optional_at(const particle_set *set, size_t row, const quantity *what) {
    return set->optional.items + row * OPTIONAL_NUMBERS + (what->first - FIRST_OPTIONAL);
}

prill_status particles_optional(const particle_set *set, size_t index, double **values, prill_error *error) {
    const quantity *what = optional_quantity(index);
    *values = NULL;
    if (!(set->columns & bits_of_quantity(what)))
        return PRILL_OK;
    TRY(ALLOCATE(*values, set->particles.count * what->width, error));
    for (size_t i = 0; i < set->particles.count; i++)
        memcpy(*values + i * what->width, optional_at(set, set->particles.items[i].row, what),
               what->width * sizeof(double));
    return PRILL_OK;
}

prill_status particles_note_unused(const particle_set *set, note_list *notes, prill_error *error) {
    const name_list unused = optional_names(set->columns);
    return *unused.text ? notes_add(notes, error, "%s: these columns are not used: %s", set->name, unused.text)
                        : PRILL_OK;
}

static void scale_optional(particle_set *set, size_t index, double factor) {
    const quantity *what = optional_quantity(index);
    const double own_factor = pow(factor, column_table[FIRST_OPTIONAL_ROW + index].length_power);
    for (size_t row = 0; row < set->optional.count / OPTIONAL_NUMBERS; row++)
        for (unsigned i = 0; i < what->width; i++)
            optional_at(set, row, what)[i] *= own_factor;
}

void particles_scale(particle_set *set, double factor) {
    for (size_t k = 0; k < OPTIONAL_COUNT; k++)
        scale_optional(set, k, factor);
    set->box_min = scale3(set->box_min, factor);
    set->box_max = scale3(set->box_max, factor);
    set->tilt = scale3(set->tilt, factor);
    for (size_t i = 0; i < set->particles.count; i++) {
        prill_sphere *sphere = &set->particles.items[i].sphere;
        sphere->position = scale3(sphere->position, factor);
        sphere->velocity = scale3(sphere->velocity, factor);
        sphere->acceleration = scale3(sphere->acceleration, factor);
        sphere->radius *= set->has_radii ? factor : 1;
        sphere->mass *= set->mass_is_from_density ? factor * factor * factor : 1;
    }
}

void particles_release(particle_set *set) {
    for (size_t i = 0; i < set->types.count; i++) {
        free(set->types.items[i].label);
        free(set->types.items[i].material);
    }
    free(set->types.items);
    free(set->particles.items);
    free(set->optional.items);
    *set = (particle_set){0};
}
