// Working out each bond once, in the middle of the step. A lane holds a bond, and leaves what it adds to each of its
// two spheres at its end there. The force solver's step then sums each sphere's own ends, so no two lanes write to one
// place.
#ifndef PRILL_BONDS_LOADS_H
#define PRILL_BONDS_LOADS_H

#include "bonds/nodes.h"
#include "force/half_step.h"

FORMULA global uint *bond_home(const world *w, uint first) {
    return bond_array(w, BOND_ROWS) + HOME_AMONG(first, SLICE, BOND_COLUMNS);
}

FORMULA recorded sphere_of_bond(const world *w, global const uint *home, uint side) {
#define LINE(k)                                                                                                        \
    neighbour_records(w, parity_of(w)) + line_of(((global volatile const uint *)home)[(BOND_SLOTS + side) * SLICE + k])
    const lane_lines lines = {{EACH_LANE(LINE)}};
#undef LINE
    return read_lines(lines);
}

FORMULA bond_end end_of_bond(const world *w, global const uint *home, uint side, recorded own) {
    const real4 turn = gather_pairs(bond_records(w, NODE_TURNS), WORDS_IN(home, BOND_NODES + side)).first;
    const bond_end made = {spun_for((quaternion){turn.xyz, turn.w}, own.spin, (real)(0.5f * w->set.dt)), own.spin,
                           own.sphere.radius, unless_fixed(own.sphere.traits, own.sphere.inverse_mass)};
    return made;
}

FORMULA cement cement_of_bond(const world *w, word status) {
    global const float8 *table = bond_records(w, CEMENTS);
    real8 row = {{spread(table->even), (real)(table->s6)}, {spread(table->odd), (real)(table->s7)}};
    if (w->bonds[CEMENT_COUNT] > 1)
        row = gather_pairs(table, status >> CEMENT_SHIFT);
    const cement made = {row.first.xyz.x, row.second.xyz.x, row.first.xyz.y, row.second.xyz.y, row.first.xyz.z};
    return made;
}

FORMULA void write_end_terms(const world *w, global const uint *home, uint side, mask holds, bond_terms terms) {
    const pair_lanes records = to_pairs(choose3(holds, terms.force, zero3()), holds ? terms.virial : REAL(0.0),
                                        choose3(holds, terms.torque, zero3()), holds ? terms.normal_force : REAL(0.0));
    global float8 *ends = bond_records(w, END_TERMS);
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        ends[((global volatile const uint *)home)[(BOND_ENDS + side) * SLICE + lane]] = records.lane[lane];
}

FORMULA void note_breaks(const world *w, global uint *home, mask breaks, mask is_by_shear) {
    const word kind = is_by_shear ? (word)(BROKEN_BY_SHEAR) : (word)(BROKEN_BY_TENSION);
    WORDS_IN(home, BOND_STATUS) |= breaks ? kind : (word)(0);
    WORDS_IN(home, BOND_BREAK_STEP) =
        breaks ? (word)(w->control->first_step + w->step) : WORDS_IN(home, BOND_BREAK_STEP);
}

FORMULA void load_block_of_bonds(const world *w, global uint *home) {
    const recorded first = sphere_of_bond(w, home, 0), second = sphere_of_bond(w, home, 1);
    const half_step_state one = at_half_step(w, first), other = at_half_step(w, second);
    const bonded_pair pair = {end_of_bond(w, home, 0, first), end_of_bond(w, home, 1, second),
                              half_step_separation(w, other, one), half_step_velocity(w, other, one)};
    const bond_shape made = {read3(home, BOND_SPAN),
                             {read3(home, BOND_OFFSET), REALS_IN(home, BOND_OFFSET + 3)},
                             REALS_IN(home, BOND_RADIUS)};
    const word status = WORDS_IN(home, BOND_STATUS);
    const cement of = cement_of_bond(w, status);
    const bond_strain strain = strain_of_bond(made, pair);
    const bond_failure failure = failure_of_bond(of, stress_in_bond(of, made.radius, strain));
    const mask is_attached = !has_trait(status, IS_DETACHED) & !has_trait(one.traits | other.traits, REMOVED);
    const mask was_intact = is_attached & !has_trait(status, BROKEN_BITS), holds = was_intact & !failure.breaks;
    if (any_lane(was_intact & failure.breaks))
        note_breaks(w, home, was_intact & failure.breaks, failure.is_by_shear);
    if (any_lane(is_attached & !holds)) {
        const real allowance = REALS_IN(home, BOND_ALLOWANCE);
        write1(home, BOND_ALLOWANCE,
               (is_attached & !holds) ? allowance_after(allowance, one.radius + other.radius, strain.distance)
                                      : allowance);
    }
    const bond_load carried =
        load_of_bond(of, stiffness_of_bond(of, made.radius, strain.length), strain, pair, (real)(0.5f * w->set.dt));
    write_end_terms(w, home, 0, holds, terms_of_bond(carried, strain, pair.apart, REAL(1.0)));
    write_end_terms(w, home, 1, holds, terms_of_bond(carried, strain, pair.apart, REAL(-1.0)));
}

// A CPU fetches a block's own columns well ahead, and once they have come, what they point to.
FORMULA void prefetch_bonds(const world *w, uint first) {
    if (LANES == 1 || first + 6 * LANES >= w->bonds[BOND_COUNT])
        return;
    prefetch_columns(bond_home(w, first + 6 * LANES), BOND_BREAK_STEP);
    global volatile const uint *home = bond_home(w, first + 2 * LANES);
    global const float4 *lines = neighbour_records(w, parity_of(w));
    global const float8 *turns = bond_records(w, NODE_TURNS), *ends = bond_records(w, END_TERMS);
#pragma unroll
    for (uint k = 0; k < 2 * LANES; k++) {
        prefetch(lines + line_of(home[BOND_SLOTS * SLICE + k]));
        prefetch(turns + home[BOND_NODES * SLICE + k]);
        prefetch(ends + home[BOND_ENDS * SLICE + k]);
    }
}

// A bond that has broken still has work while it has an allowance. Its terms have been zero since the step of its
// break.
STAGE(load_bonds) {
    FOR_BLOCKS (first, w->bonds[BOND_COUNT]) {
        prefetch_bonds(w, first);
        global uint *home = bond_home(w, first);
        const word status = WORDS_IN(home, BOND_STATUS);
        if (any_lane(!has_trait(status, IS_DETACHED) &
                     (!has_trait(status, BROKEN_BITS) | (REALS_IN(home, BOND_ALLOWANCE) > REAL(0.0)))))
            load_block_of_bonds(w, home);
    }
}

#endif
