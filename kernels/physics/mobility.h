// How a wall that yields gives way at one contact.
#ifndef PRILL_PHYSICS_MOBILITY_H
#define PRILL_PHYSICS_MOBILITY_H

#include "physics/contact.h"
#include "physics/impact.h"
#include "physics/tiling.h"
#include "physics/yield_state.h"

FORMULA screw no_screw(void) {
    const screw none = {zero3(), zero3()};
    return none;
}

FORMULA screw scaled_screw(screw a, real factor) {
    const screw made = {scale3(a.linear, factor), scale3(a.angular, factor)};
    return made;
}

// a + b * factor
FORMULA screw plus_screw(screw a, screw b, real factor) {
    const screw made = {add_scaled3(a.linear, b.linear, factor), add_scaled3(a.angular, b.angular, factor)};
    return made;
}

// Of the point that is `arm` from the pivot.
FORMULA real3 screw_at(screw a, real3 arm) {
    return add3(a.linear, cross3(a.angular, arm));
}

// What the wall takes, of an impulse and a twist that act on a sphere which is `arm` from its pivot.
FORMULA screw reaction_to(real3 arm, real3 impulse, real3 twist) {
    const screw given = {impulse, add3(cross3(arm, impulse), twist)};
    return scaled_screw(given, REAL(-1.0));
}

FORMULA real3 times_symmetric(symmetric3 m, real3 v) {
    return make3(m.diagonal.x * v.x + m.mixed.z * v.y + m.mixed.y * v.z,
                 m.mixed.z * v.x + m.diagonal.y * v.y + m.mixed.x * v.z,
                 m.mixed.y * v.x + m.mixed.x * v.y + m.diagonal.z * v.z);
}

FORMULA symmetric3 with_dyad(symmetric3 sum, real3 a, real weight) {
    const symmetric3 made = {add_scaled3(sum.diagonal, product3(a, a), weight),
                             add_scaled3(sum.mixed, make3(a.y * a.z, a.z * a.x, a.x * a.y), weight)};
    return made;
}

// The inverse of the rows and columns for which `free` is 1, with zeros in the others. The tensor is scaled first,
// since its determinant could overflow a float.
FORMULA symmetric3 inverse_among(symmetric3 tensor, real3 free) {
    const real scale = ratio(REAL(1.0), dot3(tensor.diagonal, free));
    const real3 both = make3(free.y * free.z, free.z * free.x, free.x * free.y);
    const real3 d = make3(free.x > REAL(0.0) ? tensor.diagonal.x * scale : REAL(1.0),
                          free.y > REAL(0.0) ? tensor.diagonal.y * scale : REAL(1.0),
                          free.z > REAL(0.0) ? tensor.diagonal.z * scale : REAL(1.0));
    const real3 m = scale3(product3(tensor.mixed, both), scale);
    const real3 diagonal = make3(d.y * d.z - m.x * m.x, d.z * d.x - m.y * m.y, d.x * d.y - m.z * m.z);
    const real3 mixed = make3(m.y * m.z - d.x * m.x, m.z * m.x - d.y * m.y, m.x * m.y - d.z * m.z);
    const real factor = scale / (d.x * diagonal.x + m.z * mixed.z + m.y * mixed.y);
    const symmetric3 made = {scale3(product3(diagonal, free), factor), scale3(product3(mixed, both), factor)};
    return made;
}

FORMULA screw response_to(mobility ease, screw applied) {
    const screw made = {times_symmetric(ease.linear, applied.linear), times_symmetric(ease.angular, applied.angular)};
    return made;
}

// The inverse of the mass that the wall has along a unit vector, at the point that is `arm` from its pivot.
FORMULA real inverse_mass_along(mobility ease, real3 arm, real3 way) {
    const real3 moment = cross3(arm, way);
    return dot3(way, times_symmetric(ease.linear, way)) + dot3(moment, times_symmetric(ease.angular, moment));
}

