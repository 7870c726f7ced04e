#include "world/measure/probes.h"

#include "world/sources/grading.h"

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

bool has_probe(const model *contents, prill_probe_shape shape) {
    for (size_t i = 0; i < contents->probes.count; i++)
        if (contents->probes.items[i].shape == shape)
            return true;
    return false;
}

void add_outer_product(double parts[STRESS_PARTS], real3 a, real3 b, double weight) {
    parts[STRESS_XX] += weight * a.x * b.x;
    parts[STRESS_YY] += weight * a.y * b.y;
    parts[STRESS_ZZ] += weight * a.z * b.z;
    parts[STRESS_XY] += weight * (a.x * b.y + a.y * b.x) / 2;
    parts[STRESS_XZ] += weight * (a.x * b.z + a.z * b.x) / 2;
    parts[STRESS_YZ] += weight * (a.y * b.z + a.z * b.y) / 2;
}

// A box has its low faces and not its high ones, so boxes side by side share no sphere.
static bool is_within(real3 offset, real3 size, real3 period) {
    for (int axis = 0; axis < 3; axis++) {
        const double length = along(period, axis);
        const double from_low = along(offset, axis) - (length > 0 ? length * floor(along(offset, axis) / length) : 0);
        if (from_low < 0 || from_low >= along(size, axis))
            return false;
    }
    return true;
}

// The kinetic part of the stress is that of motion relative to the mean, which is updated sphere by sphere (Welford).
prill_probe_reading read_probe(const model *contents, const probe *which, const force_moment *moments) {
    prill_probe_reading reading = {.size = sizeof reading, .crossed = which->crossed.value};
    if (which->shape == PRILL_PROBE_PLANE)
        return reading;
    real3 low = subtract3(which->box.low, contents->origin), size = subtract3(which->box.high, which->box.low);
    if (contents->dimensions == 2)
        low.z = 0, size.z = 1;
    const real3 period = model_period(contents);
    const double room = size.x * size.y * size.z;
    double mass = 0;
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        if (!is_within(subtract3(sphere->position, low), size, period))
            continue;
        const real3 unusual = subtract3(sphere->velocity, reading.velocity);
        add_outer_product(reading.stress, unusual, unusual, sphere->mass * (mass / (mass + sphere->mass)) / room);
        mass += sphere->mass;
        reading.velocity = add_scaled3(reading.velocity, unusual, sphere->mass / mass);
        reading.count++;
        reading.fraction += covered_by(contents->dimensions, sphere->radius) / room;
        for (int part = 0; part < STRESS_PARTS; part++)
            reading.stress[part] += moments[i].parts[part] / room;
    }
    return reading;
}
