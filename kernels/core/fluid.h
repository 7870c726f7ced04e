// The fluid of the settings, as the formulas of drag take it.
#ifndef PRILL_CORE_FLUID_H
#define PRILL_CORE_FLUID_H

#include "core/world.h"
#include "physics/drag.h"

FORMULA real3 slip_through_fluid(const world *w, real3 velocity) {
    return subtract3(velocity, SPREAD(w->set.fluid.velocity));
}

// There is none where the inverse mass is zero.
FORMULA drag_rates drag_in(const world *w, real radius, real inverse_mass, real3 slip) {
    const drag_law law = {(real)(w->set.fluid.viscous), (real)(w->set.fluid.reynolds), (real)(w->set.fluid.inertial)};
    return drag_at(law, radius, inverse_mass, length3(slip));
}

#endif
