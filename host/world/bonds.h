// Forming a world's bonds when their time comes.
#ifndef PRILL_WORLD_BONDS_H
#define PRILL_WORLD_BONDS_H

#include "world/world.h"

prill_status form_due_bonds(prill_world *world, prill_error *error);

// Shortens `room`, a number of steps, to end where the next bonds form.
void await_bonds(const model *contents, uint64_t *room);

// The next two take the bonds whose time has come as if they had formed. The first shortens `dt`, or gives it a value
// if it is zero, to suit those and all later ones. The second counts those that are intact, and warns of a set with
// none.
prill_status advise_dt_for_bonds(const model *contents, double *dt, prill_error *error);
prill_status survey_bonds(prill_world *world, uint64_t *count, prill_error *error);

// Fails as forming one set would, so far as that can be told yet.
prill_status try_bond_set(const model *contents, uint32_t set, prill_error *error);

#endif
