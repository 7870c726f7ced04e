// Cohesion, and what materials need for it and for heat, in a checkpoint.
#include "base/error.h"
#include "cohesion/table.h"
#include "io/checkpoint/parts.h"

#include <stdlib.h>
#include <string.h>

// The members of a surface from here on.
#define FIRST_MEMBER offsetof(prill_surface, work_of_adhesion)

// clang-format off
static const archive_column cohesion_columns[] = {
    CHOICE("cohesion", model, cohesion, cohesion_words),
    {0},
};

static const archive_column surface_columns[] = {
    COLUMN("work_of_adhesion", prill_surface, work_of_adhesion),
    COLUMN("cohesion_energy_density", prill_surface, cohesion_energy_density),
    COLUMN("surface_tension", prill_surface, surface_tension),
    COLUMN("bridge_volume", prill_surface, bridge_volume),
    COLUMN("wetting_degrees", prill_surface, wetting_degrees),
    COLUMN("conductivity", prill_surface, conductivity),
    COLUMN("heat_capacity", prill_surface, heat_capacity),
    COLUMN("real_young", prill_surface, real_young),
    {0},
};
// clang-format on

static size_t count_surfaces(const model *contents) {
    const size_t count = contents->materials.count;
    return count <= PRILL_MAX_MATERIALS ? count + count * count : 0;
}

// The materials' own, and then the pairs', row after row.
static prill_surface *surface_at(const model *contents, size_t index) {
    const size_t count = contents->materials.count;
    return index < count ? &contents->materials.items[index].surface
                         : (prill_surface *)&contents->pairs[index / count - 1][index % count];
}

bool materials_need_powders(const model *contents) {
    bool has_any = contents->cohesion;
    for (size_t k = 0; k < count_surfaces(contents); k++) {
        const prill_surface *own = surface_at(contents, k);
        has_any |= own->wetting_degrees != 0;
        for (const archive_column *column = surface_columns; column->name; column++)
            has_any |= column->offset != offsetof(prill_surface, wetting_degrees) &&
                       !isnan(*(const double *)((const char *)own + column->offset));
    }
    return has_any;
}

void lay_out_powder_materials(archive *store, model *contents) {
    const size_t count = count_surfaces(contents);
    ARRAY(prill_surface) surfaces = {0};
    const bool is_there = store->is_reading ? archive_has(store, "/powders") : materials_need_powders(contents);
    for (size_t k = 0; is_there && !store->is_reading && k < count; k++)
        archive_note(store, ARRAY_PUSH(surfaces, *surface_at(contents, k), store->error));
    if (is_there) {
        archive_record(store, "/powders", cohesion_columns, contents);
        ARCHIVE_ROWS(store, "/powders/surfaces", surface_columns, surfaces);
    }
    if (is_there && store->status == PRILL_OK && surfaces.count != count)
        store->status = FAIL(store->error, PRILL_BAD_INPUT, "%s: /powders/surfaces has %zu rows, and should have %zu",
                             store->path, surfaces.count, count);
    const prill_surface usual = prill_default_surface();
    for (size_t k = 0; store->is_reading && store->status == PRILL_OK && k < count; k++)
        memcpy((char *)surface_at(contents, k) + FIRST_MEMBER,
               (const char *)(is_there ? &surfaces.items[k] : &usual) + FIRST_MEMBER, sizeof usual - FIRST_MEMBER);
    free(surfaces.items);
}
