// Bridges under the impulse solver. A bridge is a lasting contact with a pull on top, which is steady through a step.
// The contact carries the two together, so its force may be a tension. Friction sees only the part that presses.
//
// As in contact.h, both spheres of a pair must reach the same bits.
#ifndef PRILL_PHYSICS_BRIDGE_H
#define PRILL_PHYSICS_BRIDGE_H

#include "physics/contact.h"
#include "physics/pose.h"
#include "physics/stress.h"

// A pull presses a pair together as gravity does a ball on a floor, so it sets their impact threshold and their margin
// too. It counts only as far as the margin stays within the bridge's `reach`, which is all that the lists allow for.
FORMULA pairing with_attraction(pairing pair, real pull_at_touch, real inverse_masses, real reach, real dt) {
    pair.attraction = least(pull_at_touch * inverse_masses, reach / contact_margin(REAL(0.0), REAL(1.0), dt));
    pair.pull += pair.attraction;
    return pair;
}

// At the time `from`, since when both paths have held. Against a wall the normal is given.
FORMULA real present_gap(pairing pair, bool on_wall, real3 normal, periods box) {
    const real3 separation = position_at(on_wall ? pair.relative : image_at(pair.relative, pair.from, box), pair.from);
    return (on_wall ? dot3(separation, normal) : length3(separation)) - pair.touch_distance;
}

// Where a bridge that is no other contact takes its normal.
FORMULA real middle_of_rest(pairing pair, real dt) {
    return REAL(0.5) * (pair.from + dt);
}

// Whether a wall is the one that had the key `struck`. Facets are made anew after an impact, so the normal in the key
// may be a step off along each axis.
FORMULA mask is_struck_wall(word key, word struck) {
    return (key == struck) | ((key >= FIRST_FACET_KEY) & (distance_of_keys(key & ~FRESH_FACET, struck) < REAL(3.5)));
}

FORMULA mask is_touching(real gap, real smaller_radius) {
    return gap <= FLUSH * smaller_radius;
}

// How a bridge would act in this step. Its pull is the mean of those at two gaps, times `share`.
typedef struct {
    real early_gap, late_gap;
    real share;     // of the step, until it breaks
    real new_share; // of that pull, if there was no bridge in the last step
} bridge_span;

// The gaps are Gauss's points, so a pair that crosses the whole bridge in a step or two still loses about the right
// energy. A pair that has struck is pulled from then on: what the pull did before was lost in the impact. No share is
// less than a thousandth, because a bridge is remembered by its force. `gap` is the present one.
FORMULA bridge_span span_of_bridge(pairing pair, contact_shape shape, real gap, real reach, mask has_struck,
                                   mask is_lasting, real dt) {
    const real middle = middle_of_rest(pair, dt), start = has_struck ? pair.from : REAL(0.0);
    const real middle_gap = shape.gap + dot3(travel_by(pair.relative, middle), shape.normal);
    const real rise = dot3(velocity_at(pair.relative, middle), shape.normal);
    const real end_gap = middle_gap + rise * (dt - middle);
    const mask breaks = (end_gap > reach) & (rise > REAL(0.0));
    const real end = breaks ? greatest(middle + ratio(reach - middle_gap, rise), start) : dt;
    const real mean_gap = middle_gap + rise * (REAL(0.5) * (start + end) - middle);
    const real spread = REAL(0.288675) * rise * (end - start), fewest = REAL(0.001);

    const mask has_touched = has_struck | is_touching(gap, pair.smaller_radius);
    const mask will_touch = is_lasting & (end_gap < REAL(0.0));
    const real touching_share = greatest(ratio(-end_gap, gap - end_gap) * (dt - pair.from) / dt, fewest);
    const bridge_span made = {mean_gap - spread, mean_gap + spread, greatest((end - start) / dt, fewest),
                              has_touched ? REAL(1.0) : (will_touch ? touching_share : REAL(0.0))};
    return made;
}

FORMULA real mean_pull(bridge_span span, real early_pull, real late_pull) {
    return REAL(0.5) * span.share * (early_pull + late_pull);
}

// What a bridge adds to a contact's normal force, to give the force between the solids. Across a gap they have none.
FORMULA real pull_on_solids(real pull_at_touch, real gap, real smaller_radius) {
    return is_touching(gap, smaller_radius) ? pull_at_touch : REAL(0.0);
}

// The force of a contact, less its bridge's.
FORMULA real3 without_pull(real3 force, real3 normal, real pull) {
    return add_scaled3(force, normal, pull);
}

// A contact with no force is forgotten. So where the two cancel exactly, as much is left as rounding might have left.
FORMULA real3 with_pull(real3 force, real3 normal, real pull) {
    const real3 whole = add_scaled3(force, normal, -pull);
    return choose3(dot3(whole, whole) > REAL(0.0), whole, scale3(normal, REAL(-1e-7) * pull));
}

// What a contact stores under its own bridge's pull takes no part in a pile's sway.
FORMULA solved_contact solve_bridge(contact_motion pair, real3 normal, real3 force, real pull, substep step) {
    solved_contact solved = solve_contact(pair, normal, without_pull(force, normal, pull), step);
    const real borne = least(ratio(magnitude(solved.normal_force - pull), solved.normal_force), REAL(1.0));
    solved.stored *= borne * borne;
    return solved;
}

// The sums over one sphere's bridges, in a sub-step.
typedef struct {
    real3 force;
    real pull;
    real moment; // pull times arm, of those to spheres
    real work;   // the sphere's share, from the start of the step to the end of this sub-step
} bridge_sum;

FORMULA bridge_sum no_bridges(void) {
    const bridge_sum none = {zero3(), REAL(0.0), REAL(0.0), REAL(0.0)};
    return none;
}

FORMULA bridge_sum with_bridge(bridge_sum sum, real pull, contact_motion pair, contact_shape shape, real radius,
                               substep step) {
    const mask exists = pull > REAL(0.0);
    const real arm = contact_arm(radius, pair.other_radius, least(-pair.gap, REAL(0.0)));
    const real closed = shape.gap - pair.gap - pair.rise * step.length;
    sum.force = add_scaled3(sum.force, shape.normal, -pull);
    sum.pull += pull;
    sum.moment += (exists & (pair.other_radius > REAL(0.0))) ? pull * arm : REAL(0.0);
    sum.work += exists ? pull * closed * (pair.other_inverse_mass > REAL(0.0) ? REAL(0.5) : REAL(1.0)) : REAL(0.0);
    return sum;
}

// Pushing a sphere out of an overlap lifts it against its bridges, as it does against gravity.
FORMULA mover with_bridges_counted(mover self, body shown, resultant sum, bridge_sum bridges, substep step) {
    self.virial -= bridges.moment * step.length;
    self.lifted -= dot3(bridges.force, sum.push) * shown.inverse_mass;
    return self;
}

// For `moved`, so that a sphere which only bridges pull keeps to its exact parabola too.
FORMULA mover pulled_by(mover self, body shown, bridge_sum bridges) {
    self.acceleration = add_scaled3(self.acceleration, bridges.force, shown.inverse_mass);
    return self;
}

#endif
