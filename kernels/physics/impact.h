// An instantaneous impact, with restitution, Coulomb friction and rolling friction.
#ifndef PRILL_PHYSICS_IMPACT_H
#define PRILL_PHYSICS_IMPACT_H

#include "physics/motion.h"
#include "physics/sphere.h"

typedef struct {
    real restitution, friction, rolling_friction;
} surface;

typedef struct {
    real3 spin;
    real radius, inverse_mass;
} striker;

typedef struct {
    real3 impulse; // on the sphere; the partner takes the opposite
    real3 spin, other_spin;
    real virial; // separation times impulse
} impact;

// A partner this much heavier hardly changes its path, so the impacts that wait for it stay good. It takes them all in
// one round, in order: one at a time, they would arrive faster than the rounds could serve them.
#define HEAVY_RATIO REAL(31.4)

// A time found on the chord of a parabola, moved onto the parabola by one step of Newton's method.
FORMULA real refined_impact_time(motion relative, real touch_distance, real time, real from, real dt) {
    const real3 separation = position_at(relative, time);
    const real distance = length3(separation);
    const real closing = -dot3(separation, velocity_at(relative, time));
    const real refined = clamped(time + ratio((distance - touch_distance) * distance, closing), from, dt);
    const mask curved = dot3(relative.acceleration, relative.acceleration) > REAL(0.0);
    return (curved & (time > from) & (closing > REAL(0.0))) ? refined : time;
}

// `separation` runs from the partner's centre, or from the point of a wall that is touched, to the sphere's centre.
FORMULA impact collide(striker own, striker other, real3 separation, real3 relative_velocity, surface between) {
    const real inverse_mass = own.inverse_mass + other.inverse_mass;
    const real distance_squared = dot3(separation, separation);
    const real distance = sqrt(distance_squared);

    // The normal part avoids the unit normal, whose rounding would make an elastic gas's energy drift.
    const real closing = greatest(-dot3(relative_velocity, separation), REAL(0.0));
    const real strength = ratio((REAL(1.0) + between.restitution) * closing, distance_squared * inverse_mass);
    const real normal_impulse = strength * distance;

    // The lever arms shrink with an overlap so that they meet at one point, which keeps angular momentum.
    const real3 normal = scale3(separation, ratio(REAL(1.0), distance));
    const real shrink = distance / (own.radius + other.radius);
    const real3 rims =
        scale3(add_scaled3(scale3(own.spin, own.radius), other.spin, rim_lever(own.radius, other.radius)), shrink);
    const real sticking = ratio(REAL(-1.0), inverse_mass * (REAL(1.0) + SPIN_EASE * shrink * shrink));
    const real3 grip =
        capped3(scale3(slip_velocity(relative_velocity, rims, normal), sticking), between.friction * normal_impulse);

    const real own_ease = inverse_inertia(own.inverse_mass, own.radius);
    const real other_ease = inverse_inertia(other.inverse_mass, other.radius);
    const real3 turn = scale3(turning(grip, normal), shrink);
    own.spin = add_scaled3(own.spin, turn, own.radius * own_ease);
    other.spin = add_scaled3(other.spin, turn, other.radius * other_ease);

    const real3 brake = capped3(scale3(subtract3(other.spin, own.spin), ratio(REAL(1.0), own_ease + other_ease)),
                                between.rolling_friction * reduced_radius(own.radius, other.radius) * normal_impulse);

    const impact result = {add_scaled3(grip, separation, strength), add_scaled3(own.spin, brake, own_ease),
                           add_scaled3(other.spin, brake, -other_ease), strength * distance_squared};
    return result;
}

// The angular impulse on the sphere, about its centre.
FORMULA real3 twist_of(striker own, impact hit) {
    return scale3(subtract3(hit.spin, own.spin), ratio(REAL(1.0), inverse_inertia(own.inverse_mass, own.radius)));
}

#endif
