// Bridges under the impulse solver: what both back ends need of them on the host.
#ifndef PRILL_MODEL_BRIDGES_H
#define PRILL_MODEL_BRIDGES_H

#include "model/laws.h"

static inline bool has_rigid_bridges(const model *world) {
    return world->solver == PRILL_SOLVER_IMPULSE && world->cohesion != PRILL_COHESION_NONE;
}

// How many steps a unit of time needs, for the bridges' sake. Zero if there can be none.
double bridge_rate(const model *world);

// A fixed sphere remembers nothing. Once it has been freed it must know of its bridges, or they would pull one way.
prill_status share_bridges(model *world, prill_error *error);

#endif
