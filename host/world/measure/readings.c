// The public forces and probes. One measurement serves them all, until the world steps or changes.
#include "world/measure/readings.h"

#include "model/bonds.h"
#include "model/clumps.h"
#include "model/heat.h"
#include "model/probes.h"
#include "reference/measuring.h"
#include "reference/regions.h"
#include "world/changes.h"
#include "world/measure/arrangement.h"

#include <string.h>

// The back ends leave these to the host.
static prill_status read_arrangement(prill_world *world, const probe *which, prill_probe_reading *reading,
                                     prill_error *error) {
    if (which->shape != PRILL_PROBE_MIXING && which->shape != PRILL_PROBE_HEAP)
        return PRILL_OK;
    TRY(world_fetch(world, ROW_position, (selection){.count = world->model.spheres.count}, error));
    return which->shape == PRILL_PROBE_HEAP ? find_heap_degrees(&world->model, which, &reading->degrees, error)
                                            : find_lacey_index(&world->model, which, &reading->lacey, error);
}

// And these, in a domain that deforms.
static prill_status read_regions(prill_world *world, measurements *found, prill_error *error) {
    const model *contents = &world->model;
    force_moment *moments = NULL;
    prill_status status = PRILL_OK;
    for (size_t p = 0; p < contents->probes.count && status == PRILL_OK; p++) {
        if (!is_region(&contents->probes.items[p]))
            continue;
        if (!moments) {
            TRY(world_refresh(world, error));
            status = find_force_moments(contents, &moments, error);
        }
        if (status == PRILL_OK)
            status = read_region_probe(contents, &contents->probes.items[p], moments, &found->probes.items[p], error);
    }
    free(moments);
    return status;
}

prill_status world_measure(prill_world *world, bool with_loads, measurements *found, prill_error *error) {
    TRY(prill_world_start(world, NULL, error));
    TRY(world_update_roster(world, error));
    // A device sums over spheres and their contacts alone. Such a world is not live, so its model is up to date.
    if (model_has_clumps(&world->model) || model_has_bonds(&world->model))
        TRY(measure_model(&world->model, found, NULL, error));
    else
        world->fault_status = world->backend->measure(world->backend, &world->model, with_loads, found, &world->fault);
    TRY(world_fault(world, error));
    TRY(world_fetch(world, ROW_temperature, all_spheres(&world->model), error));
    found->mean_temperature = model_mean_temperature(&world->model);
    if (model_deforms(&world->model))
        TRY(read_regions(world, found, error));
    for (size_t p = 0; p < world->model.probes.count; p++)
        TRY(read_arrangement(world, &world->model.probes.items[p], &found->probes.items[p], error));
    return PRILL_OK;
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
    prill_status status = list_contact_forces(&world->model, &pairs, NULL, error);
    if (status == PRILL_OK)
        status = name_pairs(world, &pairs, error);
    free(pairs.items);
    TRY(status);
    *forces = world->measured.forces.items;
    *count = world->measured.forces.count;
    return PRILL_OK;
}

prill_status prill_world_wall_contacts(prill_world *world, const prill_wall_contact **contacts, size_t *count,
                                       prill_error *error) {
    wall_contact_array *listed = &world->measured.found.wall_contacts;
    TRY(prill_world_start(world, NULL, error));
    TRY(world_refresh(world, error));
    TRY(list_contact_forces(&world->model, NULL, listed, error));
    *contacts = listed->items;
    *count = listed->count;
    return PRILL_OK;
}

prill_status prill_world_sphere_loads(prill_world *world, const prill_sphere_load **loads, size_t *count,
                                      prill_error *error) {
    TRY(fill_cache(world, true, error));
    *loads = world->measured.found.spheres.items;
    *count = world->measured.found.spheres.count;
    return PRILL_OK;
}

static prill_status check_index(const model *contents, size_t index, prill_error *error) {
    if (index >= contents->probes.count)
        return FAIL(error, PRILL_BAD_INPUT, "there is no probe %zu; the world has %zu", index, contents->probes.count);
    return PRILL_OK;
}

// A plane's count is always up to date.
prill_status prill_world_read_probe(prill_world *world, size_t index, prill_probe_reading *reading,
                                    prill_error *error) {
    TRY(check_index(&world->model, index, error));
    const probe *which = &world->model.probes.items[index];
    if (which->shape == PRILL_PROBE_PLANE) {
        TRY(world_fault(world, error));
        const prill_probe_reading found = first_reading(which);
        return write_sized(reading, &found, error);
    }
    TRY(fill_cache(world, false, error));
    return write_sized(reading, &world->measured.found.probes.items[index], error);
}

static prill_status read_cells(const model *contents, const probe *grid, prill_grid_cell *cells, prill_error *error) {
    const size_t count = (size_t)cells_of_probe(grid);
    sphere_sums *sums;
    TRY(ALLOCATE(sums, count, error));
    force_moment *moments;
    prill_status status = find_force_moments(contents, &moments, error);
    if (status == PRILL_OK)
        status = sample_grid(contents, grid, moments, sums, error);
    for (size_t c = 0; c < count; c++)
        cells[c] = read_grid_cell(contents, grid, &sums[c], 1);
    free(moments);
    free(sums);
    return status;
}

prill_status prill_world_read_grid(prill_world *world, size_t index, const prill_grid_cell **cells, uint32_t counts[3],
                                   prill_error *error) {
    TRY(check_index(&world->model, index, error));
    const probe *grid = &world->model.probes.items[index];
    if (grid->shape != PRILL_PROBE_GRID)
        return FAIL(error, PRILL_BAD_INPUT, "the probe \"%s\" is no grid", grid->name);
    TRY(prill_world_start(world, NULL, error));
    TRY(world_refresh(world, error));
    measurements *found = &world->measured.found;
    TRY(ARRAY_RESERVE(found->grid_cells, (size_t)cells_of_probe(grid), error));
    TRY(read_cells(&world->model, grid, found->grid_cells.items, error));
    *cells = found->grid_cells.items;
    memcpy(counts, grid->cells, sizeof grid->cells);
    return PRILL_OK;
}
