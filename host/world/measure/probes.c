// Adding probes to a world.
#include "world/measure/probes.h"

#include "model/probes.h"
#include "world/deforming.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

static prill_status check_extent(const model *contents, const char *shape, int axis, double size, prill_error *error) {
    const double period = along(model_period(contents), axis);
    if (period > 0 && size > period * (1 + 1e-6))
        return FAIL(error, PRILL_BAD_INPUT, "a probe's %s is %g long along %c, and the periodic domain only %g", shape,
                    size, 'x' + axis, period);
    return PRILL_OK;
}

static prill_status check_box(const model *contents, box3 box, prill_error *error) {
    for (int axis = 0; axis < (int)contents->dimensions; axis++) {
        const double size = along(box.high, axis) - along(box.low, axis);
        if (!(size > 0) || isinf(size))
            return FAIL(error, PRILL_BAD_INPUT, "a probe's box must be finite, with max above min along %c",
                        'x' + axis);
        TRY(check_extent(contents, "box", axis, size, error));
    }
    return PRILL_OK;
}

// Its name goes into the names of files.
prill_status check_grid(const model *contents, const probe *grid, double other_cells, prill_error *error) {
    for (const char *letter = grid->name; *letter; letter++)
        if ((unsigned char)*letter < ' ' || strchr("/\\", *letter))
            return FAIL(error, PRILL_BAD_INPUT,
                        "a grid's name is that of its files, so it cannot have a slash or a control character");
    if (cells_of_probe(grid) == 0 || (contents->dimensions == 2 && grid->cells[2] != 1))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a grid needs at least one cell along each axis, and in two dimensions just one along z");
    if (other_cells + cells_of_probe(grid) > PRILL_MAX_GRID_CELLS)
        return FAIL(error, PRILL_BAD_INPUT, "the grids would have %.0f cells, and may have %u in all",
                    other_cells + cells_of_probe(grid), PRILL_MAX_GRID_CELLS);
    return grid->samples ? PRILL_OK : FAIL(error, PRILL_BAD_INPUT, "a grid needs at least one sample for each frame");
}

// `what` is the scene's word for the normal.
static prill_status complete_direction(const model *contents, probe *given, const char *what, prill_error *error) {
    if (!is_finite3(given->point))
        return FAIL(error, PRILL_BAD_INPUT, "a probe's point must be finite");
    const bool is_upright = given->shape == PRILL_PROBE_CYLINDER;
    const bool suits_plane = is_upright ? given->normal.x == 0 && given->normal.y == 0 : given->normal.z == 0;
    if (!isnormal(length3(given->normal)) || (contents->dimensions == 2 && !suits_plane))
        return FAIL(error, PRILL_BAD_INPUT, "a probe's %s must be finite and not zero, and in two dimensions must %s",
                    what, is_upright ? "be along z" : "have z = 0");
    given->normal = unit3(given->normal);
    return PRILL_OK;
}

static prill_status complete_plane(const model *contents, probe *plane, prill_error *error) {
    TRY(refuse_if_deforming(contents, "a probe that counts crossings", error));
    TRY(complete_direction(contents, plane, "normal", error));
    if (!(plane->radius >= 0) || isinf(plane->radius))
        return FAIL(error, PRILL_BAD_INPUT, "a disc's radius must be finite, or zero for a whole plane");
    for (int axis = 0; axis < 3; axis++) {
        const double part = fabs(along(plane->normal, axis));
        if (along(model_period(contents), axis) > 0 && part > 0 && part < 1)
            return FAIL(error, PRILL_BAD_INPUT,
                        "%c is periodic, so a probe's normal must be along it or at right angles to it", 'x' + axis);
    }
    if (contents->dimensions == 2)
        plane->point.z = 0;
    return PRILL_OK;
}

static prill_status complete_cylinder(const model *contents, probe *cylinder, prill_error *error) {
    TRY(complete_direction(contents, cylinder, "axis", error));
    if (contents->dimensions == 2)
        cylinder->length = 1;
    if (!(cylinder->radius > 0 && cylinder->length > 0) || isinf(cylinder->radius + cylinder->length))
        return FAIL(error, PRILL_BAD_INPUT, "a probe's cylinder needs a radius and a length, both positive and finite");
    for (int axis = 0; axis < 3; axis++)
        TRY(check_extent(contents, "cylinder", axis, along(extent_of_cylinder(cylinder), axis), error));
    return PRILL_OK;
}

