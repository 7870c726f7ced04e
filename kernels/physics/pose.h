// A wall's place and motion, and the keys by which contacts with it are known.
#ifndef PRILL_PHYSICS_POSE_H
#define PRILL_PHYSICS_POSE_H

#include "physics/facet.h"

// A plane that is always there and never moves has the key FIRST_WALL_KEY plus its index. A facet's key holds its
// wall's index and, roughly, its normal, by which it finds its history as the sphere goes from triangle to triangle.
#define CODE_BITS 20
#define CODE_MASK ((1u << CODE_BITS) - 1u)
#define FIRST_FACET_KEY (FIRST_WALL_KEY + (1u << CODE_BITS))
#define CODE_SCALE REAL(27.0)

FORMULA word first_key_of_wall(word index) {
    return FIRST_FACET_KEY + (index << CODE_BITS);
}

FORMULA word wall_of_key(word key) {
    return key < FIRST_FACET_KEY ? key - FIRST_WALL_KEY : (key - FIRST_FACET_KEY) >> CODE_BITS;
}

FORMULA word normal_code(real3 normal) {
    const real3 coded = add_scaled3(make3(REAL(32.5), REAL(32.5), REAL(32.5)), normal, CODE_SCALE);
    return to_word(coded.x) << 12 | to_word(coded.y) << 6 | to_word(coded.z);
}

FORMULA real3 coded_normal(word key) {
    return make3(real_from_word(key >> 12 & 63u), real_from_word(key >> 6 & 63u), real_from_word(key & 63u));
}

// The unit normal that a facet's key holds, to about a degree.
FORMULA real3 normal_in_key(word key) {
    const real3 way = subtract3(coded_normal(key), coded_normal(normal_code(zero3())));
    return divide3(way, length3(way));
}

// A facet takes its history from the key that is the least far from its own, if that is nearer than FAR_KEY: the same
// wall, and a normal within about 25 degrees.
#define FAR_KEY REAL(137.0)

// Under the impulse solver, only the facet with the nearest normal inherits a warm start. Otherwise a sphere that comes
// to a crease would start the step supported by twice its weight. The facets that lose have this bit in their keys,
// which no normal sets.
#define FRESH_FACET (1u << 18)

FORMULA real distance_of_keys(word key, word past_key) {
    const real3 apart = subtract3(coded_normal(key), coded_normal(past_key));
    return ((key >> CODE_BITS == past_key >> CODE_BITS) & ((key & FRESH_FACET) == 0u)) ? dot3(apart, apart) : FAR_KEY;
}

FORMULA mask is_nearer_heir(word key, word rival_key, word past_key) {
    const real distance = distance_of_keys(key, past_key), rival_distance = distance_of_keys(rival_key, past_key);
    return (distance < rival_distance) | ((distance == rival_distance) & (key < rival_key));
}

// Only rounding brings a sphere straight back to its last partner. But a curved wall may be met again, further on, with
// the same key.
FORMULA mask repeats_impact(word key, word last_key, real time, real last_time) {
    return (key == last_key) & ((key < FIRST_FACET_KEY) | (time <= last_time));
}

// Under the impulse solver, what is left of a path at the time `from`. The margin allows for its bend, and
// for a bridge of this reach.
FORMULA route rest_of_route(motion flight, real from, real radius, real pull, real bridge_reach, real dt) {
    const route rest = {scale3(velocity_at(flight, REAL(0.5) * (from + dt)), dt - from), radius,
                        contact_margin(radius, pull, dt) + REAL(0.125) * pull * dt * dt + bridge_reach};
    return rest;
}

// The wall's frame has its origin at the wall's point.
typedef struct {
    real3 x, y, z;        // the frame's axes
    real3 lever;          // from the pivot to the origin
    real3 velocity, spin; // the velocity is the pivot's, and its mean over the step
    real3 acceleration;
    bool slides;                          // its surface moves over its shape, as a belt's does
    real3 surface_velocity, surface_spin; // the velocity is that at the pivot
} pose;

FORMULA real3 into_wall(pose at, real3 vector) {
    return make3(dot3(vector, at.x), dot3(vector, at.y), dot3(vector, at.z));
}

FORMULA real3 out_of_wall(pose at, real3 vector) {
    return add_scaled3(add_scaled3(scale3(at.x, vector.x), at.y, vector.y), at.z, vector.z);
}

// Through one step, the wall near a sphere is taken to move as its frame does at the sphere's centre. `offset` is from
// the origin.
FORMULA real3 velocity_of_frame(pose at, real3 offset) {
    return add3(at.velocity, cross3(at.spin, add3(offset, at.lever)));
}

#endif
