// A checkpoint as a particle file.
#include "io/checkpoint/checkpoint.h"
#include "io/text/number.h"
#include "world/world.h"

#include <string.h>

static void take_setting(const model *contents, particle_set *set) {
    const prill_domain *domain = &contents->domain;
    column_set columns = (COLUMN_BIT(COLUMN_FIXED + 1) - 1) | COLUMN_BIT(COLUMN_ID) | COLUMN_BIT(COLUMN_MATERIAL);
    FOR_OPTIONAL_ROWS_OF (contents, row)
        columns |= bits_of_quantity(optional_quantity(row - FIRST_OPTIONAL_ROW));
    particles_expect(set, columns);
    set->needs_materials = set->has_step = set->has_time = true;
    set->is_checkpoint = true;
    set->is_flat = contents->dimensions == 2;
    set->step = (double)contents->steps;
    set->time = set->step * contents->dt;
    set->has_box = domain->min.x < domain->max.x;
    set->box_min = add3(domain->min, contents->origin);
    set->box_max = add3(domain->max, contents->origin);
    set->is_triclinic = contents->cell.deforms;
    set->tilt = contents->cell.tilt;
    memcpy(set->boundary, domain->boundary, sizeof set->boundary);
}

static prill_status take_optional(const model *contents, const input *file, particle_set *set, prill_error *error) {
    for (size_t i = 0; i < contents->spheres.count && set->columns & OPTIONAL_BITS; i++) {
        particle_row given = {0};
        FOR_OPTIONAL_ROWS_OF (contents, row)
            model_get(contents, row, i, given.values + optional_quantity(row - FIRST_OPTIONAL_ROW)->first);
        TRY(particles_add_optional(set, file, given.values, error));
    }
    return PRILL_OK;
}

static prill_status take_spheres(prill_world *world, const input *file, particle_set *set, prill_error *error) {
    uint32_t types[PRILL_MAX_MATERIALS];
    memset(types, 0xff, sizeof types);
    const prill_sphere *spheres;
    size_t count;
    TRY(prill_world_spheres(world, &spheres, &count, error));
    TRY(ARRAY_RESERVE(set->particles, count, error));
    for (size_t i = 0; i < count; i++) {
        particle *added = &set->particles.items[set->particles.count++];
        *added = (particle){.sphere = spheres[i], .line = i + 1, .row = (uint32_t)i};
        const uint32_t index = spheres[i].material;
        if (types[index] == NO_TYPE)
            TRY(particles_type(set, file, number_format(index + 1).text, prill_world_material_name(world, index),
                               &types[index], error));
        added->sphere.material = types[index];
    }
    return take_optional(world_model(world), file, set, error);
}

prill_status checkpoint_read_particles(input *file, particle_set *set, note_list *notes, prill_error *error) {
    (void)notes;
    const prill_world_def def = prill_default_world_def();
    scene saved;
    prill_status status = checkpoint_load(file->name, &def, NULL, &saved, error);
    if (status == PRILL_OK) {
        take_setting(world_model(saved.world), set);
        status = take_spheres(saved.world, file, set, error);
    }
    scene_release(&saved);
    return status;
}
