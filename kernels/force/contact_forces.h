// One contact's terms in a soft sphere's sums.
#ifndef PRILL_FORCE_CONTACT_FORCES_H
#define PRILL_FORCE_CONTACT_FORCES_H

#include "bonds/nodes.h"
#include "clumps/met_masses.h"
#include "core/tally.h"
#include "force/chosen_law.h"

FORMULA soft_body soft_body_of(half_step_state shown) {
    const soft_body made = {shown.velocity, shown.rim, shown.radius, unless_fixed(shown.traits, shown.inverse_mass)};
    return made;
}

typedef struct {
    soft_sum sum;
    real normal_force, touching;
    real deepest; // the greatest overlap, as a length
} gathered;

FORMULA gathered nothing_gathered(void) {
    const gathered none = {{zero3(), zero3(), zero3(), REAL(0.0)}, REAL(0.0), REAL(0.0), REAL(0.0)};
    return none;
}

FORMULA gathered gathered_with(gathered all, gathered term) {
    all.sum = summed(all.sum, term.sum);
    all.normal_force += term.normal_force;
    all.touching += term.touching;
    all.deepest = greatest(all.deepest, term.deepest);
    return all;
}

FORMULA gathered gathered_where(mask wanted, gathered all) {
    const gathered kept = {{choose3(wanted, all.sum.force, zero3()), choose3(wanted, all.sum.turn, zero3()),
                            choose3(wanted, all.sum.rolling_torque, zero3()), wanted ? all.sum.virial : REAL(0.0)},
                           wanted ? all.normal_force : REAL(0.0),
                           wanted ? all.touching : REAL(0.0),
                           wanted ? all.deepest : REAL(0.0)};
    return kept;
}

// One contact's terms, and its new history. Both are zero in the lanes where the law does not act.
FORMULA gathered contact_terms(mask may_act, coefficients with, soft_pair pair, real distance, soft_history *history,
                               float dt) {
    const mask acts = may_act & ACTS_WITHIN_REACH(law_reach, law_acts, &with, pair, history);
    const soft_contact made = law_force(&with, pair, history, ROLLS, dt);
    *history = choose_history(acts, *history, no_history());
    const gathered term = {terms_of(made, pair.normal, distance), made.normal_force, REAL(1.0), pair.overlap};
    return gathered_where(acts, term);
}

FORMULA gathered with_bonds(const world *w, uint first, gathered all) {
    if (!HAS_BONDS)
        return all;
    const bond_terms terms = sum_of_bonds(w, first);
    all.sum = with_bond_terms(all.sum, terms);
    all.normal_force += terms.normal_force;
    return all;
}

FORMULA mask has_acted(gathered term) {
    return term.touching > REAL(0.0);
}

typedef struct {
    real3 normal;
    real distance;
} bearing;

// A sphere that is paired with itself, to fill spare lanes, is out of any reach.
FORMULA bearing bearing_of(const world *w, real3 separation, half_step_state own, half_step_state other) {
    const real touch_distance = own.radius + other.radius;
    const real squared = dot3(separation, separation), inverse = inverse_root(squared);
    bearing made = {scale3(separation, inverse), root_from_inverse(squared, inverse)};
    const mask coincide = coincides(separation, touch_distance);
    if (any_lane(coincide)) {
        made.distance = own.id == other.id ? (real)(INFINITY) : coincide ? REAL(0.0) : made.distance;
        const real3 way = way_apart(separation, subtract3(own.velocity, other.velocity), touch_distance, own.id,
                                    other.id, w->set.depth_axis);
        made.normal = choose3(coincide, scale3(way, inverse_root(dot3(way, way))), made.normal);
    }
    return made;
}

FORMULA soft_pair soft_pair_of(half_step_state own, half_step_state other, bearing to) {
    const soft_pair pair = {soft_body_of(own), soft_body_of(other), to.normal, own.radius + other.radius - to.distance};
    return pair;
}

#endif
