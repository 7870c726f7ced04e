#include "reference/reference.h"

#include "model/cell.h"
#include "model/clumps.h"
#include "model/walls/machines.h"
#include "reference/measuring.h"
#include "reference/stages.h"

#include <stdlib.h>

static prill_status move_soft_spheres(reference *self, prill_error *error) {
    TRY(apply_rules(self, error));
    TRY(add_one_body_pulls(self, error));
    TRY(begin_paths(self, error));
    TRY(load_bonds(self, error));
    TRY(take_force_step(self, error));
    self->pulls.count = 0;
    return PRILL_OK;
}

static prill_status one_step(reference *self, prill_error *error) {
    model *world = self->world;
    world->sphere_steps += world->spheres.count;
    clear_wall_loads(world);
    TRY(world->solver == PRILL_SOLVER_FORCE ? move_soft_spheres(self, error) : move_rigid_spheres(self, error));
    total_wall_loads(world);
    world->steps++;
    model_follow_cell(world);
    for (size_t w = 0; w < world->walls.count; w++)
        TRY(check_wall_in_range(world, &world->walls.items[w], error));
    return remove_leavers(self, error);
}

static prill_status step(backend *base, model *world, uint32_t steps, bool measure_walls, prill_error *error) {
    (void)measure_walls;
    reference *self = (reference *)base;
    self->world = world;
    self->part = WHOLE_STEP_PART;
    self->dt = world->dt;
    self->pair_tests = 0;
    for (uint32_t s = 0; s < steps; s++)
        TRY(one_step(self, error));
    world->pair_tests += self->pair_tests;
    return PRILL_OK;
}

static prill_status touching(backend *base, model *world, contact_array *contacts, prill_error *error) {
    reference *self = (reference *)base;
    self->world = world;
    self->part = WHOLE_STEP_PART;
    self->dt = world->dt;
    TRY(begin_paths(self, error));
    for (uint32_t place = 0; place < self->paths.count; place++) {
        TRY(find_neighbours(self, place, error));
        for (size_t k = 0; k < self->neighbours.count; k++) {
            const uint32_t partner = self->neighbours.items[k];
            if (is_wall(partner) || key_of(self, partner) < key_of(self, place))
                continue;
            const prill_contact found = {key_of(self, place), key_of(self, partner),
                                         overlap_at_start(pair_of(self, place, partner))};
            if (found.overlap >= 0)
                TRY(ARRAY_PUSH(*contacts, found, error));
        }
    }
    return PRILL_OK;
}

static prill_status measure(backend *base, model *world, bool with_loads, measurements *found, prill_error *error) {
    (void)base, (void)with_loads;
    return measure_model(world, found, NULL, error);
}

static prill_status strain_spheres(backend *base, model *world, triangular change, bool is_folded, prill_error *error) {
    (void)base, (void)is_folded, (void)error;
    model_strain_all(world, change);
    for (size_t i = 0; i < world->spheres.count; i++)
        model_wrap_sphere(world, model_edges(world), &world->spheres.items[i]);
    return PRILL_OK;
}

static prill_status find_conductances(backend *base, model *world, double *stable, prill_error *error) {
    return network_find(&((reference *)base)->network, world, stable, error);
}

static prill_status conduct(backend *base, model *world, double span, uint32_t passes, prill_error *error) {
    (void)error;
    network_conduct(&((reference *)base)->network, world, span, passes);
    return PRILL_OK;
}

// The reference works on the model itself.
static prill_status transfer_nothing(backend *base, model *world, prill_error *error) {
    (void)base, (void)world, (void)error;
    return PRILL_OK;
}

static void destroy(backend *base) {
    reference *self = (reference *)base;
    grid_release(&self->cells);
    network_release(&self->network);
    void *arrays[] = {
        self->sweeps.items,          self->paths.items,      self->outsized.items,      self->searchers.items,
        self->neighbours.items,      self->runs.items,       self->contacts.items,      self->settlers.items,
        self->pulls.items,           self->laws.items,       self->sums.items,          self->new_history.items,
        self->new_own_history.items, self->placements.items, self->touches.items,       self->stirred.items,
        self->walls_before.items,    self->yielders.items,   self->patch_entries.items, self->struck.items,
        self->bond_sums.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    free(self);
}

prill_status reference_create(bool all_pairs, backend **created, prill_error *error) {
    reference *self;
    TRY(ALLOCATE(self, 1, error));
    self->base = (backend){.upload = transfer_nothing,
                           .step = step,
                           .download = transfer_nothing,
                           .touching = touching,
                           .measure = measure,
                           .strain = strain_spheres,
                           .create_packer = create_model_packer,
                           .find_conductances = find_conductances,
                           .conduct = conduct,
                           .destroy = destroy,
                           .device_name = REFERENCE_NAME};
    self->all_pairs = all_pairs;
    *created = &self->base;
    return PRILL_OK;
}
