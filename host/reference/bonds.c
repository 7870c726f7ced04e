// Bonds in a step of the force solver.
#include "model/bonds.h"
#include "reference/stages.h"

#include <string.h>

static void add_terms(bond_terms *sum, bond_terms terms) {
    *sum = (bond_terms){add3(sum->force, terms.force), add3(sum->torque, terms.torque), sum->virial + terms.virial,
                        sum->normal_force + terms.normal_force};
}

// The bonds are in order of ids, so each sphere meets its partners in that order.
prill_status load_bonds(reference *self, prill_error *error) {
    model *world = self->world;
    if (!model_has_bonds(world))
        return PRILL_OK;
    const periods box = model_periods(world);
    TRY(ARRAY_RESERVE(self->bond_sums, world->spheres.count + 1, error));
    memset(self->bond_sums.items, 0, world->spheres.count * sizeof(bond_terms));
    for (bond *own = world->bonds.items; own < world->bonds.items + world->bonds.count; own++) {
        prill_sphere *spheres[2];
        if (!bond_acts(world, own, spheres))
            continue;
        const double allowance = allowance_of(world, own);
        const bond_reading now = read_bond(world, &box, own, spheres, world->dt / 2);
        if (own->state == PRILL_BOND_INTACT && now.failure.breaks) {
            own->state = now.failure.is_by_shear ? PRILL_BOND_BROKEN_BY_SHEAR : PRILL_BOND_BROKEN_BY_TENSION;
            own->break_step = world->steps;
        }
        if (own->state != PRILL_BOND_INTACT)
            own->allowance = allowance_after(allowance, spheres[0]->radius + spheres[1]->radius, now.strain.distance);
        for (int side = 0; side < 2 && own->state == PRILL_BOND_INTACT; side++)
            add_terms(&self->bond_sums.items[spheres[side] - world->spheres.items],
                      terms_of_bond(now.carried, now.strain, now.pair.apart, side ? -1 : 1));
    }
    return PRILL_OK;
}

void add_bond_sums(const reference *self, const prill_sphere *sphere, soft_sum *sum, normal_load *pressed) {
    if (!model_has_bonds(self->world))
        return;
    const bond_terms terms = self->bond_sums.items[sphere - self->world->spheres.items];
    *sum = with_bond_terms(*sum, terms);
    pressed->normal_force += terms.normal_force;
}

void turn_bonded_sphere(const model *world, const prill_sphere *sphere, real3 spin_before) {
    bonded_turn *own = model_find_turn(world, sphere->id);
    if (own)
        *own = (bonded_turn){own->id, .leading = spun_for(model_bonded_orientation(world, own->id),
                                                          add3(spin_before, sphere->spin), world->dt / 2)};
}
