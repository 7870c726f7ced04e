// The loads and the wear on each patch of a wall.
#include "model/walls/machines.h"
#include "world/changes.h"
#include "world/walls.h"

// Walls are never removed, so those that have no patches yet come last.
prill_status allot_patches(model *contents, prill_error *error) {
    const size_t count = count_patches(contents);
    TRY(ARRAY_RESERVE(contents->patches, count, error));
    while (contents->patches.count < count)
        contents->patches.items[contents->patches.count++] = (patch_load){0};
    return PRILL_OK;
}

prill_status world_sum_patches(prill_world *world, prill_error *error) {
    if (world->model.sums_patches)
        return PRILL_OK;
    TRY(world_extend(world, error));
    TRY(allot_patches(&world->model, error));
    world->model.sums_patches = true;
    return PRILL_OK;
}

prill_status prill_world_sum_triangle_loads(prill_world *world, prill_error *error) {
    return world_sum_patches(world, error);
}

prill_status prill_world_triangle_loads(prill_world *world, size_t index, const prill_triangle_load **loads,
                                        size_t *count, prill_error *error) {
    model *contents = &world->model;
    TRY(check_wall_index(contents, index, error));
    const wall *own = &contents->walls.items[index];
    if (!has_patch_loads(contents, own))
        return FAIL(error, PRILL_BAD_INPUT, "the loads on \"%s\" are not summed, since %s", own->name,
                    wall_is_plain(own) ? "it is a plane at rest; its totals say all"
                                       : "it does not wear, and they were not asked for");
    const double known = contents->sums_patches ? 1 : NAN;
    const size_t given = own->shape == PRILL_SHAPE_MESH ? own->triangles_given : 1;
    TRY(world_refresh(world, error));
    TRY(ARRAY_RESERVE(contents->triangle_view, given, error));
    for (size_t k = 0; k < given; k++)
        contents->triangle_view.items[k] = (prill_triangle_load){0};
    for (size_t k = 0; k < wall_patches(own); k++) {
        const patch_load *sums = &contents->patches.items[own->first_patch + k];
        contents->triangle_view.items[mesh_number_of(&own->surface, k)] = (prill_triangle_load){
            scale3(make3(sums->impulse[0].value, sums->impulse[1].value, sums->impulse[2].value), known),
            known * sums->normal_impulse.value, known * sums->shear_impulse.value, sums->wear.value};
    }
    *loads = contents->triangle_view.items;
    *count = given;
    return PRILL_OK;
}
