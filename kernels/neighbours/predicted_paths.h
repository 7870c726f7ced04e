// How long the lists of the force solver and of rules hold, and cutting them short.
//
// A Verlet list holds every pair that can touch for as long as each sphere stays within the skin of its anchor. In a
// flow, neighbours travel together, and most of those pairs never come near. So each sphere may also have a predicted
// path: the straight line from its anchor, at the velocity that it had there. A list then keeps only the pairs whose
// predicted paths come within twice `path_tolerance` in the next `prediction_steps`. It holds until those steps are up,
// or until a sphere is further than the tolerance from its predicted path.
#ifndef PRILL_NEIGHBOURS_PREDICTED_PATHS_H
#define PRILL_NEIGHBOURS_PREDICTED_PATHS_H

#include "core/state.h"

FORMULA void predict_paths(const world *w, uint first) {
    if (w->set.path_tolerance > 0)
        store_records(w->predicted_velocities, first, read3(w->state + HOME(first), VELOCITY), REAL(0.0));
}

// The distance between two predicted paths is convex in time, so its tangent at the start is a lower bound. Pairs that
// touched in the middle of the last step are kept too, so that they do not lose their history.
FORMULA mask predicted_paths_may_meet(const world *w, real4 own, real3 own_velocity, global const uint *entries) {
    const real4 other = listed_records(w->anchors, entries);
    const real3 velocity = subtract3(own_velocity, listed_records(w->predicted_velocities, entries).xyz);
    const real3 apart = nearest_in(w, subtract3(own.xyz, other.xyz));
    const real distance = length3(apart), reach = own.w + other.w;
    const real closing =
        greatest(-dot3(apart, velocity), REAL(0.0)) * (w->set.dt * (float)(w->set.prediction_steps + 1));
    const real near = reach + 2.0f * (w->set.path_tolerance - w->set.skin) + 0.5f * w->set.dt * length3(velocity);
    return (distance * (distance - near) <= closing) |
           may_reach_other_image(distance * distance, REAL(0.0), reach * reach, periods_of(w));
}

// How many of a block's neighbours were within reach, with no skin, when the lists were made.
FORMULA word count_within_reach(const world *w, uint first, word count) {
    global const uint *row = list_of(w, first);
    const real4 own = load_records(w->anchors, first);
    word within = 0;
    for (uint slot = 0; slot < greatest_lane(count); slot++) {
        const real4 other = listed_records(w->anchors, row + slot * SLICE);
        const real3 apart = nearest_in(w, subtract3(own.xyz, other.xyz));
        const real reach = own.w + other.w - 2.0f * w->set.skin;
        within += one_if((slot < count) & (dot3(apart, apart) < reach * reach));
    }
    return within;
}

FORMULA bool any_beyond(word traits, real3 offset, real room) {
    return any_lane(!has_trait(traits, REMOVED) & ((room < REAL(0.0)) | (dot3(offset, offset) > room * room)));
}

FORMULA void report_stale(const world *w, global uint *cause) {
    atomic_or(cause, 1);
    stop_after_step(w);
}

// Tells the host if the lists may miss a pair in the middle of the step that starts at `age` steps from their making.
FORMULA void check_lists(const world *w, uint first, moving_sphere own, uint age) {
    const real3 drift = add_scaled3(nearest_in(w, subtract3(own.position, load_records(w->anchors, first).xyz)),
                                    own.velocity, 0.5f * w->set.dt);
    const real rounding = 2.0f * rounding_at(w, own.position);
    if (any_beyond(own.traits, drift, w->set.skin - cell_slack(w) - rounding))
        report_stale(w, &w->control->has_drifted);
    if (w->set.path_tolerance == 0)
        return;
    const real3 astray =
        add_scaled3(drift, load_records(w->predicted_velocities, first).xyz, -((float)age + 0.5f) * w->set.dt);
    if (any_beyond(own.traits, astray, w->set.path_tolerance - rounding))
        report_stale(w, &w->control->has_left_prediction);
}

#endif
