// Adding spheres, removing them, and reading them whole.
#include "model/cell.h"
#include "model/ranks/homes.h"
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
static prill_status complete(const prill_world *world, prill_sphere *sphere, prill_error *error) {
    const model *contents = &world->model;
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

// The new spheres are complete and in id order.
static prill_status insert(prill_world *world, const prill_sphere *added, size_t count, prill_error *error) {
    model *contents = &world->model;
    const bool may_reuse_ids = ranks_any(contents->ranks, count && added[0].id <= world->greatest_id);
    sphere_change change = begin_sphere_change(world);
    for (size_t i = 0; i < count; i++) {
        if ((i && added[i].id == added[i - 1].id) || (may_reuse_ids && model_find_sphere(contents, added[i].id)))
            return FAIL(error, PRILL_BAD_INPUT, "two spheres have the id %u", added[i].id);
        foresee_sphere(contents, &change, added[i]);
    }
    share_sphere_change(contents, &change);
    // One that takes the id of a sphere that has only just gone must not inherit its contacts.
    change.is_live &= !may_reuse_ids || world->departure_step < contents->steps;
    TRY(prepare_for_spheres(world, &change, error));
    if (may_reuse_ids && !change.is_live && !contents->ranks) // there, ids are given only before any sphere has gone
        model_forget_absent(contents);
    if (may_reuse_ids)
        index_release(&world->index);
    model_insert_spheres(contents, added, count);
    const uint64_t before = model_count(contents) - count;
    model_recount(contents);
    if (model_count(contents) > most_spheres(contents->ranks))
        return FAIL(error, PRILL_BAD_INPUT, "a world holds at most %u spheres", most_spheres(contents->ranks));
    world->has_stand_in_material &= model_count(contents) == before;
    return model_count(contents) > before ? world_append(world, added, count, error) : PRILL_OK;
}

// A merge overwrites the room behind the model's spheres, so those that go between them are copied out of it first.
static prill_status insert_between(prill_world *world, const prill_sphere *added, size_t count, prill_error *error) {
    prill_sphere *apart;
    TRY(ALLOCATE(apart, count, error));
    const prill_status status = insert(world, memcpy(apart, added, count * sizeof *apart), count, error);
    free(apart);
    return status;
}

// In a distributed world each rank keeps those whose home it is. The others need not be given, if all have their ids.
prill_status prill_world_add_spheres(prill_world *world, const prill_sphere *spheres, size_t count,
                                     prill_error *error) {
    model *contents = &world->model;
    sphere_array *all = &contents->spheres;
    TRY(world_update_roster(world, error));
    if (!contents->ranks && count > PRILL_MAX_SPHERES - all->count)
        return FAIL(error, PRILL_BAD_INPUT, "a world holds at most %u spheres", PRILL_MAX_SPHERES);
    TRY(model_reserve_spheres(contents, all->count + count / count_ranks(contents->ranks), error));
    uint32_t greatest_id = world->greatest_id;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = spheres[i].id ? spheres[i].id : greatest_id + 1;
        greatest_id = id > greatest_id ? id : greatest_id;
        if (!is_at_home(contents->ranks, id))
            continue;
        if (contents->ranks)
            TRY(model_reserve_spheres(contents, all->count + kept + 1, error));
        prill_sphere *own = &all->items[all->count + kept++];
        *own = spheres[i];
        own->id = id;
        TRY(complete(world, own, error));
    }
    prill_sphere *added = all->items + all->count;
    sort_spheres_by_id(added, kept);
    const bool interleaves = kept && all->count && added[0].id < added[-1].id;
    TRY((interleaves ? insert_between : insert)(world, added, kept, error));
    world->greatest_id = (uint32_t)ranks_greatest(contents->ranks, greatest_id);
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