static prill_status check_mixing(const prill_world *world, const probe *mixing, prill_error *error) {
    TRY(world_check_material(world, mixing->between[0], error));
    TRY(world_check_material(world, mixing->between[1], error));
    if (mixing->between[0] == mixing->between[1])
        return FAIL(error, PRILL_BAD_INPUT, "mixing is between two materials that differ");
    if (mixing->has_material)
        return FAIL(error, PRILL_BAD_INPUT, "mixing is between two materials, so the probe cannot be kept to one");
    if (!(mixing->cell > 0) || !isnormal(mixing->cell))
        return FAIL(error, PRILL_BAD_INPUT, "the cells of mixing need a positive, finite side");
    return PRILL_OK;
}

static prill_status complete_heap(const model *contents, probe *heap, prill_error *error) {
    TRY(complete_direction(contents, heap, "way up", error));
    if (fabs(dot3(model_period(contents), product3(heap->normal, heap->normal))) > 0)
        return FAIL(error, PRILL_BAD_INPUT, "a heap's way up must be at right angles to every periodic axis");
    if (length3(heap->ridge) == 0)
        return PRILL_OK;
    const real3 level = tangential3(heap->ridge, heap->normal);
    if (contents->dimensions == 2 || !(length3(level) > 1e-6 * length3(heap->ridge)))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a heap's ridge needs three dimensions, and must be finite and not along its way up");
    heap->ridge = unit3(level);
    return PRILL_OK;
}

static prill_status complete(const prill_world *world, probe *given, prill_error *error) {
    const model *contents = &world->model;
    if (given->has_material)
        TRY(world_check_material(world, given->material, error));
    switch (given->shape) {
    case PRILL_PROBE_BOX:
        return check_box(contents, given->box, error);
    case PRILL_PROBE_PLANE:
        return complete_plane(contents, given, error);
    case PRILL_PROBE_CYLINDER:
        return complete_cylinder(contents, given, error);
    case PRILL_PROBE_MIXING:
        return check_mixing(world, given, error);
    case PRILL_PROBE_HEAP:
        return complete_heap(contents, given, error);
    case PRILL_PROBE_GRID:
        TRY(check_box(contents, given->box, error));
        return check_grid(contents, given, model_grid_cells(contents), error);
    }
    return FAIL(error, PRILL_BAD_INPUT, "there is no shape %d of a probe", given->shape);
}

static probe probe_for(const prill_probe_def *def) {
    return (probe){.shape = def->shape,
                   .box = {def->min, def->max},
                   .point = def->point,
                   .normal = def->normal,
                   .ridge = def->ridge,
                   .radius = def->radius,
                   .length = def->length,
                   .cell = def->cell,
                   .has_material = def->has_material,
                   .material = def->material,
                   .between = {def->between[0], def->between[1]},
                   .cells = {def->cells[0], def->cells[1], def->cells[2]},
                   .samples = def->samples};
}

prill_status prill_world_add_probe(prill_world *world, const prill_probe_def *def, prill_error *error) {
    model *contents = &world->model;
    prill_probe_def whole = prill_default_probe_def();
    TRY(read_sized(&whole, def, error));
    TRY(world_fault(world, error));
    TRY(world_check_new_columns(world, "a probe", error));
    if (contents->probes.count == PRILL_MAX_PROBES)
        return FAIL(error, PRILL_BAD_INPUT, "a world has at most %u probes", PRILL_MAX_PROBES);
    probe given = probe_for(&whole);
    if (!whole.name)
        snprintf(given.name, sizeof given.name, "probe%zu", contents->probes.count + 1);
    else if (snprintf(given.name, sizeof given.name, "%s", whole.name) >= PROBE_NAME_BYTES)
        return FAIL(error, PRILL_BAD_INPUT, "a probe's name has at most %d bytes", PROBE_NAME_BYTES - 1);
    for (size_t i = 0; i < contents->probes.count; i++)
        if (strcmp(contents->probes.items[i].name, given.name) == 0)
            return FAIL(error, PRILL_BAD_INPUT, "there is already a probe \"%s\"", given.name);
    TRY(complete(world, &given, error));
    world->measured.is_valid = false;
    return ARRAY_PUSH(contents->probes, given, error);
}

const char *prill_world_probe_name(const prill_world *world, size_t index) {
    return index < world->model.probes.count ? world->model.probes.items[index].name : NULL;
}
