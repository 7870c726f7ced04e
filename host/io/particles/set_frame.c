#include "io/particles/set_frame.h"

#include "io/text/number.h"

#include <stdlib.h>
#include <string.h>

static bool material_is_shared(const particle_set *set, size_t type) {
    const char *name = set->types.items[type].material;
    for (size_t other = 0; other < set->types.count; other++)
        if (other != type && type_is_called(&set->types.items[other], name))
            return true;
    return false;
}

// Types that share a name, such as an element, are told apart by their labels. A lone type 1 says nothing.
static void name_types(set_frame *made, const particle_set *set, bool has_untyped) {
    bool are_numbered = !has_untyped;
    for (size_t i = 0; i < set->types.count; i++) {
        const particle_type *type = &set->types.items[i];
        double number = 0;
        are_numbered &= number_parse(type->label, &number) && is_whole_between(number, 1, MAX_TYPES);
        made->type_numbers[i] = are_numbered ? (uint32_t)number : 0;
        made->materials[i] = type->material && !material_is_shared(set, i) ? type->material : type->label;
        if (set->types.count == 1 && !type->material && number == 1)
            made->materials[i] = "default";
    }
    made->materials[set->types.count] = "default";
    made->frame.materials = made->materials;
    made->frame.material_count = set->types.count + (has_untyped || !set->types.count);
    made->frame.type_numbers = are_numbered && set->types.count ? made->type_numbers : NULL;
}

static prill_status take_optional(set_frame *made, const particle_set *set, prill_error *error) {
    for (size_t k = 0; k < OPTIONAL_COUNT; k++) {
        TRY(particles_optional(set, k, &made->optional[k], error));
        made->frame.optional[k] = made->optional[k];
    }
    return PRILL_OK;
}

prill_status set_frame_make(set_frame *made, const particle_set *set, double density, prill_error *error) {
    const size_t count = set->particles.count;
    const particle *all = set->particles.items;
    TRY(ALLOCATE(made->spheres, count, error));
    TRY(ALLOCATE(made->forces, count, error));
    TRY(ALLOCATE(made->loads, count, error));
    TRY(ALLOCATE(made->contact_counts, count, error));
    bool has_untyped = false;
    for (size_t i = 0; i < count; i++) {
        prill_sphere sphere = all[i].sphere;
        sphere.id = set->has_ids ? sphere.id + (all[0].sphere.id == 0) : (uint32_t)i + 1;
        if (sphere.id > PRILL_MAX_ID)
            return FAIL_AT(set->name, all[i].line, error, "ids count from 1, so this one would pass %u", PRILL_MAX_ID);
        sphere.mass = sphere.mass > 0 ? sphere.mass : density * sphere_volume(sphere.radius);
        has_untyped |= sphere.material == NO_TYPE;
        sphere.material = sphere.material == NO_TYPE ? (uint32_t)set->types.count : sphere.material;
        made->spheres[i] = sphere;
        made->forces[i] = all[i].force;
        made->loads[i] = all[i].load;
        made->contact_counts[i] = all[i].contacts;
    }
    made->frame = (particle_frame){
        .step = set->has_step ? (uint64_t)set->step : 0,
        .time = set->has_time ? set->time : 0,
        .is_from_timed_dump = set->is_timed_dump,
        .is_flat = set->is_flat,
        .is_triclinic = set->is_triclinic,
        .tilt = set->tilt,
        .spheres = made->spheres,
        .count = count,
        .forces = has_column(set->columns, COLUMN_FX) ? made->forces : NULL,
        .loads = has_column(set->columns, COLUMN_LOAD) ? made->loads : NULL,
        .contact_counts = has_column(set->columns, COLUMN_CONTACTS) ? made->contact_counts : NULL,
    };
    if (set->has_box) {
        made->frame.domain = (prill_domain){.min = set->box_min, .max = set->box_max};
        memcpy(made->frame.domain.boundary, set->boundary, sizeof set->boundary);
    }
    name_types(made, set, has_untyped);
    return take_optional(made, set, error);
}

void set_frame_release(set_frame *made) {
    free(made->spheres);
    free(made->forces);
    free(made->loads);
    free(made->contact_counts);
    for (size_t k = 0; k < OPTIONAL_COUNT; k++)
        free(made->optional[k]);
    memset(made, 0, sizeof *made);
}
