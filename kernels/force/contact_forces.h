// Summing the force solver's contacts over a block of spheres.
#ifndef PRILL_FORCE_CONTACT_FORCES_H
#define PRILL_FORCE_CONTACT_FORCES_H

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

FORMULA mask law_acts_on(coefficients with, soft_pair pair, const soft_history *history) {
    return ACTS_WITHIN_REACH(law_reach, law_acts, &with, pair, history);
}

// One contact's terms, and its new history. Both are zero in the lanes where the law does not act.
FORMULA gathered terms_where(mask acts, coefficients with, soft_pair pair, real distance, soft_history *history,
                             float dt) {
    const soft_contact made = law_force(&with, pair, history, ROLLS, dt);
    *history = choose_history(acts, *history, no_history());
    const soft_sum sum = terms_of(made, pair.normal, distance);
    const gathered term = {{choose3(acts, sum.force, zero3()), choose3(acts, sum.turn, zero3()),
                            choose3(acts, sum.rolling_torque, zero3()), acts ? sum.virial : REAL(0.0)},
                           acts ? made.normal_force : REAL(0.0),
                           acts ? REAL(1.0) : REAL(0.0),
                           acts ? pair.overlap : REAL(0.0)};
    return term;
}

FORMULA gathered contact_terms(mask may_act, coefficients with, soft_pair pair, real distance, soft_history *history,
                               float dt) {
    return terms_where(may_act & law_acts_on(with, pair, history), with, pair, distance, history, dt);
}

// Whether the law acted. The loop over neighbours keeps its own mask and does not call this, which saves about 1% of
// the step on a CPU.
FORMULA mask has_acted(gathered term) {
    return term.touching > REAL(0.0);
}

typedef struct {
    real3 normal;
    real distance;
} bearing;

FORMULA bearing bearing_of(const world *w, mask listed, half_step_state own, half_step_state other) {
    const real touch_distance = own.radius + other.radius;
    const real3 apart = half_step_separation(w, own, other);
    // A list is padded with the sphere itself. Moving that entry aside avoids the slow case of coinciding centres.
    const real3 separation = make3(listed ? apart.x : touch_distance, apart.y, apart.z);
    const real squared = dot3(separation, separation);
    const real inverse = inverse_root(squared), rough = squared * inverse;
    bearing made = {scale3(separation, inverse),
                    rough + REAL(0.5) * inverse * (squared - rough * rough)}; // Newton's step, for the overlap's sake
    const mask coincide = coincides(separation, touch_distance);
    if (any_lane(coincide)) {
        made.distance = coincide ? REAL(0.0) : made.distance;
        made.normal = choose3(coincide,
                              normal_along(separation, subtract3(own.velocity, other.velocity), touch_distance, own.id,
                                           other.id, w->set.depth_axis),
                              made.normal);
    }
    return made;
}

FORMULA gathered pair_terms(const world *w, mask listed, half_step_state own, half_step_state other, bearing to,
                            soft_history *history) {
    const soft_pair pair = {soft_body_of(own), soft_body_of(other), to.normal, own.radius + other.radius - to.distance};
    const coefficients with = coefficients_between(w, own.traits, other.traits);
    const mask acts =
        listed & !has_trait(own.traits, FIXED) & !has_trait(other.traits, REMOVED) & law_acts_on(with, pair, history);
    gathered term = terms_where(acts, with, pair, to.distance, history, w->set.dt);
    // Overlaps are reported in diameters of the smaller sphere. The caller divides by this sphere's diameter, which is
    // enough when a smaller partner reports for itself. A fixed partner reports nothing, so it is done here.
    const mask speaks = has_trait(other.traits, FIXED) & (other.radius < own.radius) & acts;
    if (any_lane(speaks))
        term.deepest *= speaks ? own.radius / other.radius : REAL(1.0);
    return term;
}

// A contact is one long chain of dependent arithmetic. An out-of-order CPU overlaps the chains of several contacts only
// if the loop's body is short. So the work is split into three loops, each over a run of this many entries.
#define SLOT_RUN (LANES > 1 ? 12u : 1u)

FORMULA gathered follow_lists(const world *w, soft_rows rows, half_step_state own) {
    gathered all = nothing_gathered();
    for (uint first = 0; first < rows.longest; first += SLOT_RUN) {
        const uint count = min(SLOT_RUN, rows.longest - first);
        half_step_state others[SLOT_RUN];
        bearing bearings[SLOT_RUN];
#pragma nounroll
        for (uint k = 0; k < count; k++)
            others[k] = listed_half_step(rows, first + k);
#pragma nounroll
        for (uint k = 0; k < count; k++)
            bearings[k] = bearing_of(w, first + k < rows.count, own, others[k]);
#pragma nounroll
        for (uint k = 0; k < count; k++) {
            prefetch_rows(w, rows, first + k);
            global uint *kept = springs_at(w, rows, first + k);
            soft_history history = read_soft_history(kept);
            all = gathered_with(all, pair_terms(w, first + k < rows.count, own, others[k], bearings[k], &history));
            write_soft_history(kept, history);
        }
    }
    return all;
}

#endif
