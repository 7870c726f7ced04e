// Adding spheres, changing them and reading them.
#include "world/sources/packing.h"
#include "world/world.h"

#include <inttypes.h>
#include <stdlib.h>

prill_status check_fits_period(const model *contents, double radius, prill_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        const double period = along(model_period(contents), axis);
        if (period > 0 && period < 4 * radius)
            return FAIL(error, PRILL_BAD_INPUT,
                        "the periodic domain is %g wide along %c, less than two diameters of a sphere of radius %g, "
                        "so a pair could touch on both sides at once; widen the domain",
                        period, 'x' + axis, radius);
    }
    return PRILL_OK;
}

// Checks a sphere, and fills in what was left out.
static prill_status complete(const prill_world *world, prill_sphere *sphere, uint32_t *greatest_id,
                             prill_error *error) {
    const model *contents = &world->model;
    if (!sphere->id)
        sphere->id = *greatest_id + 1;
    if (sphere->id > *greatest_id)
        *greatest_id = sphere->id;
    const char *fault = sphere_fault(sphere, contents->dimensions);
    if (fault)
        return FAIL(error, PRILL_BAD_INPUT, "sphere %u: %s", sphere->id, fault);
    TRY(world_check_material(world, sphere->material, error));
    TRY(check_fits_period(contents, sphere->radius, error));
    sphere->mass = model_mass_of(contents, sphere);
    if (!isnormal(sphere->mass))
        return FAIL(error, PRILL_BAD_INPUT, "sphere %u: its mass, %g, is out of range", sphere->id, sphere->mass);
    if (sphere->fixed)
        sphere->velocity = sphere->spin = zero3();
    sphere->position = model_wrapped(contents, subtract3(sphere->position, contents->origin));
    return PRILL_OK;
}

static int compare_ids(const void *a, const void *b) {
    return compare_words(((const prill_sphere *)a)->id, ((const prill_sphere *)b)->id);
}

static void sort_by_id(prill_sphere *spheres, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (spheres[i].id < spheres[i - 1].id) {
            qsort(spheres, count, sizeof *spheres, compare_ids);
            return;
        }
    }
}

prill_status prill_world_add_spheres(prill_world *world, const prill_sphere *spheres, size_t count,
                                     prill_error *error) {
    sphere_array *all = &world->model.spheres;
    TRY(world_extend(world, error));
    if (count > PRILL_MAX_SPHERES - all->count)
        return FAIL(error, PRILL_BAD_INPUT, "a world holds at most %u spheres", PRILL_MAX_SPHERES);
    TRY(ARRAY_RESERVE(*all, all->count + count, error));
    prill_sphere *added = all->items + all->count;
    uint32_t greatest_id = world->greatest_id;
    for (size_t i = 0; i < count; i++) {
        added[i] = spheres[i];
        TRY(complete(world, &added[i], &greatest_id, error));
    }
    sort_by_id(added, count);
    const bool interleaves = count && added[0].id <= world->greatest_id;
    for (size_t i = 0; i < count; i++)
        if ((i && added[i].id == added[i - 1].id) || (interleaves && model_find_sphere(&world->model, added[i].id)))
            return FAIL(error, PRILL_BAD_INPUT, "two spheres have the id %u", added[i].id);
    if (interleaves) // one may take the id of a sphere that has just left
        model_forget_absent(&world->model);
    all->count += count;
    if (interleaves) {
        sort_by_id(all->items, all->count);
        index_release(&world->index);
    }
    world->greatest_id = greatest_id;
    world->has_stand_in_material &= count == 0;
    return PRILL_OK;
}

static prill_status fill(prill_world *world, const prill_fill_def *def, sphere_array *found, prill_error *error) {
    uint64_t wanted;
    TRY(world_refresh(world, error));
    TRY(pack_spheres(&world->model, &world->index, def, world->fills, found, &wanted, error));
    for (size_t i = 0; i < found->count; i++)
        found->items[i].position = add3(found->items[i].position, world->model.origin);
    TRY(prill_world_add_spheres(world, found->items, found->count, error));
    world->fills++;
    if (found->count < wanted)
        return world_warn(world, error, "only %zu of the %" PRIu64 " spheres fitted into the region to fill",
                          found->count, wanted);
    return PRILL_OK;
}

prill_status prill_world_fill(prill_world *world, const prill_fill_def *def, uint64_t *placed, prill_error *error) {
    prill_fill_def whole = prill_default_fill_def();
    sphere_array found = {0};
    prill_status status = read_sized(&whole, def, error);
    if (status == PRILL_OK)
        status = fill(world, &whole, &found, error);
    free(found.items);
    if (placed)
        *placed = status == PRILL_OK ? found.count : 0;
    return status;
}

prill_status prill_world_remove_spheres(prill_world *world, const uint32_t *ids, size_t count, prill_error *error) {
    model *contents = &world->model;
    TRY(world_edit(world, error));
    for (size_t i = 0; i < count; i++)
        if (!model_find_sphere(contents, ids[i]))
            return FAIL(error, PRILL_BAD_INPUT, "there is no sphere %u", ids[i]);
    for (size_t i = 0; i < count; i++)
        model_find_sphere(contents, ids[i])->radius = 0;
    size_t kept = 0;
    for (size_t i = 0; i < contents->spheres.count; i++)
        if (contents->spheres.items[i].radius > 0)
            contents->spheres.items[kept++] = contents->spheres.items[i];
    contents->spheres.count = kept;
    model_forget_absent(contents);
    return PRILL_OK;
}

prill_status prill_world_set_velocities(prill_world *world, const uint32_t *ids, const prill_vec3 *velocities,
                                        size_t count, prill_error *error) {
    TRY(world_edit(world, error));
    for (size_t i = 0; i < count; i++) {
        const prill_sphere *sphere = model_find_sphere(&world->model, ids[i]);
        if (!sphere)
            return FAIL(error, PRILL_BAD_INPUT, "there is no sphere %u", ids[i]);
        prill_sphere changed = *sphere;
        changed.velocity = velocities[i];
        const char *fault = sphere_fault(&changed, world->model.dimensions);
        if (fault)
            return FAIL(error, PRILL_BAD_INPUT, "sphere %u: %s", ids[i], fault);
    }
    for (size_t i = 0; i < count; i++) {
        prill_sphere *sphere = model_find_sphere(&world->model, ids[i]);
        sphere->velocity = sphere->fixed ? zero3() : velocities[i];
    }
    return PRILL_OK;
}

prill_status prill_world_spheres(prill_world *world, const prill_sphere **spheres, size_t *count, prill_error *error) {
    const model *contents = &world->model;
    TRY(world_refresh(world, error));
    TRY(ARRAY_RESERVE(world->sphere_view, contents->spheres.count, error));
    for (size_t i = 0; i < contents->spheres.count; i++) {
        world->sphere_view.items[i] = contents->spheres.items[i];
        world->sphere_view.items[i].position = add3(contents->spheres.items[i].position, contents->origin);
    }
    *spheres = world->sphere_view.items;
    *count = contents->spheres.count;
    return PRILL_OK;
}
