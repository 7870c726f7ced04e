// Adding probes to a world.
#include "geometry/box.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

static prill_status check_box(const model *contents, box3 box, prill_error *error) {
    for (int axis = 0; axis < (int)contents->dimensions; axis++) {
        const double size = along(box.high, axis) - along(box.low, axis), period = along(model_period(contents), axis);
        if (!(size > 0) || isinf(size))
            return FAIL(error, PRILL_BAD_INPUT, "a probe's box must be finite, with max above min along %c",
                        'x' + axis);
        if (period > 0 && size > period * (1 + 1e-6))
            return FAIL(error, PRILL_BAD_INPUT, "a probe's box is %g long along %c, and the periodic domain only %g",
                        size, 'x' + axis, period);
    }
    return PRILL_OK;
}

static prill_status complete_plane(const model *contents, probe *plane, prill_error *error) {
    if (!is_finite3(plane->point) || !isnormal(length3(plane->normal)) ||
        (contents->dimensions == 2 && plane->normal.z != 0))
        return FAIL(error, PRILL_BAD_INPUT,
                    "a probe's normal must be finite and not zero, and in two dimensions must have z = 0");
    plane->normal = unit3(plane->normal);
    for (int axis = 0; axis < 3; axis++) {
        const double part = fabs(along(plane->normal, axis));
        if (along(model_period(contents), axis) > 0 && part > 0 && part < 1)
            return FAIL(error, PRILL_BAD_INPUT,
                        "%c is periodic, so a probe's normal must be along it or at right angles to it", 'x' + axis);
    }
    return PRILL_OK;
}

prill_status prill_world_add_probe(prill_world *world, const prill_probe_def *def, prill_error *error) {
    model *contents = &world->model;
    prill_probe_def whole = prill_default_probe_def();
    TRY(read_sized(&whole, def, error));
    TRY(world_fault(world, error));
    TRY(world_check_new_columns(world, "a probe", error));
    if (whole.shape > PRILL_PROBE_PLANE)
        return FAIL(error, PRILL_BAD_INPUT, "there is no shape %d of a probe", whole.shape);
    if (contents->probes.count == PRILL_MAX_PROBES)
        return FAIL(error, PRILL_BAD_INPUT, "a world has at most %u probes", PRILL_MAX_PROBES);
    probe given = {.shape = whole.shape, .box = {whole.min, whole.max}, .point = whole.point, .normal = whole.normal};
    if (!whole.name)
        snprintf(given.name, sizeof given.name, "probe%zu", contents->probes.count + 1);
    else if (snprintf(given.name, sizeof given.name, "%s", whole.name) >= PROBE_NAME_BYTES)
        return FAIL(error, PRILL_BAD_INPUT, "a probe's name has at most %d bytes", PROBE_NAME_BYTES - 1);
    for (size_t i = 0; i < contents->probes.count; i++)
        if (strcmp(contents->probes.items[i].name, given.name) == 0)
            return FAIL(error, PRILL_BAD_INPUT, "there is already a probe \"%s\"", given.name);
    TRY(given.shape == PRILL_PROBE_BOX ? check_box(contents, given.box, error)
                                       : complete_plane(contents, &given, error));
    world->measured.is_valid = false;
    return ARRAY_PUSH(contents->probes, given, error);
}

const char *prill_world_probe_name(const prill_world *world, size_t index) {
    return index < world->model.probes.count ? world->model.probes.items[index].name : NULL;
}
