// What happens between a sphere and a partner within one step of the impulse solver: nothing, an impact, or a lasting
// contact. Relative motion is the sphere's minus the partner's.
#ifndef PRILL_PHYSICS_ENCOUNTER_H
#define PRILL_PHYSICS_ENCOUNTER_H

#include "physics/motion.h"

#define IMPACT_ROUNDS 8
#define FIRST_LATE_ROUND 6         // a sphere that is struck this late may not be done with any of its partners
#define HURRIED_PARTS 256          // of a step; in so many, even elastic impacts that are left over become a blow
#define FIRST_WALL_KEY 0x80000000u // a partner's key is its id, or this plus a wall's index
#define NEVER REAL(1e30)
#define NEARLY_ELASTIC REAL(0.98) // a restitution from which pairs are treated as elastic ones are

// Approaches slower than this make lasting contacts: with no threshold a bouncing ball sinks. `pull` is the
// acceleration that may press the two together.
FORMULA real impact_threshold(real pull, real dt) {
    return REAL(2.0) * pull * dt;
}

// Whether a pair is certain to approach more slowly than the impact threshold. It holds for a sphere that others press,
// which is taken not to accelerate: the partner's acceleration then adds at most half the threshold to their approach.
// `travel` is the relative velocity times dt.
FORMULA mask is_too_slow_to_hit(real3 travel, real pull_squared, real dt) {
    const real limit = REAL(0.49) * impact_threshold(REAL(1.0), dt) * dt; // per unit of pull
    return dot3(travel, travel) < limit * limit * pull_squared;
}

// Surfaces nearer than this may be pressed together before the step ends.
FORMULA real contact_margin(real smaller_radius, real pull, real dt) {
    return REAL(0.004) * smaller_radius + REAL(2.0) * impact_threshold(pull, dt) * dt;
}

// Two spheres have no encounter unless straight paths bring their centres within the sum of their reaches. That allows
// for the margin, for the bend of each path, and for rounding.
FORMULA real reach_of(real radius, real pull, real dt) {
    return radius + contact_margin(radius, pull, dt) + REAL(0.5) * pull * dt * dt;
}

// The quick test that spares most pairs the exact one, for one image of the partner. `travel` is the relative velocity
// times dt. From the middle of the step, the squared distance falls by at most the slope less `curve`. That is exact if
// the two are nearest at either end of the step, and needs no division.
FORMULA mask may_meet_image(real3 separation, real3 travel, real reach) {
    const real3 middle = add_scaled3(separation, travel, REAL(0.5));
    const real slope = magnitude(dot3(middle, travel));
    const real curve = least(REAL(0.25) * dot3(travel, travel), REAL(0.5) * slope);
    return REAL(0.999998) * dot3(middle, middle) - (slope - curve) <= reach * reach; // the factor covers cancellation
}

FORMULA mask may_meet(real3 separation, real3 travel, real reach, periods box) {
    return may_meet_image(separation, travel, reach) |
           may_reach_other_image(dot3(separation, separation), dot3(travel, travel), reach * reach, box);
}

FORMULA word scrambled(word key) {
    key = (key ^ (key >> 16)) * 0x9e3779b1u;
    key = (key ^ (key >> 15)) * 0x2c1b3c6du;
    return key ^ (key >> 16);
}

// Orders simultaneous impacts with no bias. Scrambling is one-to-one, so no two partners of a sphere tie.
FORMULA word pair_hash(word key, word other_key) {
    return scrambled(key) ^ scrambled(other_key);
}

FORMULA mask comes_first(real time, word hash, real other_time, word other_hash) {
    return (time < other_time) | ((time == other_time) & (hash < other_hash));
}

typedef struct {
    motion relative;
    real from;           // the later of the two spheres' last impacts in this step
    real touch_distance; // of the centres; against a plane, of the centre from it
    real smaller_radius;
    real pull;                              // the greater of the spheres' accelerations, plus `attraction`
    real3 acceleration, other_acceleration; // whether or not a load holds them up
    mask inelastic;                         // or the step is hurried
    mask loaded;     // either sphere carried a load in the last step, or is still being struck when the rounds run out
    mask piled;      // either was pressed by a sphere
    mask held;       // both are spheres, and each is fixed or carried a load
    real attraction; // the acceleration with which a bridge would draw the two together
} pairing;

FORMULA mask coincides(real3 separation, real touch_distance) {
    return dot3(separation, separation) < REAL(1e-18) * touch_distance * touch_distance;
}

// Nearly all of a pile's pairs are at rest. Such a pair need not be followed through the step, which takes three times
// the work: it is a lasting contact if it is near at the start, and its normal is taken there.
FORMULA mask is_at_rest(pairing pair, real dt) {
    return pair.held & (pair.from == REAL(0.0)) & !coincides(pair.relative.position, pair.touch_distance) &
           is_too_slow_to_hit(scale3(pair.relative.velocity, dt), pair.pull * pair.pull, dt);
}

