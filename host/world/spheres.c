// Adding spheres, removing them, and reading them whole.
#include "model/cell.h"
#include "world/changes.h"
#include "world/clumps.h"
#include "world/deforming.h"

#include <stdlib.h>
#include <string.h>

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
    if (sphere->fixed) {
        TRY(refuse_if_deforming(contents, "a fixed sphere", error));
        sphere->velocity = sphere->spin = zero3();
    }
    sphere->position = subtract3(sphere->position, contents->origin);
    model_wrap_now(contents, sphere);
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

// The new spheres are complete and in id order.
static prill_status insert(prill_world *world, const prill_sphere *added, size_t count, prill_error *error) {
    model *contents = &world->model;
    const bool may_reuse_ids = count && added[0].id <= world->greatest_id;
    sphere_change change = begin_sphere_change(world);
    for (size_t i = 0; i < count; i++) {
        if ((i && added[i].id == added[i - 1].id) || (may_reuse_ids && model_find_sphere(contents, added[i].id)))
            return FAIL(error, PRILL_BAD_INPUT, "two spheres have the id %u", added[i].id);
        foresee_sphere(contents, &change, added[i]);
    }
    // One that takes the id of a sphere that has only just gone must not inherit its contacts.
    change.is_live &= !may_reuse_ids || world->departure_step < contents->steps;
    TRY(prepare_for_spheres(world, &change, error));
    if (may_reuse_ids && !change.is_live)
        model_forget_absent(contents);
    if (may_reuse_ids)
        index_release(&world->index);
    model_insert_spheres(contents, added, count);
    return world_append(world, added, count, error);
}

// A merge overwrites the room behind the model's spheres, so those that go between them are copied out of it first.
static prill_status insert_between(prill_world *world, const prill_sphere *added, size_t count, prill_error *error) {
    prill_sphere *apart;
    TRY(ALLOCATE(apart, count, error));
    const prill_status status = insert(world, memcpy(apart, added, count * sizeof *apart), count, error);
    free(apart);
    return status;
}

prill_status prill_world_add_spheres(prill_world *world, const prill_sphere *spheres, size_t count,
                                     prill_error *error) {
    sphere_array *all = &world->model.spheres;
    TRY(world_update_roster(world, error));
    if (count > PRILL_MAX_SPHERES - all->count)
        return FAIL(error, PRILL_BAD_INPUT, "a world holds at most %u spheres", PRILL_MAX_SPHERES);
    TRY(model_reserve_spheres(&world->model, all->count + count, error));
    prill_sphere *added = all->items + all->count;
    uint32_t greatest_id = world->greatest_id;
    for (size_t i = 0; i < count; i++) {
        added[i] = spheres[i];
        TRY(complete(world, &added[i], &greatest_id, error));
    }
    sort_by_id(added, count);
    const bool interleaves = count && all->count && added[0].id < added[-1].id;
    TRY((interleaves ? insert_between : insert)(world, added, count, error));
    world->greatest_id = greatest_id;
    world->has_stand_in_material &= count == 0;
    return PRILL_OK;
}

prill_status prill_world_remove_spheres(prill_world *world, const uint32_t *ids, size_t count, prill_error *error) {
    TRY(world_update_roster(world, error));
    place_array places = {0};
    selection gone;
    prill_status status = select_ids(&world->model, ids, count, &places, &gone, error);
    if (status == PRILL_OK)
        status = complete_clumps(&world->model, &places, error);
    if (status == PRILL_OK)
        status = world_remove(world, (selection){.places = places.items, .count = places.count}, error);
    free(places.items);
    return status;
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
