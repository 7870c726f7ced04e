// The public forces and probes. One measurement of the model serves them all, until the world steps or changes.
#include "world/measure/probes.h"

static prill_status measure_world(prill_world *world, bool lists_pairs, prill_error *error) {
    measuring_cache *cache = &world->measured;
    TRY(prill_world_start(world, NULL, error));
    if (cache->is_valid && cache->steps == world->model.steps && (cache->lists_pairs || !lists_pairs))
        return PRILL_OK;
    cache->is_valid = false;
    TRY(world_refresh(world, error));
    TRY(measure_model(&world->model, lists_pairs, &cache->found, error));
    cache->is_valid = true;
    cache->steps = world->model.steps;
    cache->lists_pairs = lists_pairs;
    return PRILL_OK;
}

prill_status prill_world_contact_forces(prill_world *world, const prill_contact_force **forces, size_t *count,
                                        prill_error *error) {
    measuring_cache *cache = &world->measured;
    TRY(measure_world(world, true, error));
    TRY(ARRAY_RESERVE(cache->forces, cache->found.pairs.count, error));
    const prill_sphere *spheres = world->model.spheres.items;
    for (size_t k = 0; k < cache->found.pairs.count; k++) {
        const pair_force *pair = &cache->found.pairs.items[k];
        cache->forces.items[k] = (prill_contact_force){spheres[pair->first].id, spheres[pair->second].id, pair->overlap,
                                                       pair->normal, pair->force};
    }
    *forces = cache->forces.items;
    *count = cache->found.pairs.count;
    return PRILL_OK;
}

prill_status prill_world_sphere_loads(prill_world *world, const prill_sphere_load **loads, size_t *count,
                                      prill_error *error) {
    TRY(measure_world(world, false, error));
    *loads = world->measured.found.spheres.items;
    *count = world->measured.found.spheres.count;
    return PRILL_OK;
}

// A plane needs no forces, which are most of the cost.
prill_status prill_world_read_probe(prill_world *world, size_t index, prill_probe_reading *reading,
                                    prill_error *error) {
    const model *contents = &world->model;
    if (index >= contents->probes.count)
        return FAIL(error, PRILL_BAD_INPUT, "there is no probe %zu; the world has %zu", index, contents->probes.count);
    const probe *which = &contents->probes.items[index];
    const bool is_box = which->shape == PRILL_PROBE_BOX;
    TRY(is_box || world->fault_status != PRILL_OK ? measure_world(world, false, error) : PRILL_OK);
    const prill_probe_reading found =
        is_box ? world->measured.found.probes.items[index] : read_probe(contents, which, NULL);
    return write_sized(reading, &found, error);
}
