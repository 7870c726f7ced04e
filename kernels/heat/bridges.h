// A rigid contact carries its bridge's pull as well, but conducts by the force that presses the solids together.
#ifndef PRILL_HEAT_BRIDGES_H
#define PRILL_HEAT_BRIDGES_H

#include "heat/network.h"
#include "impulse/liquid.h"
#include "measure/shapes.h"
#include "physics/bridge.h"

FORMULA real bridge_load(const world *w, placed_sphere own, real other_radius, word other_traits, real gap) {
    const attraction liquid = attraction_between(w, own.traits, other_traits);
    return pull_on_solids(cohesion_pull(&liquid, own.radius, other_radius, REAL(0.0)), gap,
                          smaller_radius(own.radius, other_radius));
}

// To the wall, or to that facet of it which is most like the key. NEVER if there is none within a bridge's reach.
FORMULA real gap_to_wall(const world *w, uint first, uint index, placed_sphere own, word key) {
    if (!MEETS_SHAPES || !shape_number(w, index))
        return height_above(own.position, own.remainder, plane_at(w, index)) - own.radius;
    const trip standing =
        reaching_trip(own.radius, (real)(w->set.bridge_reach), read3(w->state + HOME(first), VELOCITY));
    shape_touches met;
    const uint facets =
        standing_touches(w, shape_number(w, index) - 1, standing_spheres(w, first, own, standing), &met);
    real gap = NEVER, nearest = FAR_KEY;
    for (uint k = 0; k < facets; k++) {
        const real distance = met.keys[k] == key ? REAL(0.0) : distance_of_keys(met.keys[k], key);
        const mask is_nearer = (met.keys[k] != NONE) & (distance < nearest);
        gap = is_nearer ? met.lists[0].slots[k].height - own.radius : gap;
        nearest = is_nearer ? distance : nearest;
    }
    return gap;
}

#endif