FORMULA mask is_near_at_rest(pairing pair, real dt) {
    return length3(pair.relative.position) < pair.touch_distance + contact_margin(pair.smaller_radius, pair.pull, dt);
}

// The acceleration that sets a pair's impact threshold. Only its component along the normal presses the pair together,
// so balls on a table rebound even when they meet slowly. But a pile passes weight on in every direction, so there the
// whole acceleration counts.
FORMULA real pull_along(pairing pair, real3 way, real length, mask touches) {
    if (!any_lane(touches & !pair.piled & (pair.pull > REAL(0.0))))
        return pair.pull;
    const real along = greatest(magnitude(dot3(pair.acceleration, way)), magnitude(dot3(pair.other_acceleration, way)));
    return pair.piled ? pair.pull : clamped(ratio(along, length) + pair.attraction, REAL(0.02) * pair.pull, pair.pull);
}

// At the time `from`, in smaller diameters. Against a wall the normal is given.
FORMULA real overlap_share(pairing pair, bool on_wall, real3 normal) {
    const real3 separation = position_at(pair.relative, pair.from);
    return ratio(pair.touch_distance - (on_wall ? dot3(separation, normal) : length3(separation)),
                 REAL(2.0) * pair.smaller_radius);
}

FORMULA real overlap_at_start(pairing pair) {
    return pair.touch_distance - length3(pair.relative.position);
}

typedef struct {
    mask touches, is_near;
    mask ends_inside;  // overlapping at the end of the step
    mask parts_slowly; // separating all through the step, yet still overlapping at its end
    real time;         // of the first touch or, if there is none, of the least gap
    real approach;     // normal speed then, positive when closing
    real pull;         // along the normal then, if they touch
} passage;

typedef struct {
    real impact_time;  // or NEVER
    real contact_time; // when a lasting contact first touches, or comes closest
    mask lasting;
    mask lasting_if_last; // also counts an inelastic impact that no round is left to resolve
    mask ends_inside;
} encounter;

#define PARTED_OVERLAP REAL(0.0002) // in radii: less than this is left alone

// Follows the chord of the relative parabola between two times; it strays from it by at most pull * dt^2 / 4.
FORMULA passage pass_sphere(pairing pair, real from, real until, real dt) {
    const real span = until - from;
    const real3 start = position_at(pair.relative, from);
    const real3 chord = velocity_at(pair.relative, from + REAL(0.5) * span);
    const real touch_squared = pair.touch_distance * pair.touch_distance;
    const real closing = -dot3(start, chord);
    const real speed_squared = dot3(chord, chord);
    const real abeam = ratio(closing, speed_squared);
    const real closest = clamped(abeam, REAL(0.0), span);
    const real3 nearest = add_scaled3(start, chord, closest);
    const real least_squared = dot3(nearest, nearest);

    // The discriminant comes from the miss distance: b^2 - ac has no digits left when the start is far away.
    const real3 miss = add_scaled3(start, chord, abeam);
    const real root = sqrt(greatest(speed_squared * (touch_squared - dot3(miss, miss)), REAL(0.0)));
    const real wait = ratio(greatest(dot3(start, start) - touch_squared, REAL(0.0)), closing + root);

    passage pass;
    const real near = pair.touch_distance + contact_margin(pair.smaller_radius, pair.pull, dt);
    pass.touches = least_squared <= touch_squared;
    pass.is_near = least_squared < near * near;
    const real delay = pass.touches ? least(wait, closest) : closest;
    const real3 separation = add_scaled3(start, chord, delay);
    pass.time = from + delay;
    const real distance = length3(separation);
    pass.approach = ratio(-dot3(separation, velocity_at(pair.relative, pass.time)), distance);
    pass.pull = pull_along(pair, separation, distance, pass.touches);

    const real3 end = add_scaled3(start, chord, span);
    const real parted = pair.touch_distance - PARTED_OVERLAP * pair.smaller_radius;
    const real opening = dot3(pair.relative.position, pair.relative.velocity);
    pass.ends_inside = dot3(end, end) < parted * parted;
    pass.parts_slowly = pass.ends_inside & (opening >= REAL(0.0));
    return pass;
}

