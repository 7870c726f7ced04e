// Worlds with bonds, for tests. They all have Hooke's law and one material, so that they share their kernels.
#ifndef PRILL_TESTS_BONDED_H
#define PRILL_TESTS_BONDED_H

#include "support/soft.h"

#define CONTACT_STIFFNESS 1e3

typedef struct listed_bonds {
    const prill_bond *items;
    size_t count;
} listed_bonds;

// Contacts lose nothing.
static inline prill_world *make_lossless_world(prill_world_def def) {
    return make_soft_world(def, PRILL_LAW_HOOKE, springy(CONTACT_STIFFNESS, surface_with(1, 0, 0)));
}

static inline prill_bond_def bonds_with(double young, double gap) {
    prill_bond_def def = prill_default_bond_def();
    def.young = young;
    def.gap = gap;
    return def;
}

static inline void add_bonds(prill_world *world, prill_bond_def def) {
    SUCCEEDS(prill_world_add_bonds(world, &def, &last_error));
}

static inline listed_bonds bonds_of(prill_world *world) {
    listed_bonds found;
    SUCCEEDS(prill_world_bonds(world, &found.items, &found.count, &last_error));
    return found;
}

static inline void set_vector(prill_world *world, uint32_t id, const char *column, real3 value) {
    const double numbers[] = {value.x, value.y, value.z};
    SUCCEEDS(prill_world_set_column(world, column, &id, 1, numbers, &last_error));
}

#endif
