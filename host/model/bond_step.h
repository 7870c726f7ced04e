// The time step that bonds need.
#ifndef PRILL_MODEL_BOND_STEP_H
#define PRILL_MODEL_BOND_STEP_H

#include "model/bonds.h"

// For these bonds between the model's spheres. Infinite if none of them can move.
prill_status dt_for_bonds(const model *world, const bond_array *bonds, double *dt, prill_error *error);

// For bonds that have yet to form, between any spheres that the model has or will emit.
double dt_for_later_bonds(const model *world, const prill_bond_def *def);

#endif
