// Measuring a world. Sums run in double and in id order, so that they repeat.
#include "model/bonds.h"
#include "model/columns.h"
#include "model/heat.h"
#include "model/ranks/homes.h"
#include "model/recipes.h"
#include "reference/measuring.h"
#include "world/measure/readings.h"

#include <stdlib.h>

static int compare_contacts(const void *a, const void *b) {
    const prill_contact *one = a;
    const prill_contact *other = b;
    return one->first != other->first ? compare_words(one->first, other->first)
                                      : compare_words(one->second, other->second);
}

prill_status prill_world_contacts(prill_world *world, const prill_contact **contacts, size_t *count,
                                  prill_error *error) {
    contact_array *found = &world->contact_view;
    TRY(prill_world_start(world, NULL, error));
    TRY(ARRAY_RESERVE(*found, 1, error));
    found->count = 0;
    world->fault_status = world->backend->touching(world->backend, &world->model, found, &world->fault);
    if (world->fault_status != PRILL_OK)
        return world_refresh(world, error);
    qsort(found->items, found->count, sizeof *found->items, compare_contacts);
    *count = 0;
    for (size_t i = 0; i < found->count; i++)
        if (!*count || compare_contacts(&found->items[i], &found->items[*count - 1]) != 0)
            found->items[(*count)++] = found->items[i];
    *contacts = found->items;
    return PRILL_OK;
}

static prill_status measure_overlaps(prill_world *world, prill_stats *stats, prill_error *error) {
    const prill_contact *contacts;
    size_t count = 0;
    TRY(prill_world_contacts(world, &contacts, &count, error));
    double overlapping = 0;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const double radius = least(model_find_sphere(&world->model, contacts[i].first)->radius,
                                    model_find_sphere(&world->model, contacts[i].second)->radius);
        const double fraction = contacts[i].overlap / (2 * radius);
        overlapping += fraction > 0;
        total += fraction;
        stats->max_overlap = greatest(stats->max_overlap, fraction);
    }
    stats->contacts = count;
    stats->mean_overlap = ratio(total, overlapping);
    return PRILL_OK;
}

// A distributed world has no list of its contacts.
static prill_status sum_overlaps(prill_world *world, prill_stats *stats, prill_error *error) {
    measurements found = {0};
    const prill_status status = world_measure(world, false, &found, error);
    stats->contacts = found.contacts;
    stats->mean_overlap = found.mean_overlap;
    stats->max_overlap = found.max_overlap;
    measurements_release(&found);
    return status;
}

// Before the first step, only the kinetic part is known.
static double mean_pressure(const model *contents, double kinetic_energy) {
    if (!model_is_bounded(contents))
        return NAN;
    double volume = 1;
    for (int axis = 0; axis < (int)contents->dimensions; axis++)
        volume *= along(contents->domain.max, axis) - along(contents->domain.min, axis);
    const double time = (double)(contents->steps - contents->heat.frozen_steps) * contents->dt;
    return (time > 0 ? contents->virial / time : 2 * kinetic_energy) / (contents->dimensions * volume);
}

prill_status prill_world_stats(prill_world *world, prill_stats *stats, prill_error *error) {
    const model *contents = &world->model;
    TRY(prill_world_start(world, NULL, error));
    TRY(world_refresh(world, error));
    measurements moving;
    measure_motion(contents, &moving);
    prill_stats found = {.size = sizeof found,
                         .spheres = model_count(contents),
                         .removed = contents->removed,
                         .steps = contents->steps,
                         .time = prill_world_time(world),
                         .dt = contents->dt,
                         .backend = world->chosen,
                         .device = world->backend->device_name,
                         .seconds = world->seconds,
                         .sphere_steps_per_second = ratio((double)contents->sphere_steps, world->seconds),
                         .kinetic_energy = moving.kinetic_energy,
                         .rotational_energy = moving.rotational_energy,
                         .potential_energy = moving.potential_energy,
                         .momentum = moving.momentum,
                         .collisions = contents->collisions,
                         .state_hash = model_hash(contents),
                         .pair_tests = contents->pair_tests,
                         .substeps = substeps_for(contents->stiffness)};
    found.removed_mass = contents->removed_mass.value;
    found.emitted = spheres_emitted(contents);
    found.clumps = contents->clumps.count;
    TRY((contents->ranks ? sum_overlaps : measure_overlaps)(world, &found, error));
    found.solver = contents->solver;
    found.worst_overlap = greatest(contents->audit.worst_overlap, found.max_overlap);
    found.energy_made = contents->audit.energy_made;
    found.pressure = mean_pressure(contents, found.kinetic_energy);
    found.mean_temperature = model_mean_temperature(contents);
    const bond_counts bonds = model_count_bonds(contents);
    found.bonds = bonds.intact;
    found.broken_bonds = bonds.broken;
    found.device_bytes = world->backend->device_bytes;
    return write_sized(stats, &found, error);
}
