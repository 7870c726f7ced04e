// Blows: the inelastic impacts that the rounds leave over, resolved all at once.
//
// A heavy sphere on a light one, or a fast one on a bed, makes more impacts than any number of rounds can serve. Left
// to the sub-steps, whose stiffness follows the light mass, the blow would be stored and given back. So the impulses
// that end every approach are found first, by Jacobi passes with Nesterov's momentum: about sqrt(M/m) of them, not M/m.
//
// As in contact.h, both spheres of a pair must reach the same bits.
#ifndef PRILL_PHYSICS_BLOW_H
#define PRILL_PHYSICS_BLOW_H

#include "physics/contact.h"

#define UNEVEN_RATIO REAL(8.5) // of masses; spheres of twice the radius stay under it

// A lasting contact as it is before any blow.
typedef struct {
    real approach, restitution;
    real other_radius, other_inverse_mass;
} onset;

// What decides whether a sphere that is left with an impact starts a blow.
typedef struct {
    real approach; // the fastest
    real radius;   // the least, of it and of its partners
    mask collapses;
} onsets;

// A light sphere that rattles between a heavy one and a wall is a spring, damped at (1 - e) / (1 + e) times the root of
// the masses' ratio. Under a quarter of critical, the sub-steps' own spring is nearer the truth than a dead stop.
FORMULA onsets with_onset(onsets so_far, onset at, real inverse_mass, bool is_hurried) {
    const real lower = least(inverse_mass, at.other_inverse_mass),
               higher = greatest(inverse_mass, at.other_inverse_mass);
    const real loss = is_hurried ? REAL(1.0) : (REAL(1.0) - at.restitution) / (REAL(1.0) + at.restitution);
    const onsets made = {greatest(so_far.approach, at.approach), smaller_radius(so_far.radius, at.other_radius),
                         so_far.collapses | ((lower > REAL(0.0)) & (higher > UNEVEN_RATIO * lower) &
                                             (REAL(16.0) * loss * loss * higher > lower))};
    return made;
}

// The tolerance, as a speed, of a blow that starts at this sphere, or zero if the sub-steps can take the impact. Among
// spheres of like mass they nearly always can, and more cheaply, so there a blow starts only once the step has failed
// its audit and been divided.
FORMULA real tolerance_of(onsets at, real dt, unsigned parts) {
    const bool is_hurried = parts >= HURRIED_PARTS;
    const real among_equals = is_hurried ? REAL(1e-6) : parts > 1 ? REAL(0.02) : NEVER;
    const real slowest = at.collapses ? REAL(1e-6) : among_equals; // in radii a step
    return at.approach * dt > slowest * at.radius ? (is_hurried ? REAL(1e-4) : REAL(0.01)) * at.approach : REAL(0.0);
}

// In a hurried step, the speed at which an elastic pair is to part, by Moreau's rule. It is a little short, so that
// what the passes leave wrong makes no energy. With friction the rule itself can, so a last try does without it.
FORMULA real rebound_of(onset at) {
    return at.restitution >= NEARLY_ELASTIC ? NEARLY_ELASTIC * at.approach : REAL(0.0);
}

// What a sphere shows its partners in a pass. Its tolerance is zero until the blow reaches it.
typedef struct {
    real3 velocity;
    real split_inverse_mass;
    real3 rim;
    real tolerance;
} stricken;

typedef struct {
    real3 impulse, change; // the change is that of the last pass
} blow_load;

// Nesterov's momentum: the share of an impulse's last change that is added to it before the next pass. It restarts
// after 16, 32, 64... passes, which damps overshoot with no need to know the ratio of masses.
static inline scalar momentum_in(unsigned pass) {
    unsigned epoch = 16;
    for (; pass >= epoch; epoch *= 2)
        pass -= epoch;
    return (scalar)pass / (scalar)(pass + 3);
}

FORMULA real3 ahead_of(blow_load so_far, scalar momentum) {
    return add_scaled3(so_far.impulse, so_far.change, momentum);
}

typedef struct {
    blow_load after;
    real tolerance; // that the contact hands on; zero if it takes no part
    mask is_off;    // the pass changed the normal speed by more than the tolerance
} solved_blow;

// With a partner's image that has this velocity on top of the partner's own. Both spheres must reach the same bits, so
// the partner is taken to be at rest.
FORMULA void meet_moving_image(stricken *own, stricken *other, real3 velocity) {
    own->velocity = subtract3(subtract3(own->velocity, other->velocity), velocity);
    other->velocity = zero3();
}

// A gap may close in the course of the step. A contact that has taken no part joins in only if it closes faster than
// the tolerance, so a blow spreads no further than it matters.
FORMULA solved_blow solve_blow(stricken own, stricken other, contact_shape shape, blow_load before, real friction,
                               real rebound, scalar momentum, real dt) {
    const real split = own.split_inverse_mass + other.split_inverse_mass, mass = ratio(REAL(1.0), split);
    const real tolerance = greatest(own.tolerance, other.tolerance);
    const real3 velocity = subtract3(own.velocity, other.velocity), guess = ahead_of(before, momentum);
    const real closing = rebound - dot3(velocity, shape.normal) -
                         (rebound != REAL(0.0) ? REAL(2.0) : REAL(1.0)) * greatest(shape.gap, REAL(0.0)) / dt;
    const mask has_begun = dot3(before.impulse, before.impulse) + dot3(before.change, before.change) > REAL(0.0);
    const mask acts = (shape.gap < NEVER) & (tolerance > REAL(0.0)) & (has_begun | (closing > tolerance));

    const real pressed = dot3(guess, shape.normal), normal_force = greatest(pressed + mass * closing, REAL(0.0));
    const real3 slip = slip_velocity(velocity, add3(own.rim, other.rim), shape.normal);
    const real3 grip = corrected_grip(guess, pressed, shape.normal, slip, mass);
    const real3 impulse = choose3(acts, gripping(grip, normal_force, shape.normal, friction), zero3());
    const solved_blow solved = {{impulse, subtract3(impulse, before.impulse)},
                                acts ? tolerance : REAL(0.0),
                                acts & (magnitude(normal_force - pressed) * split > tolerance)};
    return solved;
}

// The sums of a sphere's impulses.
typedef struct {
    real3 impulse, turn;
} blow_sum;

FORMULA blow_sum with_impulse(blow_sum sum, real3 impulse, real3 normal) {
    const blow_sum made = {add3(sum.impulse, impulse), add3(sum.turn, turning(impulse, normal))};
    return made;
}

FORMULA stricken stricken_by(mover self, body shown, blow_sum sum, real tolerance) {
    const stricken made = {add_scaled3(self.start_velocity, sum.impulse, shown.inverse_mass), shown.split_inverse_mass,
                           add_scaled3(scale3(self.spin, shown.radius), sum.turn, SPIN_EASE * shown.inverse_mass),
                           tolerance};
    return made;
}

// The sub-steps begin with what the blow has left.
FORMULA void take_blow(mover *self, body *shown, blow_sum sum) {
    const real3 gained = scale3(sum.impulse, shown->inverse_mass);
    const real3 rim = scale3(sum.turn, SPIN_EASE * shown->inverse_mass);
    self->gained = add3(self->gained, gained);
    self->spin = add_scaled3(self->spin, rim, ratio(REAL(1.0), shown->radius));
    shown->velocity = add3(shown->velocity, gained);
    shown->rim = add3(shown->rim, rim);
}

#endif
