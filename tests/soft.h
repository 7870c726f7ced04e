// Worlds under the force solver, for tests.
#ifndef PRILL_TESTS_SOFT_H
#define PRILL_TESTS_SOFT_H

#include "worlds.h"

static inline prill_world *make_soft_world(prill_world_def def, prill_law law, prill_surface between) {
    def.solver = PRILL_SOLVER_FORCE;
    def.law = law;
    return make_world(def, between);
}

// Serves every law: the number is both the stiffness and Young's modulus.
static inline prill_surface springy(double stiffness, prill_surface between) {
    between.stiffness = between.young = stiffness;
    return between;
}

#endif