// The wall's term in a lasting contact's split inverse mass. Friction weighs as it does in body_at_start. `arm` leads
// to the sphere's centre.
FORMULA real split_inverse_mass_at(mobility ease, real shares, real3 arm, real3 normal, real radius) {
    const real3 point = add_scaled3(arm, normal, -radius);
    const real pressing = inverse_mass_along(ease, point, normal);
    const real all = inverse_mass_along(ease, point, make3(REAL(1.0), REAL(0.0), REAL(0.0))) +
                     inverse_mass_along(ease, point, make3(REAL(0.0), REAL(1.0), REAL(0.0))) +
                     inverse_mass_along(ease, point, make3(REAL(0.0), REAL(0.0), REAL(1.0)));
    return shares * (pressing + REAL(2.0) * GRIP_RATE / (REAL(1.0) + SPIN_EASE) * greatest(all - pressing, REAL(0.0)));
}

// A wall's own force presses it on a sphere as gravity does a ball on a floor, so it sets their impact threshold too.
// Otherwise a light wall would chatter for ever.
FORMULA pairing pressed_by_wall(pairing pair, screw acceleration, real3 arm) {
    const real3 pressing = screw_at(acceleration, arm);
    pair.other_acceleration = add3(pair.other_acceleration, pressing);
    pair.pull = greatest(pair.pull, length3(pressing));
    return pair;
}

// The wall as a sub-step sees it, given the body that its pose makes.
FORMULA body answering_body(body posed, screw shown, screw travel, real3 arm, real radius) {
    posed.velocity = add3(posed.velocity, screw_at(shown, arm));
    posed.rim = add_scaled3(posed.rim, shown.angular, rim_lever(radius, REAL(0.0)));
    posed.travel = add3(posed.travel, screw_at(travel, arm));
    return posed;
}

// The coefficients with which a wall that cannot yield would give the same impact. The `count` impacts of a round each
// have an equal share of the wall's mass, so that together they make no energy.
FORMULA surface yielding_surface(surface between, striker own, real3 wall_spin, real3 normal, real3 velocity,
                                 mobility ease, real3 arm, real count) {
    const real inverse_mass = own.inverse_mass + count * inverse_mass_along(ease, arm, normal);
    const real normal_impulse =
        (REAL(1.0) + between.restitution) * greatest(-dot3(velocity, normal), REAL(0.0)) / inverse_mass;
    const real3 slip = slip_velocity(velocity, scale3(subtract3(own.spin, wall_spin), own.radius), normal);
    const real speed = length3(slip);
    const real sliding =
        inverse_mass_along(ease, add_scaled3(arm, normal, -own.radius), scale3(slip, ratio(REAL(1.0), speed)));
    const real sticking = speed / ((REAL(1.0) + SPIN_EASE) * own.inverse_mass + count * sliding);
    between.restitution = (REAL(1.0) + between.restitution) * own.inverse_mass / inverse_mass - REAL(1.0);
    between.friction = least(between.friction, ratio(sticking, normal_impulse));
    return between;
}

// Friction that turns the wall also moves it along the normal, and Newton's restitution may then make energy. The
// impact is cut to the share of it that makes none.
FORMULA impact collide_with_yielding(surface between, striker own, striker struck, real3 normal, real3 velocity,
                                     mobility ease, real3 arm, real count) {
    impact hit = collide(own, struck, scale3(normal, own.radius), velocity,
                         yielding_surface(between, own, struck.spin, normal, velocity, ease, arm, count));
    const real3 twist = twist_of(own, hit), spun = subtract3(hit.spin, own.spin);
    const screw taken = reaction_to(arm, hit.impulse, twist), answer = response_to(ease, taken);
    const real lost = -dot3(hit.impulse, velocity) - dot3(twist, subtract3(own.spin, struck.spin));
    const real gained = dot3(hit.impulse, scale3(hit.impulse, own.inverse_mass)) + dot3(twist, spun) +
                        count * (dot3(taken.linear, answer.linear) + dot3(taken.angular, answer.angular));
    const real share = clamped(ratio(REAL(2.0) * lost, gained), REAL(0.0), REAL(1.0));
    hit.impulse = scale3(hit.impulse, share);
    hit.spin = add_scaled3(own.spin, spun, share);
    return hit;
}

#endif
