#include "model/model.h"

#include "model/bonds.h"
#include "model/cell.h"
#include "prill/rule.h"

#include <stdlib.h>
#include <string.h>

void model_release_changing(model *world) {
#define FREE_ITEMS(name) free(world->name.items);
    CHANGING_ARRAYS(FREE_ITEMS)
    for (int k = 0; k < OPTIONAL_COUNT; k++)
        free(world->optional[k].items);
}

void model_release(model *world) {
    for (size_t i = 0; i < world->materials.count; i++)
        free(world->materials.items[i].name);
    for (size_t i = 0; i < world->walls.count; i++)
        wall_release(&world->walls.items[i]);
    for (size_t i = 0; i < world->rules.count; i++)
        prill_rule_destroy(world->rules.items[i]);
    for (size_t i = 0; i < world->templates.count; i++)
        free(world->templates.items[i].name);
    free(world->templates.items);
    free(world->members.items);
    free(world->member_places.items);
    free(world->template_corners.items);
    free(world->rules.items);
    free(world->materials.items);
    free(world->own_keys.items);
    free(world->leavers.items);
    free(world->triangle_view.items);
    free(world->region_corners.items);
    model_release_changing(world);
}

real3 model_period(const model *world) {
    real3 period = subtract3(world->domain.max, world->domain.min);
    for (int axis = 0; axis < 3; axis++)
        if (world->domain.boundary[axis][0] != PRILL_BOUNDARY_PERIODIC)
            *component(&period, axis) = 0;
    return period;
}

bool model_is_bounded(const model *world) {
    bool is_bounded = !model_deforms(world);
    for (uint32_t axis = 0; axis < world->dimensions; axis++)
        is_bounded &= world->domain.boundary[axis][0] && world->domain.boundary[axis][1];
    return is_bounded;
}

periods model_periods(const model *world) {
    return model_periods_with(world, model_edges(world));
}

periods model_periods_with(const model *world, triangular edges) {
    periods box = {edges.diagonal, zero3(), INFINITY, model_deforms(world), edges.tilt, world->cell.rate};
    for (int axis = 0; axis < 3; axis++) {
        const double length = along(box.length, axis);
        if (length > 0) {
            *component(&box.inverse_length, axis) = 1 / length;
            box.shortest_squared = least(box.shortest_squared, length * length);
        }
    }
    return box;
}

real3 model_wrapped(const model *world, real3 position) {
    if (model_deforms(world)) {
        prill_sphere moved = {.position = position};
        model_wrap_sphere(world, model_edges(world), &moved);
        return moved.position;
    }
    for (int axis = 0; axis < 3; axis++) {
        double *coordinate = component(&position, axis);
        const double low = along(world->domain.min, axis);
        const double high = along(world->domain.max, axis);
        if (world->domain.boundary[axis][0] != PRILL_BOUNDARY_PERIODIC || !(*coordinate < low || *coordinate >= high))
            continue;
        *coordinate -= (high - low) * floor((*coordinate - low) / (high - low));
        if (*coordinate < low || *coordinate >= high) // by rounding
            *coordinate = low;
    }
    return position;
}

box3 model_open_bounds(const model *world) {
    box3 inside = {world->domain.min, world->domain.max};
    for (int axis = 0; axis < 3; axis++) {
        if (world->domain.boundary[axis][0] != PRILL_BOUNDARY_OPEN)
            *component(&inside.low, axis) = -INFINITY;
        if (world->domain.boundary[axis][1] != PRILL_BOUNDARY_OPEN)
            *component(&inside.high, axis) = INFINITY;
    }
    return inside;
}

static void merge_bounds(void *into, const void *other) {
    const box3 *more = other;
    if (more->low.x <= more->high.x)
        *(box3 *)into = including(including(*(box3 *)into, more->low), more->high);
}

box3 bounds_of_spheres(communicator *ranks, const prill_sphere *spheres, size_t count) {
    box3 bounds = {make3(INFINITY, INFINITY, INFINITY), make3(-INFINITY, -INFINITY, -INFINITY)};
    for (size_t i = 0; i < count; i++)
        bounds = including(bounds, spheres[i].position);
    ranks_merge(ranks, &bounds, sizeof bounds, merge_bounds);
    return bounds.low.x <= bounds.high.x ? bounds : (box3){0};
}

box3 model_bounds(const model *world) {
    return bounds_of_spheres(world->ranks, world->spheres.items, world->spheres.count);
}

range radius_range(const model *world) {
    range radii = {world->spheres.count ? INFINITY : 0, 0};
    for (size_t i = 0; i < world->spheres.count; i++) {
        const double radius = world->spheres.items[i].radius;
        radii = (range){least(radii.least, radius), greatest(radii.greatest, radius)};
    }
    return range_of_ranks(world->ranks, radii);
}

static range covering(range known, double value) {
    return known.greatest > 0 ? (range){least(known.least, value), greatest(known.greatest, value)}
                              : (range){value, value};
}

static void merge_ranges(void *into, const void *other) {
    const range *more = other;
    if (more->greatest > 0)
        *(range *)into = covering(covering(*(range *)into, more->least), more->greatest);
}

