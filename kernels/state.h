// Reading and moving a sphere's lasting state, as both solvers do.
#ifndef PRILL_STATE_H
#define PRILL_STATE_H

#include "compensated.h"
#include "grid.h"

FORMULA real unless_fixed(word traits, real value) {
    return has_trait(traits, FIXED) ? REAL(0.0) : value;
}

FORMULA real3 constant_acceleration(const world *w, global const uint *home) {
    return choose3(has_trait(WORDS_IN(home, TRAITS), FIXED), zero3(),
                   add3(SPREAD(w->set.gravity), read3(home, ACCELERATION)));
}

// What the rules add in this step: an acceleration, and a virial.
FORMULA global uint *pulls_of(const world *w, uint first) {
    return w->pulls + ROW_HOME(first / SLICE, first, PULL_COLUMNS);
}

FORMULA real3 acceleration_of(const world *w, uint first) {
    const real3 constant_part = constant_acceleration(w, w->state + HOME(first));
    return w->set.has_rules ? add3(constant_part, read3(pulls_of(w, first), PULL)) : constant_part;
}

// The bound on what a distance that is taken without remainders is off by, on one sphere's account.
FORMULA real rounding_at(const world *w, real3 position) {
    return 0x1.8p-24f * (magnitude(position.x) + magnitude(position.y) + magnitude(position.z)) + wrap_error(w);
}

// To the nearest image. `remainders` is the difference of the two remainders.
FORMULA real3 separation_between(const world *w, real3 own, real3 other, real3 remainders) {
    const real3 direct = subtract3(own, other);
    if (!w->set.is_periodic || !any_lane(dot3(direct, direct) > 0.24f * w->set.shortest_period_squared))
        return add3(direct, remainders);
#define ALONG(axis, k)                                                                                                 \
    periodic_difference(own.axis, other.axis, remainders.axis, w->set.period[k], w->set.period_remainder[k],           \
                        w->set.inverse_period[k])
    return make3(ALONG(x, 0), ALONG(y, 1), ALONG(z, 2));
#undef ALONG
}

typedef struct {
    real3 point, remainder, normal;
    word traits;
} plane;

FORMULA plane plane_from(real3 point, real3 remainder, real3 normal, real material) {
    const plane made = {point, remainder, normal, as_word(material) | (uint)FIXED};
    return made;
}

FORMULA plane plane_at(const world *w, uint wall) {
    global const float4 *records = w->walls + wall * WALL_RECORDS;
    return plane_from(spread(records[WALL_POINT]), spread(records[WALL_REMAINDER]), spread(records[WALL_NORMAL]),
                      records[WALL_NORMAL].w);
}

FORMULA real3 offset_from(real3 position, real3 remainder, plane wall) {
    return add3(subtract3(position, wall.point), subtract3(remainder, wall.remainder));
}

// Moves a position, and makes it the state's.
FORMULA void move_by(const world *w, global uint *home, real3 *position, real3 *remainder, real3 travel) {
    accumulate3(position, remainder, travel);
    wrap(&position->x, &remainder->x, w->set.period[0], w->set.period_remainder[0]);
    wrap(&position->y, &remainder->y, w->set.period[1], w->set.period_remainder[1]);
    wrap(&position->z, &remainder->z, w->set.period[2], w->set.period_remainder[2]);
    write3(home, POSITION, *position);
    write3(home, POSITION + 3, *remainder);
}

FORMULA void add_virial(const world *w, uint first, real3 velocity, real of_contacts) {
    global uint *home = w->state + HOME(first);
    real rate = ratio(dot3(velocity, velocity), REALS_IN(home, INVERSE_MASS));
    if (w->set.has_rules)
        rate += REALS_IN(pulls_of(w, first), PULL_VIRIAL);
    real virial = REALS_IN(home, VIRIAL), remainder = REALS_IN(home, VIRIAL_REMAINDER);
    accumulate(&virial, &remainder, of_contacts + rate * w->set.dt);
    REALS_IN(home, VIRIAL) = virial;
    REALS_IN(home, VIRIAL_REMAINDER) = remainder;
}

// A sphere that leaves is frozen where it is, until a sort moves it past the live ones. Also reports divergence.
FORMULA void remove_leavers(const world *w, global uint *home, word traits, real3 position, real3 velocity,
                            mask unstable) {
    const box3 inside = {SPREAD(w->set.open_low), SPREAD(w->set.open_high)};
    const mask moves = !has_trait(traits, FIXED);
    const mask lost = moves & (unstable | !is_in_range(position, scale3(velocity, w->set.dt), REALS_IN(home, RADIUS)));
    if (any_lane(lost))
        atomic_max(&w->control->diverged_id, greatest_lane(lost ? WORDS_IN(home, ID) : (word)(0)));
    const mask leaves = moves & is_outside(position, inside);
    if (!any_lane(leaves))
        return;
    atomic_add(&w->control->removed, sum_of_lanes(one_if(leaves)));
    write3(home, VELOCITY, choose3(leaves, zero3(), velocity));
    write3(home, VELOCITY + 3, choose3(leaves, zero3(), read3(home, VELOCITY + 3)));
    WORDS_IN(home, TRAITS) = leaves ? traits | (uint)(REMOVED | FIXED) : traits;
}

#endif
