#include "model/model.h"

#include <stdlib.h>

void model_release(model *world) {
    for (size_t i = 0; i < world->materials.count; i++)
        free(world->materials.items[i].name);
    for (size_t i = 0; i < world->walls.count; i++)
        free(world->walls.items[i].name);
    free(world->materials.items);
    free(world->walls.items);
    free(world->spheres.items);
    free(world->loads.items);
}

real3 model_period(const model *world) {
    real3 period = subtract3(world->domain.max, world->domain.min);
    for (int axis = 0; axis < 3; axis++)
        if (world->domain.boundary[axis][0] != PRILL_BOUNDARY_PERIODIC)
            *component(&period, axis) = 0;
    return period;
}

static int compare_with_id(const void *key, const void *item) {
    const uint32_t wanted = *(const uint32_t *)key;
    const uint32_t id = ((const prill_sphere *)item)->id;
    return (wanted > id) - (wanted < id);
}

prill_sphere *model_find_sphere(const model *world, uint32_t id) {
    if (!world->spheres.count)
        return NULL;
    return bsearch(&id, world->spheres.items, world->spheres.count, sizeof(prill_sphere), compare_with_id);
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
