// Reading and moving a sphere's lasting state, as both solvers do.
#ifndef PRILL_CORE_STATE_H
#define PRILL_CORE_STATE_H

#include "core/cell.h"
#include "core/optional.h"
#include "measure/crossings.h"
#include "neighbours/grid.h"
#include "physics/drag.h"

FORMULA real unless_fixed(word traits, real value) {
    return has_trait(traits, FIXED) ? REAL(0.0) : value;
}

// The sphere's own acceleration, and that of the external force. In a sort, the state and the optional columns are the
// sorted ones.
FORMULA real3 own_acceleration(const world *w, global const uint *state, global const uint *optional, uint first) {
    global const uint *home = state + HOME(first);
    real3 own = w->set.has_accelerations ? read3(home, ACCELERATION) : zero3();
    if (HAS_OPTIONAL(w, external_force))
        own =
            add_scaled3(own, read3(OPTIONAL_HOME(w, optional, first, external_force), 0), REALS_IN(home, INVERSE_MASS));
    return own;
}

// With gravity and buoyancy.
FORMULA real3 constant_acceleration(const world *w, global const uint *state, global const uint *optional, uint first,
                                    word traits) {
    global const uint *home = state + HOME(first);
    real3 own = own_acceleration(w, state, optional, first);
    if (w->set.fluid.displaced > 0.0f)
        own = add_scaled3(own, SPREAD(w->set.gravity),
                          -buoyant_share(w->set.fluid.displaced, REALS_IN(home, RADIUS), REALS_IN(home, INVERSE_MASS)));
    return choose3(has_trait(traits, FIXED), zero3(), add3(SPREAD(w->set.gravity), own));
}

// What the kernels that come before the step, such as the rules', add in it: an acceleration, and a virial.
FORMULA global uint *pulls_of(const world *w, uint first) {
    return w->pulls + ROW_HOME(first / SLICE, first, PULL_COLUMNS);
}

FORMULA real3 acceleration_with(const world *w, uint first, word traits) {
    const real3 constant_part = constant_acceleration(w, w->state, w->optional, first, traits);
    return w->set.has_pulls ? add3(constant_part, read3(pulls_of(w, first), PULL)) : constant_part;
}

FORMULA real3 acceleration_of(const world *w, uint first) {
    return acceleration_with(w, first, WORDS_IN(w->state + HOME(first), TRAITS));
}

// A bound on the error that this sphere adds to a distance which is computed without the positions' remainders.
FORMULA real rounding_at(const world *w, real3 position) {
    return 0x1.8p-24f * (magnitude(position.x) + magnitude(position.y) + magnitude(position.z)) + wrap_error(w);
}

// To the nearest image, at this time in the step. `remainders` is the difference of the two remainders.
FORMULA real3 separation_at(const world *w, real3 own, real3 other, real3 remainders, float time) {
    const real3 direct = add3(subtract3(own, other), remainders);
    if (!may_have_nearer_image(w, direct))
        return direct;
    if (w->set.deforms)
        return separation_in_cell(w, own, other, remainders, direct, time);
#define ALONG(axis, k)                                                                                                 \
    periodic_difference(own.axis, other.axis, remainders.axis, w->set.period[k], w->set.period_remainder[k],           \
                        w->set.inverse_period[k])
    return make3(ALONG(x, 0), ALONG(y, 1), ALONG(z, 2));
#undef ALONG
}

FORMULA real3 separation_between(const world *w, real3 own, real3 other, real3 remainders) {
    return separation_at(w, own, other, remainders, 0.0f);
}

typedef struct {
    real3 point, remainder, normal, normal_remainder;
    word traits;
    mask is_tilted; // its normal lies along no axis
} plane;

FORMULA plane plane_from(real3 point, real3 remainder, real4 normal, real4 normal_remainder) {
    const plane made = {point,
                        remainder,
                        normal.xyz,
                        normal_remainder.xyz,
                        as_word(normal.w) | (uint)FIXED,
                        normal_remainder.w != REAL(0.0)};
    return made;
}

FORMULA plane plane_at(const world *w, uint wall) {
    global const float4 *records = w->walls + wall * WALL_RECORDS;
    const real4 normal = {spread(records[WALL_NORMAL]), (real)(records[WALL_NORMAL].w)};
    const real4 rest = {spread(records[WALL_NORMAL_REMAINDER]), (real)(records[WALL_NORMAL_REMAINDER].w)};
    return plane_from(spread(records[WALL_POINT]), spread(records[WALL_REMAINDER]), normal, rest);
}

FORMULA real3 offset_from(real3 position, real3 remainder, plane wall) {
    return add3(subtract3(position, wall.point), subtract3(remainder, wall.remainder));
}

// The overlap of a fine grain is far less than what one float loses of its offset from a wide plane's point. Along an
// axis nothing is lost, because the two coordinates that matter nearly cancel.
FORMULA real height_above(real3 position, real3 remainder, plane wall) {
    const real rough = dot3(offset_from(position, remainder, wall), wall.normal);
    if (!any_lane(wall.is_tilted))
        return rough;
    const twofold3 centre = {position, remainder}, point = {wall.point, wall.remainder};
    const twofold3 normal = {wall.normal, wall.normal_remainder};
    return wall.is_tilted ? twofold_dot(twofold_difference(centre, point), normal).value : rough;
}

