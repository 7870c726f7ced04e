// Walls: the domain's faces, and the user's planes.
#include "world/world.h"

#include <stdio.h>
#include <string.h>

prill_wall_def prill_default_wall_def(void) {
    return (prill_wall_def){.size = sizeof(prill_wall_def), .normal = {0, 0, 1}};
}

static prill_status append_wall(model *contents, const char *name, wall added, prill_error *error) {
    if (contents->walls.count == PRILL_MAX_WALLS)
        return FAIL(error, PRILL_BAD_INPUT, "a world has at most %u walls", PRILL_MAX_WALLS);
    for (size_t i = 0; i < contents->walls.count; i++)
        if (strcmp(contents->walls.items[i].name, name) == 0)
            return FAIL(error, PRILL_BAD_INPUT, "there is already a wall \"%s\"", name);
    TRY(ARRAY_RESERVE(contents->walls, contents->walls.count + 1, error));
    TRY(copy_text(name, &added.name, error));
    contents->walls.items[contents->walls.count++] = added;
    return PRILL_OK;
}

prill_status world_add_faces(prill_world *world, prill_error *error) {
    static const char *const names[3][2] = {{"xmin", "xmax"}, {"ymin", "ymax"}, {"zmin", "zmax"}};
    const prill_domain *domain = &world->model.domain;
    for (int axis = 0; axis < 3; axis++) {
        for (int side = 0; side < 2; side++) {
            wall face = {.material = domain->material};
            *component(&face.point, axis) = along(side ? domain->max : domain->min, axis);
            *component(&face.normal, axis) = side ? -1 : 1;
            if (domain->boundary[axis][side] == PRILL_BOUNDARY_WALL)
                TRY(append_wall(&world->model, names[axis][side], face, error));
        }
    }
    return PRILL_OK;
}

static prill_status check_plane(const model *contents, const prill_wall_def *def, prill_error *error) {
    if (!is_finite3(def->point) || !isnormal(length3(def->normal)))
        return FAIL(error, PRILL_BAD_INPUT, "a plane needs a finite point, and a finite normal that is not zero");
    if (contents->dimensions == 2 && def->normal.z != 0)
        return FAIL(error, PRILL_BAD_INPUT, "in two dimensions a plane's normal must have z = 0");
    return PRILL_OK;
}

prill_status prill_world_add_wall(prill_world *world, const prill_wall_def *def, prill_error *error) {
    prill_wall_def whole = prill_default_wall_def();
    copy_sized(&whole, def);
    TRY(check_plane(&world->model, &whole, error));
    TRY(world_check_material(world, whole.material, error));
    TRY(world_edit(world, error));
    char numbered[32];
    snprintf(numbered, sizeof numbered, "wall%u", world->unnamed_walls + 1);
    const wall added = {.material = whole.material,
                        .point = subtract3(whole.point, world->model.origin),
                        .normal = divide3(whole.normal, length3(whole.normal))};
    TRY(append_wall(&world->model, whole.name ? whole.name : numbered, added, error));
    world->unnamed_walls += !whole.name;
    world->has_stand_in_material = false;
    return PRILL_OK;
}

bool prill_world_wall(const prill_world *world, size_t index, prill_wall_state *state) {
    if (index >= world->model.walls.count)
        return false;
    const wall *described = &world->model.walls.items[index];
    copy_sized(state, &(prill_wall_state){sizeof *state, described->name, described->force});
    return true;
}
