// A bond: an elastic cylinder between two centres, which stretches, shears, bends and twists.
//
// Its strain is a function of where the two spheres are and how they are turned, and its loads are the exact
// derivatives of its energy. So it keeps energy and both momenta, and nothing drifts however far the pair turns.
#ifndef PRILL_PHYSICS_BOND_H
#define PRILL_PHYSICS_BOND_H

#include "physics/bond_shape.h"
#include "physics/soft.h"

// What bonds are made of.
typedef struct {
    real young, shear_modulus, damping_ratio;
    real inverse_tensile_strength, inverse_shear_strength; // zero if it cannot break so
} cement;

typedef struct {
    quaternion orientation;
    real3 spin;
    real radius, inverse_mass; // zero inverse mass if fixed
} bond_end;

// `apart` and `velocity` are the second sphere's, relative to the first.
typedef struct {
    bond_end first, second;
    real3 apart, velocity;
} bonded_pair;

typedef struct {
    real length, distance; // of the bond as it was made, and of the centres now
    real3 way, axis;       // unit vectors: along the centres, and along the span as the mean orientation has turned it
    real stretch, twist;   // a length, and an angle
    real3 slide, bend;     // likewise, across the axis

    // The turn from the mean orientation to the second's, as a quaternion: its vector, and one over its scalar.
    real3 half_turn;
    real secant;
} bond_strain;

FORMULA bond_strain strain_of_bond(bond_shape made, bonded_pair pair) {
    const quaternion first = pair.first.orientation, second = composed_rotation(pair.second.orientation, made.offset);
    const real3 axial = scale3(add3(first.axial, second.axial), REAL(0.5));
    const real3 change = scale3(subtract3(second.axial, first.axial), REAL(0.5));
    const real whole = REAL(1.0) + REAL(0.5) * (first.dip + second.dip);
    bond_strain found;
    found.secant = inverse_root(dot3(axial, axial) + whole * whole);
    const quaternion mean = {scale3(axial, found.secant), whole * found.secant - REAL(1.0)};
    const real3 turn = add_scaled3(cross3(axial, change), change, whole);
    found.half_turn = scale3(add_scaled3(turn, axial, REAL(0.5) * (first.dip - second.dip)), found.secant);

    const real length_squared = dot3(made.span, made.span), distance_squared = dot3(pair.apart, pair.apart);
    const real inverse_length = inverse_root(length_squared), inverse_distance = inverse_root(distance_squared);
    const real3 span = rotated_by(mean, made.span);
    found.length = length_squared * inverse_length;
    found.distance = distance_squared * inverse_distance;
    found.way = scale3(pair.apart, inverse_distance);
    found.axis = scale3(span, inverse_length);
    found.stretch = (distance_squared - length_squared) * reciprocal(found.distance + found.length);
    found.slide = tangential3(subtract3(pair.apart, span), found.axis);

    // Four times the sine of a quarter of the angle is the angle itself, less a 96th of its cube.
    const real3 angle = scale3(found.half_turn, REAL(4.0));
    found.twist = dot3(angle, found.axis);
    found.bend = add_scaled3(angle, found.axis, -found.twist);
    return found;
}

// A number for each of the four ways in which a bond gives.
typedef struct {
    real stretch, slide, bend, twist;
} bond_modes;

// EA/l, GA/l, EI/l and GJ/l.
FORMULA bond_modes stiffness_of_bond(cement of, real radius, real length) {
    const real squared = radius * radius, area_over_length = PI * squared * reciprocal(length);
    const real stretch = of.young * area_over_length, slide = of.shear_modulus * area_over_length;
    const bond_modes made = {stretch, slide, REAL(0.25) * squared * stretch, REAL(0.5) * squared * slide};
    return made;
}

// The inverse of the mass or inertia that each mode moves. Sliding turns the spheres too, about the bond's middle.
FORMULA bond_modes ease_of_bond(bond_end first, bond_end second, real length) {
    const real moving = first.inverse_mass + second.inverse_mass;
    const real turning = SPIN_EASE * (first.inverse_mass * reciprocal(first.radius * first.radius) +
                                      second.inverse_mass * reciprocal(second.radius * second.radius));
    const bond_modes made = {moving, moving + REAL(0.25) * length * length * turning, turning, turning};
    return made;
}

FORMULA real dashpot_for(real damping_ratio, real stiffness, real ease) {
    return REAL(2.0) * damping_ratio * stiffness * inverse_root(greatest(stiffness * ease, REAL_TINY));
}

FORMULA bond_modes dashpots_of_bond(cement of, bond_modes stiffness, bond_modes ease) {
    const bond_modes made = {dashpot_for(of.damping_ratio, stiffness.stretch, ease.stretch),
                             dashpot_for(of.damping_ratio, stiffness.slide, ease.slide),
                             dashpot_for(of.damping_ratio, stiffness.bend, ease.bend),
                             dashpot_for(of.damping_ratio, stiffness.twist, ease.twist)};
    return made;
}

