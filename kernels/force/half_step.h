// Spheres as they are in the middle of the step, where soft contacts and rules are evaluated, and their lists.
// The lists are in order of id.
#ifndef PRILL_FORCE_HALF_STEP_H
#define PRILL_FORCE_HALF_STEP_H

#include "core/state.h"
#include "physics/soft.h"

typedef struct {
    real3 position, remainder, velocity, rim;
    real radius, inverse_mass; // also of a fixed sphere
    word traits, id;
} half_step_state;

// Records hold spheres as they are at the start of the step. Between sorts they are the force solver's working state:
// it writes the next step's while it reads this one's, in a buffer that is idle then.
FORMULA global float16 *neighbour_records(const world *w, uint parity) {
    return w->set.is_soft ? w->force_records + parity * w->set.plane : w->rule_records;
}

typedef struct {
    moving_sphere sphere;
    real3 spin;
    word id;
} recorded;

FORMULA recorded recorded_from(real8 place, real8 motion) {
    const recorded made = {
        {place.first.xyz, place.second.xyz, motion.first.xyz, place.first.w, motion.first.w, as_word(place.second.w)},
        motion.second.xyz,
        as_word(motion.second.w)};
    return made;
}

FORMULA void write_records(const world *w, uint first, uint parity, recorded own) {
    const moving_sphere it = own.sphere;
    store_lines(neighbour_records(w, parity), first, to_pairs(it.position, it.radius, it.remainder, as_real(it.traits)),
                to_pairs(it.velocity, it.inverse_mass, own.spin, as_real(own.id)));
}

// The drift goes into the remainder, where it costs the position no digits.
FORMULA half_step_state drifted(recorded start, float time) {
    const moving_sphere it = start.sphere;
    const half_step_state made = {it.position, add_scaled3(it.remainder, it.velocity, time),
                                  it.velocity, scale3(start.spin, it.radius),
                                  it.radius,   it.inverse_mass,
                                  it.traits,   start.id};
    return made;
}

typedef struct {
    global const float16 *records;
    global uint *entries;
    word count;
    uint longest;
    float time; // into the step
} soft_rows;

FORMULA soft_rows soft_rows_of(const world *w, uint first) {
    const word count = WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first);
    const soft_rows rows = {neighbour_records(w, parity_of(w)), list_of(w, first), count, greatest_lane(count),
                            0.5f * w->set.dt};
    return rows;
}

FORMULA recorded own_records(soft_rows rows, uint first) {
    return recorded_from(load_half_lines(rows.records, first, 0), load_half_lines(rows.records, first, 1));
}

FORMULA half_step_state own_half_step(soft_rows rows, uint first) {
    return drifted(own_records(rows, first), rows.time);
}

FORMULA half_step_state listed_half_step(soft_rows rows, uint slot) {
    global const uint *entries = rows.entries + slot * SLICE;
    return drifted(
        recorded_from(listed_half_lines(rows.records, entries, 0), listed_half_lines(rows.records, entries, 1)),
        rows.time);
}

FORMULA real3 half_step_separation(const world *w, half_step_state own, half_step_state other) {
    return separation_between(w, own.position, other.position, subtract3(own.remainder, other.remainder));
}

FORMULA mask is_partner(soft_rows rows, uint slot, half_step_state other) {
    return (slot < rows.count) & !has_trait(other.traits, REMOVED);
}

#endif
