// The liquid between two materials, for the impulse solver. Its table follows that of the surfaces.
#ifndef PRILL_IMPULSE_LIQUID_H
#define PRILL_IMPULSE_LIQUID_H

#include "cohesion/liquid.c"
#include "core/world.h"

FORMULA attraction attraction_between(const world *w, word traits, word other_traits) {
    global const float4 *table = w->surfaces + w->set.materials * w->set.materials;
    const real3 numbers =
        w->set.materials == 1 ? spread(*table) : gather_records(table, pair_of_materials(w, traits, other_traits)).xyz;
    const attraction made = {numbers.x, numbers.y, numbers.z};
    return made;
}

#endif
