// Materials, and how each two behave together.
#include "contact/properties.h"
#include "model/laws.h"
#include "world/changes.h"
#include "world/copy.h"

#include <stdlib.h>
#include <string.h>

prill_status prill_world_add_material(prill_world *world, const char *name, double density,
                                      const prill_surface *surface, uint32_t *index, prill_error *error) {
    model *contents = &world->model;
    const size_t place = world->has_stand_in_material ? 0 : contents->materials.count;
    material added = {.density = density};
    TRY(read_surface(surface, &added.surface, error));
    if (!(density > 0) || isinf(density))
        return FAIL(error, PRILL_BAD_INPUT, "density must be a positive, finite number, not %g", density);
    if (!name || !*name)
        return FAIL(error, PRILL_BAD_INPUT, "a material needs a name");
    if (place == PRILL_MAX_MATERIALS)
        return FAIL(error, PRILL_BAD_INPUT, "a world has at most %u materials", PRILL_MAX_MATERIALS);
    for (size_t i = 0; i < place; i++)
        if (strcmp(contents->materials.items[i].name, name) == 0)
            return FAIL(error, PRILL_BAD_INPUT, "there is already a material \"%s\"", name);

    TRY(world_fault(world, error));
    world_await_copies(world);
    TRY(ARRAY_RESERVE(contents->materials, place + 1, error));
    TRY(copy_text(name, &added.name, error));
    if (world->has_stand_in_material)
        free(contents->materials.items[0].name);
    world->has_stand_in_material = false;
    contents->materials.items[place] = added;
    contents->materials.count = place + 1;
    for (size_t i = 0; i < place; i++)
        contents->pairs[i][place] = contents->pairs[place][i] =
            mixed_surface(&contents->materials.items[i].surface, &added.surface);
    contents->pairs[place][place] = added.surface;
    if (index)
        *index = (uint32_t)place;
    return world_send_scenery(world, error);
}

const char *prill_world_material_name(const prill_world *world, uint32_t index) {
    return index < world->model.materials.count ? world->model.materials.items[index].name : NULL;
}

prill_status world_check_material(const prill_world *world, uint32_t index, prill_error *error) {
    if (index >= world->model.materials.count)
        return FAIL(error, PRILL_BAD_INPUT, "there is no material %u; the world has %zu", index,
                    world->model.materials.count);
    return PRILL_OK;
}

prill_status prill_world_get_pair(const prill_world *world, uint32_t first, uint32_t second, prill_surface *surface,
                                  prill_error *error) {
    TRY(world_check_material(world, first > second ? first : second, error));
    return write_sized(surface, &world->model.pairs[first][second], error);
}

prill_status prill_world_set_pair(prill_world *world, uint32_t first, uint32_t second, const prill_surface *surface,
                                  prill_error *error) {
    prill_surface whole;
    TRY(world_check_material(world, first > second ? first : second, error));
    TRY(read_surface(surface, &whole, error));
    TRY(world_fault(world, error));
    world->model.pairs[first][second] = world->model.pairs[second][first] = whole;
    world->has_stand_in_material = false;
    return world_send_scenery(world, error);
}
