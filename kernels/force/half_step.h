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
FORMULA global float4 *neighbour_records(const world *w, uint parity) {
    return w->set.is_soft ? w->force_records + (parity & w->set.has_two_copies) * LINE_RECORDS * w->set.plane
                          : w->rule_records;
}

FORMULA lane_lines lines_of_block(const world *w, uint parity, uint first) {
    global float4 *start = neighbour_records(w, parity) + line_of(first);
#define LINE(k) start + line_of(k)
    const lane_lines lines = {{EACH_LANE(LINE)}};
#undef LINE
    return lines;
}

typedef struct {
    moving_sphere sphere;
    real3 spin;
    word id;
} recorded;

// Each of these three records ends with one component of the velocity.
enum line_record { LINE_POSITION, LINE_REMAINDER, LINE_SPIN, LINE_CONSTANTS };

FORMULA recorded recorded_from(real8 front, real8 back) {
    const real4 constants = back.second;
    const recorded made = {{front.first.xyz, front.second.xyz, make3(front.first.w, front.second.w, back.first.w),
                            constants.xyz.x, constants.xyz.y, as_word(constants.xyz.z)},
                           back.first.xyz,
                           as_word(constants.w)};
    return made;
}

FORMULA recorded recorded_in_state(const world *w, uint first) {
    global const uint *home = w->state + HOME(first);
    const recorded made = {{read3(home, POSITION), read3(home, POSITION + 3), read3(home, VELOCITY),
                            REALS_IN(home, RADIUS), REALS_IN(home, INVERSE_MASS), WORDS_IN(home, TRAITS)},
                           read3(home, SPIN),
                           WORDS_IN(home, ID)};
    return made;
}

FORMULA recorded read_lines(lane_lines lines) {
    const real8 front = load_half_lines(lines, 0);
    return recorded_from(front, load_half_lines(lines, 1));
}

FORMULA void write_motion(const world *w, uint first, uint parity, recorded own) {
    const lane_lines lines = lines_of_block(w, parity, first);
    store_in_lines(lines, LINE_POSITION, own.sphere.position, own.sphere.velocity.x);
    store_in_lines(lines, LINE_REMAINDER, own.sphere.remainder, own.sphere.velocity.y);
    store_in_lines(lines, LINE_SPIN, own.spin, own.sphere.velocity.z);
}

// A step changes these only by removing a sphere.
FORMULA void write_constants(const world *w, uint first, uint parity, recorded own) {
    const lane_lines lines = lines_of_block(w, parity, first);
    const moving_sphere it = own.sphere;
    store_in_lines(lines, LINE_CONSTANTS, make3(it.radius, it.inverse_mass, as_real(it.traits)), as_real(own.id));
}

// A CPU's quick test reads a ball for each sphere: where it is in the middle of the step, and how far it acts from
// there.
FORMULA global float4 *balls_of(const world *w, uint parity) {
    return w->balls + (parity & w->set.has_two_copies) * w->set.plane;
}

FORMULA real4 ball_of(const world *w, moving_sphere own) {
    const real3 middle = add_scaled3(own.position, own.velocity, 0.5f * w->set.dt);
    const real rounding = 0x1.1p-23f * (magnitude(middle.x) + magnitude(middle.y) + magnitude(middle.z)) +
                          0.5f * wrap_error(w) + (w->set.deforms ? w->set.cell.travel : 0.0f);
    const real4 ball = {middle, listed_reach(true, own.radius, REAL(0.0), REAL(0.0)) + w->set.extra_reach + rounding};
    return ball;
}

// The drift goes into the remainder, where it costs the position no digits.
FORMULA half_step_state at_half_step(const world *w, recorded start) {
    const moving_sphere it = start.sphere;
    const half_step_state made = {it.position, add_scaled3(it.remainder, it.velocity, 0.5f * w->set.dt),
                                  it.velocity, scale3(start.spin, it.radius),
                                  it.radius,   it.inverse_mass,
                                  it.traits,   start.id};
    return made;
}

FORMULA recorded own_records(const world *w, uint first) {
    return read_lines(lines_of_block(w, parity_of(w), first));
}

typedef struct {
    uint start; // among the entries of all lists
    word count;
    uint longest;
} soft_rows;

FORMULA soft_rows soft_rows_of(const world *w, uint first) {
    const word count = WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), first);
    const soft_rows rows = {(uint)(list_of(w, first) - w->neighbours), count, greatest_lane(count)};
    return rows;
}

FORMULA uint entry_place(soft_rows rows, uint slot) {
    return rows.start + slot * SLICE;
}

FORMULA word listed_spheres(const world *w, soft_rows rows, uint slot) {
    return WORDS_AT(w->neighbours, entry_place(rows, slot)) / LISTED;
}

FORMULA half_step_state listed_half_step(const world *w, uint place) {
#define LINE(k) neighbour_records(w, parity_of(w)) + line_of((w->neighbours + place)[k] / LISTED)
    const lane_lines lines = {{EACH_LANE(LINE)}};
#undef LINE
    return at_half_step(w, read_lines(lines));
}

FORMULA real3 half_step_separation(const world *w, half_step_state own, half_step_state other) {
    return separation_at(w, own.position, other.position, subtract3(own.remainder, other.remainder), 0.5f * w->set.dt);
}

FORMULA real3 half_step_velocity(const world *w, half_step_state own, half_step_state other) {
    return relative_velocity_in(w, subtract3(own.position, other.position), own.velocity, other.velocity);
}

FORMULA mask is_partner(soft_rows rows, uint slot, half_step_state other) {
    return (slot < rows.count) & !has_trait(other.traits, REMOVED);
}

#endif
