#include "world/rewind.h"

#include <stdlib.h>

#define COPY_ARRAY(to, from, error)                                                                                    \
    do {                                                                                                               \
        TRY(ARRAY_RESERVE(to, (from).count, error));                                                                   \
        for ((to).count = 0; (to).count < (from).count; (to).count++)                                                  \
            (to).items[(to).count] = (from).items[(to).count];                                                         \
    } while (0)

prill_status world_remember(prill_world *world, world_start *start, prill_error *error) {
    TRY(world_refresh(world, error));
    COPY_ARRAY(start->spheres, world->model.spheres, error);
    COPY_ARRAY(start->history, world->model.history, error);
    COPY_ARRAY(start->own_history, world->model.own_history, error);
    start->gravity = world->model.gravity;
    start->contacts = world->model.stiffness;
    start->greatest_id = world->greatest_id;
    start->steps = world->model.steps;
    start->removed = world->model.removed;
    start->removed_mass = world->model.removed_mass;
    COPY_ARRAY(start->emitters, world->model.emitters, error);
    COPY_ARRAY(start->probes, world->model.probes, error);
    return PRILL_OK;
}

prill_status world_rewind(prill_world *world, const world_start *start, prill_error *error) {
    model *contents = &world->model;
    TRY(world_edit(world, error));
    COPY_ARRAY(contents->spheres, start->spheres, error);
    COPY_ARRAY(contents->history, start->history, error);
    COPY_ARRAY(contents->own_history, start->own_history, error);
    contents->normal_loads.count = contents->splits.count = contents->virial_shares.count = 0;
    contents->radii = contents->masses = (range){0};
    contents->gravity = start->gravity;
    contents->stiffness = start->contacts;
    contents->steps = start->steps;
    contents->removed = start->removed;
    contents->audit = (audit_record){0};
    contents->crossings = contents->collisions = contents->sphere_steps = contents->pair_tests = 0;
    contents->virial = contents->virial_remainder = world->seconds = 0;
    world->greatest_id = start->greatest_id;
    contents->removed_mass = start->removed_mass;
    COPY_ARRAY(contents->emitters, start->emitters, error);
    COPY_ARRAY(contents->probes, start->probes, error);
    for (size_t i = 0; i < contents->walls.count; i++) {
        wall *own = &contents->walls.items[i];
        own->force = own->torque = own->impulse = own->angular_impulse = zero3();
        own->impulse_remainder = own->angular_remainder = zero3();
    }
    return PRILL_OK;
}

void world_start_release(world_start *start) {
    free(start->spheres.items);
    free(start->history.items);
    free(start->own_history.items);
    free(start->emitters.items);
    free(start->probes.items);
    *start = (world_start){0};
}
