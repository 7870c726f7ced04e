// The public forces and probes. One measurement serves them all, until the world steps or changes.
#include "world/measure/readings.h"

#include "model/probes.h"
#include "reference/measuring.h"
#include "world/changes.h"

prill_status world_measure(prill_world *world, bool with_loads, measurements *found, prill_error *error) {
    TRY(prill_world_start(world, NULL, error));
    TRY(world_update_roster(world, error));
    world->fault_status = world->backend->measure(world->backend, &world->model, with_loads, found, &world->fault);
    return world_fault(world, error);
}

static prill_status fill_cache(prill_world *world, bool with_loads, prill_error *error) {
    measuring_cache *cache = &world->measured;
    TRY(prill_world_start(world, NULL, error));
    if (cache->is_valid && cache->steps == world->model.steps && (cache->has_loads || !with_loads))
        return PRILL_OK;
    cache->is_valid = false;
    TRY(world_measure(world, with_loads, &cache->found, error));
    cache->is_valid = true;
    cache->steps = world->model.steps;
    cache->has_loads = with_loads;
    return PRILL_OK;
}

static prill_status name_pairs(prill_world *world, const pair_force_array *pairs, prill_error *error) {
    TRY(ARRAY_RESERVE(world->measured.forces, pairs->count, error));
    const prill_sphere *spheres = world->model.spheres.items;
    for (size_t k = 0; k < pairs->count; k++) {
        const pair_force *pair = &pairs->items[k];
        world->measured.forces.items[k] = (prill_contact_force){spheres[pair->first].id, spheres[pair->second].id,
                                                                pair->overlap, pair->normal, pair->force};
    }
    world->measured.forces.count = pairs->count;
    return PRILL_OK;
}

prill_status prill_world_contact_forces(prill_world *world, const prill_contact_force **forces, size_t *count,
                                        prill_error *error) {
    TRY(prill_world_start(world, NULL, error));
    TRY(world_refresh(world, error));
    pair_force_array pairs = {0};
    prill_status status = list_pair_forces(&world->model, &pairs, error);
    if (status == PRILL_OK)
        status = name_pairs(world, &pairs, error);
    free(pairs.items);
    TRY(status);
    *forces = world->measured.forces.items;
    *count = world->measured.forces.count;
    return PRILL_OK;
}

prill_status prill_world_sphere_loads(prill_world *world, const prill_sphere_load **loads, size_t *count,
                                      prill_error *error) {
    TRY(fill_cache(world, true, error));
    *loads = world->measured.found.spheres.items;
    *count = world->measured.found.spheres.count;
    return PRILL_OK;
}

// A plane's count is always up to date.
prill_status prill_world_read_probe(prill_world *world, size_t index, prill_probe_reading *reading,
                                    prill_error *error) {
    const model *contents = &world->model;
    if (index >= contents->probes.count)
        return FAIL(error, PRILL_BAD_INPUT, "there is no probe %zu; the world has %zu", index, contents->probes.count);
    const probe *which = &contents->probes.items[index];
    if (which->shape == PRILL_PROBE_PLANE) {
        TRY(world_fault(world, error));
        const prill_probe_reading found = first_reading(which);
        return write_sized(reading, &found, error);
    }
    TRY(fill_cache(world, false, error));
    return write_sized(reading, &world->measured.found.probes.items[index], error);
}
