#include "io/checkpoint/checkpoint.h"

#include "io/checkpoint/archive_file.h"
#include "io/checkpoint/layout.h"
#include "model/division.h"
#include "model/drawing/view.h"
#include "model/firmness.h"
#include "model/fluid.h"
#include "model/laws.h"
#include "model/rule.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

bool checkpoint_recognise(const char *head) {
    return strncmp(head, HDF5_SIGNATURE, strlen(HDF5_SIGNATURE)) == 0;
}

prill_status checkpoint_save(const char *path, const scene *running, prill_error *error) {
    return archive_write(path, world_model(running->world)->ranks, checkpoint_layout, (scene *)running, error);
}

prill_status checkpoint_run_id(const char *path, uint64_t *id, prill_error *error) {
    scene found = {0};
    const prill_status status = archive_read(path, NULL, checkpoint_run_layout, &found, error);
    *id = status == PRILL_OK ? found.ledger.id : 0;
    return status == PRILL_BAD_INPUT ? PRILL_OK : status;
}

static bool are_materials_sound(const model *contents) {
    for (size_t i = 0; i < contents->materials.count; i++)
        if (!contents->materials.items[i].name || !contents->materials.items[i].surface.size)
            return false;
    return contents->materials.count > 0;
}

static bool are_spheres_sound(const model *contents) {
    const prill_sphere *spheres = contents->spheres.items;
    for (size_t i = 0; i < contents->spheres.count; i++)
        if (sphere_fault(&spheres[i], contents->dimensions) || spheres[i].material >= contents->materials.count ||
            spheres[i].id <= (i ? spheres[i - 1].id : 0))
            return false;
    for (size_t k = 0; k < contents->splits.count; k++)
        if (contents->splits.items[k].number >= SPLIT_NUMBERS)
            return false;
    return true;
}

static bool is_law_history_sound(const model *contents) {
    for (size_t k = 0; k < contents->own_history.count; k++)
        if (contents->own_history.items[k].index >= model_own_history_width(contents))
            return false;
    return true;
}

static bool are_triangles_sound(const wall *own) {
    const mesh *held = &own->surface;
    for (size_t k = 0; k < held->numbers.count; k++)
        if (held->numbers.items[k] >= own->triangles_given)
            return false;
    return (own->shape == PRILL_SHAPE_MESH) == (held->triangles.count > 0) &&
           held->triangles.count <= own->triangles_given && own->triangles_given <= PRILL_MAX_TRIANGLES &&
           (!held->numbers.count || held->numbers.count == held->triangles.count);
}

static bool are_walls_sound(const model *contents) {
    size_t patches = 0;
    bool needs_patches = contents->sums_patches || contents->patches.count;
    for (size_t w = 0; w < contents->walls.count; w++) {
        const wall *own = &contents->walls.items[w];
        if (!own->name || own->material >= contents->materials.count || !are_triangles_sound(own))
            return false;
        patches += wall_patches(own);
        needs_patches |= wall_wears(own);
    }
    return contents->walls.count <= PRILL_MAX_WALLS && (!needs_patches || contents->patches.count == patches);
}

static bool are_rules_sound(const model *contents) {
    for (size_t r = 0; r < contents->rules.count; r++)
        if (!contents->rules.items[r]->def.name || !contents->rules.items[r]->def.source)
            return false;
    return true;
}

static bool are_emitters_sound(const model *contents) {
    const size_t corners = contents->region_corners.count;
    for (size_t e = 0; e < contents->emitters.count; e++) {
        const recipe *makes = &contents->emitters.items[e].makes;
        if (makes->sizes.sieves > MOST_SIEVES || makes->prototype.material >= contents->materials.count ||
            makes->where.first_corner > corners ||
            makes->where.triangle_count > (corners - makes->where.first_corner) / 3)
            return false;
    }
    return true;
}

// The checksum rules out damage, so this is about files that other programs have made. Gives the part, or null.
static const char *unsound_part(const model *contents) {
    const bool can_step = (contents->dimensions == 2 || contents->dimensions == 3) && contents->dt > 0 &&
                          contents->stiffness.now >= 1 && contents->stiffness.now <= MOST_SUBSTEPS &&
                          contents->audit.halvings <= (uint32_t)ilogb(MOST_PARTS);
    return !can_step                                             ? "world"
           : !are_materials_sound(contents)                      ? "materials"
           : !are_spheres_sound(contents)                        ? "spheres"
           : !is_law_history_sound(contents)                     ? "law_history"
           : !are_walls_sound(contents)                          ? "walls"
           : !are_rules_sound(contents)                          ? "rules"
           : fluid_fault(&contents->fluid, contents->dimensions) ? "fluid"
           : !are_emitters_sound(contents)                       ? "emitters"
                                                                 : NULL;
}

// One device leaves these in its own order, and ranks write them by id.
static void take_up_share(model *contents) {
    sort_by_first_word(ROWS_OF(contents->splits));
    sort_by_first_word(ROWS_OF(contents->virial_shares));
    model_recount(contents);
}

prill_status checkpoint_load(const char *path, const prill_world_def *def, communicator *ranks, scene *loaded,
                             prill_error *error) {
    *loaded = (scene){.steps = NAN, .time = NAN, .is_resumed = true};
    TRY(ALLOCATE(loaded->view, 1, error));
    *loaded->view = default_view();
    TRY(prill_world_create(def, &loaded->world, error));
    prill_world *world = loaded->world;
    model_release(&world->model);
    memset(&world->model, 0, sizeof world->model);
    world->model.totals_walls = world->def.sums_wall_impulses;
    world->has_stand_in_material = false;
    world->is_reviewed = world->is_placed = true;
    world->model.ranks = ranks;
    TRY(archive_read(path, ranks, checkpoint_layout, loaded, error));
    if (ranks)
        take_up_share(&world->model);
    const char *part = unsound_part(&world->model);
    if (part)
        return FAIL(error, PRILL_BAD_INPUT, "%s: the group /%s holds values that no run can have", path, part);
    return PRILL_OK;
}