range range_of_ranks(communicator *ranks, range own) {
    ranks_merge(ranks, &own, sizeof own, merge_ranges);
    return own;
}

void widen_ranges(range *radii, range *masses, const prill_sphere *sphere) {
    *radii = covering(*radii, sphere->radius);
    if (!sphere->fixed)
        *masses = covering(*masses, sphere->mass);
}

void model_widen_ranges(model *world) {
    for (size_t i = 0; i < world->spheres.count; i++)
        widen_ranges(&world->radii, &world->masses, &world->spheres.items[i]);
    world->radii = range_of_ranks(world->ranks, world->radii);
    world->masses = range_of_ranks(world->ranks, world->masses);
}

bool sphere_is_in_range(const model *world, const prill_sphere *sphere) {
    const real3 speed = add_scaled3(sphere->velocity, model_acceleration(world, sphere), world->dt);
    return is_in_range(sphere->position, scale3(speed, world->dt), sphere->radius);
}

uint64_t model_triangles(const model *world) {
    uint64_t count = 0;
    for (size_t i = 0; i < world->walls.count; i++)
        count += world->walls.items[i].triangles_given;
    return count;
}

bool model_has_rolling(const model *world) {
    for (size_t i = 0; i < world->materials.count; i++)
        for (size_t j = 0; j <= i; j++)
            if (world->pairs[i][j].rolling_friction > 0)
                return true;
    return false;
}

static int compare_normal_loads(const void *a, const void *b) {
    return compare_words(((const normal_load *)a)->id, ((const normal_load *)b)->id);
}

normal_load model_normal_load_of(const model *world, uint32_t id) {
    const normal_load none = {.id = id};
    const normal_load *found =
        world->normal_loads.count
            ? bsearch(&none, world->normal_loads.items, world->normal_loads.count, sizeof none, compare_normal_loads)
            : NULL;
    return found ? *found : none;
}

static int compare_with_id(const void *key, const void *item) {
    return compare_words(*(const uint32_t *)key, ((const prill_sphere *)item)->id);
}

prill_sphere *find_sphere_among(prill_sphere *spheres, size_t count, uint32_t id) {
    if (!count)
        return NULL;
    const size_t guess = id - spheres[0].id; // right while ids have no gaps
    if (guess < count && spheres[guess].id == id)
        return &spheres[guess];
    return bsearch(&id, spheres, count, sizeof *spheres, compare_with_id);
}

prill_sphere *model_find_sphere(const model *world, uint32_t id) {
    return find_sphere_among(world->spheres.items, world->spheres.count, id);
}

// Keeps the items whose id, at `offset`, is that of a sphere or the key of a wall.
static void keep_present(const model *world, void *items, size_t *count, size_t item_bytes, size_t offset) {
    char *bytes = items;
    size_t kept = 0;
    for (size_t k = 0; k < *count; k++) {
        uint32_t id;
        memcpy(&id, bytes + k * item_bytes + offset, sizeof id);
        if (id >= FIRST_WALL_KEY || model_find_sphere(world, id))
            memmove(bytes + kept++ * item_bytes, bytes + k * item_bytes, item_bytes);
    }
    *count = kept;
}

#define KEEP_PRESENT(world, array, type, member)                                                                       \
    keep_present(world, (world)->array.items, &(world)->array.count, sizeof(type), offsetof(type, member))

void model_drop_orphans(model *world) {
    KEEP_PRESENT(world, history, contact_history, id);
    KEEP_PRESENT(world, own_history, own_number, id);
    KEEP_PRESENT(world, normal_loads, normal_load, id);
    KEEP_PRESENT(world, splits, split_number, id);
    KEEP_PRESENT(world, bonded_turns, bonded_turn, id);
}

void model_forget_absent(model *world) {
    model_drop_orphans(world);
    KEEP_PRESENT(world, history, contact_history, partner);
    KEEP_PRESENT(world, own_history, own_number, partner);
    model_orphan_bonds(world);
}

static bool leaves_plane(const prill_sphere *sphere) {
    return sphere->position.z != 0 || sphere->velocity.z != 0 || sphere->acceleration.z != 0 || sphere->spin.x != 0 ||
           sphere->spin.y != 0;
}

const char *sphere_fault(const prill_sphere *sphere, uint32_t dimensions) {
    if (!(sphere->radius > 0) || isinf(sphere->radius))
        return "the radius must be a positive, finite number";
    if (!(sphere->mass >= 0) || isinf(sphere->mass))
        return "the mass must be a positive, finite number";
    if (!is_finite3(sphere->position))
        return "the position must be finite";
    if (!is_finite3(sphere->velocity) || !is_finite3(sphere->spin) || !is_finite3(sphere->acceleration))
        return "the velocity, spin and acceleration must be finite";
    if (sphere->id > PRILL_MAX_ID)
        return "an id must be at most 2147483647";
    if (dimensions == 2 && leaves_plane(sphere))
        return "in two dimensions the position, velocity and acceleration must have z = 0, and spin must be about z";
    return NULL;
}

double sphere_volume(double radius) {
    return 4.0 / 3.0 * M_PI * radius * radius * radius;
}