// Follows the parabola itself. The relative position is measured from any point of the plane.
FORMULA passage pass_plane(pairing pair, real3 normal, real dt) {
    const real span = dt - pair.from;
    const real gap = dot3(position_at(pair.relative, pair.from), normal) - pair.touch_distance;
    const real rise = dot3(velocity_at(pair.relative, pair.from), normal);
    const real lift = dot3(pair.relative.acceleration, normal);
    const real end_gap = gap + (rise + REAL(0.5) * lift * span) * span;
    const real lowest =
        lift > REAL(0.0) ? clamped(ratio(-rise, lift), REAL(0.0), span) : (end_gap < gap ? span : REAL(0.0));
    const real least_gap = gap + (rise + REAL(0.5) * lift * lowest) * lowest;
    const real root = sqrt(greatest(rise * rise - REAL(2.0) * lift * gap, REAL(0.0)));
    const real wait = ratio(REAL(2.0) * greatest(gap, REAL(0.0)), root - rise);

    passage pass;
    pass.touches = least_gap <= REAL(0.0);
    pass.is_near = least_gap < contact_margin(pair.smaller_radius, pair.pull, dt);
    const real delay = pass.touches ? least(wait, lowest) : lowest;
    pass.time = pair.from + delay;
    pass.approach = -(rise + lift * delay);
    pass.pull = pull_along(pair, normal, REAL(1.0), pass.touches);
    pass.ends_inside = end_gap < -PARTED_OVERLAP * pair.smaller_radius;
    pass.parts_slowly = pass.ends_inside & (rise >= REAL(0.0));
    return pass;
}

// An elastic pair above the threshold is never a lasting contact while it closes: that would drain a gas.
FORMULA encounter judge(pairing pair, passage pass, real dt) {
    const real threshold = impact_threshold(pair.pull, dt);
    const mask hits = pass.touches & (pass.approach > impact_threshold(pass.pull, dt));
    const mask slow = (magnitude(pass.approach) <= threshold) & (pass.touches | (pair.pull > REAL(0.0)));
    encounter met;
    met.impact_time = hits ? pass.time : NEVER;
    met.contact_time = pass.time;
    met.lasting = pass.is_near & (slow | pass.parts_slowly | (pair.inelastic & pair.loaded));
    met.lasting_if_last = met.lasting | (hits & pair.inelastic);
    met.ends_inside = pass.ends_inside;
    return met;
}

FORMULA encounter meet_plane(pairing pair, real3 normal, real dt) {
    return judge(pair, pass_plane(pair, normal, dt), dt);
}

// A pair that might meet another image is followed in slices of time so short that only one image is within reach, up
// to 256 of them. Any other takes one slice.
typedef struct {
    encounter met; // so far
    mask open;
    real from;
} slicing;

FORMULA slicing before_slices(void) {
    const slicing none = {{NEVER, REAL(0.0), (mask)(0), (mask)(0), (mask)(0)}, REAL(0.0) < NEVER, REAL(0.0)};
    return none;
}

// The relative position is that of the nearest image.
FORMULA slicing after_slice(slicing so_far, pairing pair, periods box, real dt) {
    const motion nearest = pair.relative;
    const real travel_squared = dot3(nearest.velocity, nearest.velocity) * dt * dt;
    const mask sliced = may_reach_other_image(dot3(nearest.position, nearest.position), travel_squared,
                                              pair.touch_distance * pair.touch_distance, box);
    const real from = greatest(so_far.from, pair.from);
    real until = dt;
    if (any_lane(sliced)) {
        const real room = sqrt(box.shortest_squared) - REAL(2.0) * pair.touch_distance;
        const real slice = dt * greatest(ratio(room, sqrt(travel_squared)), REAL(0.00390625));
        until = sliced ? least(from + slice, dt) : dt;
        const motion image = image_at(nearest, REAL(0.5) * (from + until), box);
        pair.relative.position = choose3(sliced, image.position, nearest.position);
    }
    const encounter here = judge(pair, pass_sphere(pair, from, until, dt), dt), met = so_far.met;
    const mask open = so_far.open;
    const slicing after = {{open ? here.impact_time : met.impact_time,
                            (open & !met.lasting_if_last) ? here.contact_time : met.contact_time,
                            met.lasting | (open & here.lasting), met.lasting_if_last | (open & here.lasting_if_last),
                            met.ends_inside | (open & here.ends_inside)},
                           open & (until < dt) & (here.impact_time == NEVER),
                           until};
    return after;
}

FORMULA encounter meet_sphere(pairing pair, periods box, real dt) {
    slicing slices = before_slices();
    do
        slices = after_slice(slices, pair, box, dt);
    while (any_lane(slices.open));
    return slices.met;
}

// How long a sphere with no lasting contact moves. One that is left with an impact, and is fast enough to pass through
// its partner, stops there until the next step.
FORMULA real flight_time(real3 velocity, real radius, real pending_time, real dt) {
    const real rest = dt - least(pending_time, dt);
    return REAL(4.0) * dot3(velocity, velocity) * rest * rest > radius * radius ? pending_time : dt;
}

#endif