FORMULA real energy_of_bond(bond_modes stiffness, bond_strain now) {
    return REAL(0.5) * (stiffness.stretch * now.stretch * now.stretch + stiffness.slide * dot3(now.slide, now.slide) +
                        stiffness.bend * dot3(now.bend, now.bend) + stiffness.twist * now.twist * now.twist);
}

// The greatest in its section, of the elastic loads alone.
typedef struct {
    real tensile, shear;
} bond_stress;

FORMULA bond_stress stress_in_bond(cement of, real radius, bond_strain now) {
    const real per_length = reciprocal(now.length);
    const bond_stress made = {of.young * per_length * (now.stretch + radius * length3(now.bend)),
                              of.shear_modulus * per_length * (length3(now.slide) + radius * magnitude(now.twist))};
    return made;
}

typedef struct {
    mask breaks, is_by_shear;
} bond_failure;

FORMULA bond_failure failure_of_bond(cement of, bond_stress stress) {
    const real pulled = stress.tensile * of.inverse_tensile_strength,
               sheared = stress.shear * of.inverse_shear_strength;
    const bond_failure made = {greatest(pulled, sheared) >= REAL(1.0), sheared > pulled};
    return made;
}

// On the first sphere, at the bond's middle. The second takes the opposite of both.
typedef struct {
    real3 force, moment;
} bond_load;

// The velocities are those of the time `lag` before the positions. The spins are compared with the line of centres as
// it was then, so that a pair that turns as one body is not damped.
FORMULA bond_load damping_of_bond(cement of, bond_modes stiffness, bond_strain now, bonded_pair pair, real lag) {
    const bond_modes dashpots = dashpots_of_bond(of, stiffness, ease_of_bond(pair.first, pair.second, now.length));
    const real3 swept = cross3(add3(pair.first.spin, pair.second.spin), add_scaled3(pair.apart, pair.velocity, -lag));
    const real3 slip = add_scaled3(pair.velocity, swept, REAL(-0.5));
    const real3 spin = subtract3(pair.second.spin, pair.first.spin);
    const bond_load made = {
        add_scaled3(scale3(slip, dashpots.slide), now.way, (dashpots.stretch - dashpots.slide) * dot3(slip, now.way)),
        add_scaled3(scale3(spin, dashpots.bend), now.axis, (dashpots.twist - dashpots.bend) * dot3(spin, now.axis))};
    return made;
}

// The terms with `half_turn` come of differentiating the angle and the mean orientation. They vanish in a small strain.
FORMULA bond_load load_of_bond(cement of, bond_modes stiffness, bond_strain now, bonded_pair pair, real lag) {
    const real3 force = add_scaled3(scale3(now.slide, stiffness.slide), now.way, stiffness.stretch * now.stretch);
    const real3 moment = add_scaled3(scale3(now.bend, stiffness.bend), now.axis, stiffness.twist * now.twist);
    const real3 shortened = add_scaled3(moment, now.half_turn, -dot3(moment, now.half_turn));
    const real3 shifted = cross3(now.half_turn, cross3(pair.apart, force));
    bond_load made = {force, scale3(add_scaled3(shortened, shifted, REAL(-0.5)), now.secant)};
    if (any_lane(of.damping_ratio > REAL(0.0))) {
        const bond_load damping = damping_of_bond(of, stiffness, now, pair, lag);
        made.force = add3(made.force, damping.force);
        made.moment = add3(made.moment, damping.moment);
    }
    return made;
}

// What a bond adds to one sphere's sums.
typedef struct {
    real3 force, torque;
    real virial, normal_force; // half of the pair's; negative where it pulls
} bond_terms;

// `sign` is 1 for the first sphere, and -1 for the second.
FORMULA bond_terms terms_of_bond(bond_load carried, bond_strain now, real3 apart, real sign) {
    const real normal_force = -dot3(carried.force, now.way);
    const bond_terms made = {scale3(carried.force, sign),
                             add_scaled3(scale3(cross3(apart, carried.force), REAL(0.5)), carried.moment, sign),
                             REAL(0.5) * now.distance * normal_force, normal_force};
    return made;
}

FORMULA soft_sum with_bond_terms(soft_sum sum, bond_terms terms) {
    const soft_sum both = {add3(sum.force, terms.force), sum.turn, add3(sum.rolling_torque, terms.torque),
                           sum.virial + terms.virial};
    return both;
}

// The contact law is not told of a pair's overlap up to its *allowance*. That is infinite while a bond stands in for
// the contact. Once the bond has broken it is the least overlap that the pair has had since, so the contact starts with
// no force and no energy, and is an ordinary one after the two have parted. The margin keeps rounding from starting it.
FORMULA real allowance_after(real allowance, real touch_distance, real distance) {
    return least(allowance, greatest(REAL(1.000001) * touch_distance - distance, REAL(0.0)));
}

// An orientation, so much later at a steady spin.
FORMULA quaternion spun_for(quaternion before, real3 spin, real time) {
    return quaternion_sum(before, change_of_rotation(before, scale3(spin, time)));
}

#endif
