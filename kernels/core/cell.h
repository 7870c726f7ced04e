// A periodic cell that is tilted or deforms. Velocities are the true ones. The cell's edges change steadily through a
// step, so each image of a sphere moves at a velocity of its own, and a sphere that wraps round takes its image's.
#ifndef PRILL_CORE_CELL_H
#define PRILL_CORE_CELL_H

#include "core/compensated.h"
#include "core/world.h"

FORMULA bool may_have_nearer_image(const world *w, real3 direct) {
    return w->set.is_periodic && any_lane(dot3(direct, direct) > 0.24f * w->set.shortest_period_squared);
}

// What the partner's nearest image has on top of the partner's own velocity. `direct` is the plain difference of the
// two positions.
FORMULA real3 image_velocity_in(const world *w, real3 direct) {
    return w->set.deforms && may_have_nearer_image(w, direct) ? image_velocity(direct, periods_of(w)) : zero3();
}

FORMULA real3 relative_velocity_in(const world *w, real3 direct, real3 velocity, real3 other_velocity) {
    const real3 plain = subtract3(velocity, other_velocity);
    return w->set.deforms ? subtract3(plain, image_velocity_in(w, direct)) : plain;
}

FORMULA mask has_turns(real3 turns) {
    return dot3(turns, turns) > REAL(0.0);
}

// Takes whole edges from a point, as they are at this time in the step. Each is taken by itself, which loses nothing.
FORMULA twofold3 less_edges(const world *w, twofold3 point, real3 turns, float time) {
    const periods box = periods_of(w);
    const triangular rest = {SPREAD(w->set.period_remainder), SPREAD(w->set.cell.tilt_remainder)};
    const real3 back = scale3(turns, REAL(-1.0));
    point.remainder = add3(point.remainder, add_scaled3(times_vector(rest, back), times_vector(box.rate, back), time));
    accumulate3(&point.value, &point.remainder,
                make3(box.length.x * back.x, box.length.y * back.y, box.length.z * back.z));
    accumulate3(&point.value, &point.remainder, make3(box.tilt.x * back.y, box.tilt.z * back.z, REAL(0.0)));
    accumulate(&point.value.x, &point.remainder.x, box.tilt.y * back.z);
    return point;
}

// To the nearest image, where that is at this time in the step. The lanes that need none keep the bits of `direct`.
FORMULA real3 separation_in_cell(const world *w, real3 own, real3 other, real3 remainders, real3 direct, float time) {
    const real3 turns = nearest_turns(direct, periods_of(w));
    twofold3 apart = {own, zero3()};
    accumulate3(&apart.value, &apart.remainder, scale3(other, REAL(-1.0)));
    apart.remainder = add3(apart.remainder, remainders);
    return choose3(has_turns(turns), rounded3(less_edges(w, apart, turns, time)), direct);
}

// Into the cell as it is at `time`, which is the end of the step. Returns the change in velocity.
FORMULA real3 wrap_into_cell(const world *w, real3 *position, real3 *remainder, float time) {
    const real3 shares = times_vector(TRIANGULAR(w->set.cell.end_inverse), *position);
    const real3 turns = make3(floor(shares.x), floor(shares.y), floor(shares.z));
    const mask wraps = has_turns(turns);
    if (!any_lane(wraps))
        return zero3();
    const twofold3 inside = less_edges(w, (twofold3){*position, *remainder}, turns, time);
    *position = choose3(wraps, inside.value, *position);
    *remainder = choose3(wraps, inside.remainder, *remainder);
    return scale3(times_vector(periods_of(w).rate, turns), REAL(-1.0));
}

// How much of its skin a sphere has lost to the cell's change.
FORMULA float cell_slack(const world *w) {
    return w->set.deforms ? w->set.cell.slack : 0.0f;
}

#endif
