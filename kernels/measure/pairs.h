// How two spheres lie at the end of a step, under either solver.
#ifndef PRILL_MEASURE_PAIRS_H
#define PRILL_MEASURE_PAIRS_H

#include "measure/load_sum.h"
#include "measure/partners.h"

typedef struct {
    real3 position, remainder;
    real radius;
    word traits, id, slot;
} placed_sphere;

FORMULA placed_sphere placed_block(const world *w, uint first) {
    global const uint *home = w->state + HOME(first);
    const placed_sphere made = {read3(home, POSITION),  read3(home, POSITION + 3), REALS_IN(home, RADIUS),
                                WORDS_IN(home, TRAITS), WORDS_IN(home, ID),        first + LANE_NUMBERS};
    return made;
}

typedef struct {
    placed_sphere own, other;
    real3 separation; // from the other
    real overlap;
    mask exists;

    // Only a sphere that moves remembers its contacts. A fixed one takes the opposite of its partner's force.
    mask is_turned;
} placed_pair;

// A lane with no partner is given one that is well apart, since coinciding centres are slow to work out.
FORMULA placed_pair pair_of(const world *w, placed_sphere own, placed_sphere other, mask valid) {
    const real touch_distance = own.radius + other.radius;
    real3 apart = separation_between(w, own.position, other.position, subtract3(own.remainder, other.remainder));
    apart.x = valid ? apart.x : REAL(2.0) * touch_distance;
    const placed_pair made = {own,
                              other,
                              apart,
                              touch_distance - length3(apart),
                              valid & !has_trait(other.traits, REMOVED),
                              has_trait(own.traits, FIXED)};
    return made;
}

FORMULA mask pair_touches(placed_pair pair) {
    return pair.exists & (pair.overlap >= REAL(0.0));
}

FORMULA void count_pair(load_sum *sum, placed_pair pair) {
    const mask counts = pair_touches(pair) & (pair.own.id < pair.other.id);
    if (any_lane(counts))
        add_overlap(sum, counts, pair.overlap, pair.own.radius, pair.other.radius);
}

// `velocity` is the sphere's, relative to the other.
FORMULA real3 normal_of_pair(const world *w, placed_pair pair, real3 velocity) {
    return normal_along(pair.separation, velocity, pair.own.radius + pair.other.radius, pair.own.id, pair.other.id,
                        w->set.depth_axis);
}

// In the sphere's own radii.
FORMULA real arm_of_pair(placed_pair pair) {
    return contact_arm(pair.own.radius, pair.other.radius, pair.overlap) / pair.own.radius;
}

// Finds the pair's entry in the history of the sphere that holds it. `past` comes as the sphere's own.
FORMULA mask find_pair_entry(const world *w, placed_pair pair, history_cursor *past) {
    const mask asks_other = pair.exists & pair.is_turned & !has_trait(pair.other.traits, FIXED);
    if (any_lane(asks_other))
        *past = history_in(w, pair.is_turned ? pair.other.slot : pair.own.slot, asks_other | !pair.is_turned);
    return find_entry(w, past, pair.is_turned ? pair.own.id : pair.other.id, pair.exists);
}

#endif
