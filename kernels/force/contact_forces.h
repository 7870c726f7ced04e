// Summing the force solver's contacts over a block of spheres.
#ifndef PRILL_FORCE_CONTACT_FORCES_H
#define PRILL_FORCE_CONTACT_FORCES_H

#include "core/tally.h"
#include "force/half_step.h"

FORMULA coefficients coefficients_between(const world *w, word traits, word other_traits) {
    global const float8 *table = (global const float8 *)w->surfaces;
    const real8 only = {{spread(table->even), (real)(table->s6)}, {spread(table->odd), (real)(table->s7)}};
    const real8 pair = MIXED ? gather_pairs(table, pair_of_materials(w, traits, other_traits)) : only;
    const coefficients with = {pair.first.xyz.x, pair.second.xyz.x, pair.first.xyz.y, pair.second.xyz.y,
                               pair.first.xyz.z, pair.second.xyz.z, pair.first.w,     pair.second.w};
    return with;
}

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

// One contact's terms, and its springs' new stretch. Both are zero in the lanes that do not touch.
FORMULA gathered contact_terms(mask touches, coefficients with, soft_body own, soft_body other, real3 normal,
                               real overlap, real distance, springs *stretch, float dt) {
    const soft_contact made =
        contact_force(LAW, ROLLS, with, own, other, normal, greatest(overlap, REAL(0.0)), *stretch, dt);
    stretch->shear = choose3(touches, made.after.shear, zero3());
    stretch->roll = choose3(touches, made.after.roll, zero3());
    const soft_sum sum = terms_of(made, normal, distance);
    const gathered term = {{choose3(touches, sum.force, zero3()), choose3(touches, sum.turn, zero3()),
                            choose3(touches, sum.rolling_torque, zero3()), touches ? sum.virial : REAL(0.0)},
                           touches ? made.normal_force : REAL(0.0),
                           touches ? REAL(1.0) : REAL(0.0),
                           touches ? overlap : REAL(0.0)};
    return term;
}

typedef struct {
    real3 normal;
    real distance;
} bearing;

FORMULA bearing bearing_of(const world *w, mask listed, half_step_state own, half_step_state other) {
    const real touch_distance = own.radius + other.radius;
    const real3 apart = half_step_separation(w, own, other);
    const real3 separation = make3(listed ? apart.x : touch_distance, apart.y, apart.z); // padding is no coincidence
    const real squared = dot3(separation, separation);
    const real inverse = inverse_root(squared), rough = squared * inverse;
    bearing made = {scale3(separation, inverse),
                    rough + REAL(0.5) * inverse * (squared - rough * rough)}; // an overlap needs the last bit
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
                            springs *stretch) {
    const real overlap = own.radius + other.radius - to.distance;
    const mask touches =
        listed & !has_trait(own.traits, FIXED) & !has_trait(other.traits, REMOVED) & (overlap > REAL(0.0));
    gathered term = contact_terms(touches, coefficients_between(w, own.traits, other.traits), soft_body_of(own),
                                  soft_body_of(other), to.normal, overlap, to.distance, stretch, w->set.dt);
    // Each sphere reports its overlaps as shares of its own diameter, and speaks for a smaller one only if that is
    // fixed.
    const mask speaks = has_trait(other.traits, FIXED) & (other.radius < own.radius) & touches;
    if (any_lane(speaks))
        term.deepest *= speaks ? own.radius / other.radius : REAL(1.0);
    return term;
}

// A contact is one long chain of arithmetic. A CPU overlaps the chains of several only if its loops are short, so it
// takes a run of slots through each part in turn.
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
            prefetch_rows(w, rows, first + k, ROLLS);
            global uint *kept = springs_at(w, rows, first + k);
            springs stretch = read_springs(kept, ROLLS);
            all = gathered_with(all, pair_terms(w, first + k < rows.count, own, others[k], bearings[k], &stretch));
            write_springs(kept, ROLLS, stretch);
        }
    }
    return all;
}

#endif