FORMULA void move_by(const world *w, real3 *position, real3 *remainder, real3 travel) {
    accumulate3(position, remainder, travel);
    // One test for all three axes, so that a CPU works on their sums side by side.
    if (!any_lane(is_beyond_period(position->x, w->set.period[0]) | is_beyond_period(position->y, w->set.period[1]) |
                  is_beyond_period(position->z, w->set.period[2])))
        return;
    wrap(&position->x, &remainder->x, w->set.period[0], w->set.period_remainder[0]);
    wrap(&position->y, &remainder->y, w->set.period[1], w->set.period_remainder[1]);
    wrap(&position->z, &remainder->z, w->set.period[2], w->set.period_remainder[2]);
}

// The same in any domain. One that deforms adds to the velocity that is `gained`.
FORMULA void move_within(const world *w, real3 *position, real3 *remainder, real3 travel, real3 *gained) {
    if (w->set.deforms) {
        accumulate3(position, remainder, travel);
        *gained = add3(*gained, wrap_into_cell(w, position, remainder, w->set.dt));
    } else {
        move_by(w, position, remainder, travel);
    }
}

FORMULA void add_virial(const world *w, uint first, real3 velocity, real inverse_mass, real of_contacts) {
    if (!w->set.sums_virial)
        return;
    global uint *home = w->state + HOME(first);
    real rate = ratio(dot3(velocity, velocity), inverse_mass);
    if (w->set.has_pulls)
        rate += REALS_IN(pulls_of(w, first), PULL_VIRIAL);
    real virial = REALS_IN(home, VIRIAL), remainder = REALS_IN(home, VIRIAL_REMAINDER);
    accumulate(&virial, &remainder, of_contacts + rate * w->set.dt);
    write1(home, VIRIAL, virial);
    write1(home, VIRIAL_REMAINDER, remainder);
}

FORMULA void report_lost(const world *w, mask lost, global const uint *home, uint id_column) {
    if (!any_lane(lost))
        return;
    atomic_max(&w->control->diverged_id, greatest_lane(lost ? WORDS_IN(home, id_column) : (word)(0)));
    if (w->set.is_soft)
        stop_after_step(w);
    else
        atomic_max(&w->control->halt, (uint)DIVERGED);
}

FORMULA void report_divergence(const world *w, mask lost, global const uint *home) {
    report_lost(w, lost, home, ID);
}

FORMULA mask is_beyond_open_faces(const world *w, real3 position) {
    const box3 inside = {SPREAD(w->set.open_low), SPREAD(w->set.open_high)};
    return is_outside(position, inside);
}

// A sphere that leaves is frozen where it is, until a sort moves it past the live ones.
FORMULA void remove_leavers(const world *w, real3 position, word *traits, real3 *velocity, real3 *remainder) {
    const mask leaves = is_beyond_open_faces(w, position) & !has_trait(*traits, IDLE);
    if (!any_lane(leaves))
        return;
    atomic_add(&w->control->removed, sum_of_lanes(one_if(leaves)));
    *velocity = choose3(leaves, zero3(), *velocity);
    *remainder = choose3(leaves, zero3(), *remainder);
    *traits = leaves ? *traits | (uint)(REMOVED | FIXED) : *traits;
}

typedef struct {
    real3 position, remainder, velocity;
    real radius, inverse_mass;
    word traits;
} moving_sphere;

// What a step does to a sphere.
typedef struct {
    real3 travel, gained, velocity_remainder;
    real virial;
    mask is_unstable;
} step_change;

// How the spheres of a block have truly moved, where some are carried by clumps whose centres are at `centre`.
typedef struct {
    mask is_carried;
    twofold3 start;
    real3 travel, centre;
} carriage;

FORMULA carriage uncarried(moving_sphere own, real3 travel) {
    const carriage made = {0, {own.position, own.remainder}, travel, zero3()};
    return made;
}

// Ends a sphere's step: moves it, changes its velocity, and checks whether it has diverged or left the domain. The
// caller stores the result, with `write_state` or as a record; the columns that those omit are written here.
FORMULA moving_sphere after_step(const world *w, uint first, moving_sphere own, step_change by, carriage way) {
    global uint *home = w->state + HOME(first);
    move_within(w, &own.position, &own.remainder, by.travel, &by.gained);
    if (w->set.counting_planes)
        count_crossings(w, home, way.start, way.travel, (twofold3){own.position, own.remainder});
    accumulate3(&own.velocity, &by.velocity_remainder, by.gained);
    add_virial(w, first, own.velocity, own.inverse_mass, by.virial);
    const sphere_step step = {own.velocity, own.radius, own.inverse_mass, (real)(w->set.dt)};
    advance_optional_columns(w, first, step);
    const mask lost = by.is_unstable | !is_in_range(own.position, scale3(own.velocity, w->set.dt), own.radius);
    report_divergence(w, lost & !has_trait(own.traits, IDLE), home);
    remove_leavers(w, choose3(way.is_carried, way.centre, own.position), &own.traits, &own.velocity,
                   &by.velocity_remainder);
    if (any_lane(!way.is_carried)) // a member's is always zero
        write3(home, VELOCITY + 3, choose3(way.is_carried, zero3(), by.velocity_remainder));
    return own;
}

FORMULA word gather_column(const world *w, word slots, uint column) {
    return gather_words(w->state + column * SLICE, HOME(slots));
}

FORMULA real3 gather_vectors(const world *w, word slots, uint column) {
    return make3(as_real(gather_column(w, slots, column)), as_real(gather_column(w, slots, column + 1)),
                 as_real(gather_column(w, slots, column + 2)));
}

FORMULA void write_state(global uint *home, moving_sphere own, real3 spin) {
    write3(home, POSITION, own.position);
    write3(home, POSITION + 3, own.remainder);
    write3(home, VELOCITY, own.velocity);
    write3(home, SPIN, spin);
    WORDS_IN(home, TRAITS) = own.traits;
}

#endif
