// Worlds under the force solver, for tests.
#ifndef PRILL_TESTS_SOFT_H
#define PRILL_TESTS_SOFT_H

#include "support/worlds.h"

static inline prill_world *make_soft_world(prill_world_def def, prill_law law, prill_surface between) {
    def.solver = PRILL_SOLVER_FORCE;
    def.law = law;
    return make_world(def, between);
}

#endif
