// Placing an emitter's batch: quickly, with a bounded number of tries, and keeping to the order of its spheres.
#include "world/sources/packing.h"

#include "base/error.h"

#include <stdlib.h>

enum { TRIES_PER_SPHERE = 300 };

prill_sphere draw_sphere(const model *world, const recipe *makes, uint64_t stream, uint64_t index) {
    prill_sphere sphere = makes->prototype;
    sphere.radius = draw_radius(&makes->sizes, (random_key){world->seed, stream, FOR_RADII}, index);
    sphere.mass = mass_of_grain(world, makes, sphere.radius);
    if (makes->random_speed > 0) {
        const random_draw draw = random_normal((random_key){world->seed, stream, FOR_VELOCITIES}, index);
        const real3 way = make3(draw.values[0], draw.values[1], world->dimensions == 2 ? 0 : draw.values[2]);
        sphere.velocity = add_scaled3(sphere.velocity, way, makes->random_speed / sqrt(world->dimensions));
    }
    return sphere;
}

static int larger_first(const void *first, const void *second) {
    const prill_sphere *a = *(prill_sphere *const *)first, *b = *(prill_sphere *const *)second;
    return a->radius != b->radius ? (a->radius < b->radius ? 1 : -1) : (a > b) - (a < b);
}

// Groups of spheres are placed whole, the largest first, or not at all. After a failure the group is halved.
static prill_status place_groups(packing_space *space, random_key key, sphere_array *batch, prill_sphere **order,
                                 prill_error *error) {
    uint64_t draws = UINT64_MAX;
    size_t done = 0;
    for (size_t group = batch->count; group;) {
        const size_t before = space->occupants.count;
        for (size_t i = 0; i < group; i++)
            order[i] = &batch->items[done + i];
        qsort(order, group, sizeof(prill_sphere *), larger_first);
        size_t placed = 0;
        for (; placed < group; placed++) {
            prill_sphere *sphere = order[placed];
            if (!space_find_place(space, key, sphere->radius, TRIES_PER_SPHERE, &draws, &sphere->position))
                break;
            TRY(space_occupy(space, sphere->position, sphere->radius, error));
        }
        if (placed < group) {
            space_vacate(space, before);
            group /= 2;
        } else {
            done += group;
            group = group < batch->count - done ? group : batch->count - done;
        }
    }
    batch->count = done;
    return PRILL_OK;
}

static prill_status place_spheres_in_turn(const grain_order *asked, prill_error *error) {
    packing_space space = {0};
    sphere_array *batch = asked->wholes;
    prill_sphere **order = (prill_sphere **)memory_allocate(batch->count, sizeof(prill_sphere *), error);
    prill_status status = order ? PRILL_OK : PRILL_SYSTEM_FAILURE;
    if (status == PRILL_OK)
        status = space_create(&space, asked->world, asked->index, &asked->makes->where, radii_of(&asked->makes->sizes),
                              asked->surface, batch->count, error);
    if (status == PRILL_OK)
        status = place_groups(&space, asked->key, batch, order, error);
    space_release(&space);
    free((void *)order);
    return status;
}

prill_status place_in_turn(const model *world, sphere_index *index, const recipe *makes, uint64_t stream,
                           sphere_array *batch, turn_array *turns, prill_error *error) {
    mesh surface = {0};
    const grain_order order = {world, index, makes, &surface, {world->seed, stream, FOR_BATCHES + world->steps},
                               batch, turns};
    prill_status status = PRILL_OK;
    if (makes->where.shape == PRILL_REGION_MESH) {
        surface.triangles.items = (prill_triangle *)(world->region_corners.items + makes->where.first_corner);
        surface.triangles.count = makes->where.triangle_count;
        status = mesh_restore(&surface, error);
    }
    if (status == PRILL_OK)
        status = makes->has_clump ? place_clumps_in_turn(&order, error) : place_spheres_in_turn(&order, error);
    free(surface.boxes);
    return status;
}
