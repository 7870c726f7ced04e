#include "world/measure/probes.h"

#include "geometry/box.h"
#include "model/rule.h"
#include "model/time_step.h"
#include "world/sources/grading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The period along a plane's normal, or zero.
static double period_across(const model *contents, const probe *plane) {
    return fabs(dot3(model_period(contents), plane->normal));
}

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
    TRY(world_refresh(world, error));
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

// A plane across a periodic axis needs a look before any sphere can have gone far round. The margin is fourfold, on
// a blow from the fastest sphere or wall and a fall through the whole period. No speed shows what a rule or a squeezed
// contact is about to give, so the travel is at least what they give in a step that suits them; and since a scene may
// begin with far deeper overlaps, the first looks come soon.
static double steps_between_looks(const model *contents, const probe *plane) {
    const double period = period_across(contents, plane);
    if (period == 0)
        return INFINITY;
    const double wall_speed = fastest_wall(contents), rule_reach = model_rule_reach(contents);
    double travel = 0;
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        const double speed = 2 * (length3(sphere->velocity) + wall_speed) +
                             sqrt(2 * period * length3(model_acceleration(contents, sphere)));
        const double unforeseen = contents->rules.count ? (sphere->radius + rule_reach) / 10 : sphere->radius / 50;
        travel = greatest(travel, greatest(speed * contents->dt, unforeseen));
    }
    return travel > 0 ? clamped(period / (8 * travel), 1, (double)contents->steps + 1) : INFINITY;
}

prill_status watch_crossings(prill_world *world, prill_error *error) {
    const model *contents = &world->model;
    crossing_watch *watch = &world->watch;
    double steps = 0x1p53;
    for (size_t p = 0; p < contents->probes.count; p++)
        if (contents->probes.items[p].shape == PRILL_PROBE_PLANE)
            steps = least(steps, steps_between_looks(contents, &contents->probes.items[p]));
    watch->since = contents->steps;
    watch->next_look = contents->steps + (uint64_t)steps;
    watch->seen.count = 0;
    if (!has_probe(contents, PRILL_PROBE_PLANE))
        return PRILL_OK;
    TRY(ARRAY_RESERVE(watch->seen, contents->spheres.count, error));
    for (size_t i = 0; i < contents->spheres.count; i++) {
        const prill_sphere *sphere = &contents->spheres.items[i];
        watch->seen.items[watch->seen.count++] = (sighting){sphere->position, sphere->velocity, sphere->id};
    }
    return PRILL_OK;
}

// How many times a sphere has passed the plane, or its periodic images. Its speed tells how often it has wrapped round.
static double passes(const model *contents, const probe *plane, const sighting *before, const prill_sphere *now,
                     double period, double elapsed) {
    const real3 point = subtract3(plane->point, contents->origin);
    const double was = dot3(subtract3(before->position, point), plane->normal);
    const double is = dot3(subtract3(now->position, point), plane->normal);
    if (period == 0)
        return (is > 0) - (was > 0);
    const double expected = dot3(add3(before->velocity, now->velocity), plane->normal) / 2 * elapsed;
    return ceil(is / period) - ceil(was / period) + rint((expected - (is - was)) / period);
}

static int compare_with_sighting(const void *key, const void *item) {
    return compare_words(*(const uint32_t *)key, ((const sighting *)item)->id);
}

// Returns false if a speed has changed so much that it no longer tells the number of laps.
static bool count_for(const model *contents, const crossing_watch *watch, const sphere_array *spheres, probe *plane) {
    const double period = period_across(contents, plane);
    const double elapsed = (double)(contents->steps - watch->since) * contents->dt;
    bool is_sure = true;
    for (size_t i = 0, guess = 0; i < spheres->count; i++) {
        const prill_sphere *now = &spheres->items[i];
        const sighting *seen = watch->seen.items, *before = seen + guess;
        if (guess == watch->seen.count || before->id != now->id)
            before = bsearch(&now->id, seen, watch->seen.count, sizeof *seen, compare_with_sighting);
        guess = (size_t)(before - seen) + 1;
        const double times = passes(contents, plane, before, now, period, elapsed);
        if (times != 0)
            plane->crossed = long_plus(plane->crossed, times * now->mass);
        is_sure &=
            period == 0 || fabs(dot3(subtract3(now->velocity, before->velocity), plane->normal)) * elapsed < period;
    }
    return is_sure;
}

const probe *count_crossings(prill_world *world) {
    model *contents = &world->model;
    const probe *doubtful = NULL;
    for (size_t p = 0; p < contents->probes.count && world->watch.seen.count; p++) {
        probe *plane = &contents->probes.items[p];
        if (plane->shape != PRILL_PROBE_PLANE)
            continue;
        if (!count_for(contents, &world->watch, &contents->spheres, plane))
            doubtful = plane;
        count_for(contents, &world->watch, &contents->leavers, plane);
    }
    world->watch.seen.count = 0;
    return doubtful;
}
