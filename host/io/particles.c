#include "io/particles.h"

#include "io/number.h"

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
    return ARRAY_PUSH(set->particles, ((particle){sphere, file->line}), error);
}

prill_status particles_type(particle_set *set, const input *file, const char *name, uint32_t *type,
                            prill_error *error) {
    for (*type = 0; *type < set->types.count; ++*type)
        if (strcmp(set->types.items[*type], name) == 0)
            return PRILL_OK;
    if (*type == MAX_TYPES)
        return INPUT_FAIL(file, error, "more than %d types or materials", MAX_TYPES);
    TRY(ARRAY_RESERVE(set->types, *type + 1, error));
    TRY(copy_text(name, &set->types.items[*type], error));
    set->types.count++;
    return PRILL_OK;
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

void particles_scale(particle_set *set, double factor) {
    set->box_min = scale3(set->box_min, factor);
    set->box_max = scale3(set->box_max, factor);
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
    for (size_t i = 0; i < set->types.count; i++)
        free(set->types.items[i]);
    free(set->types.items);
    free(set->particles.items);
    *set = (particle_set){0};
}
