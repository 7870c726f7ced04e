// One sub-step of the lasting contacts.
#include "impulse/contacts.h"

typedef struct {
    word count, total, greatest; // in STRAIN_UNITs
} strain_sum;

FORMULA solved_contact settle_slot(const world *w, body own, body other, global const uint *contact,
                                   global const uint *history, substep step) {
    const contact_shape shape = {read3(contact, NORMAL), REALS_IN(contact, GAP)};
    const load before = {read3(history, FORCE), w->set.has_rolling ? read3(history, ROLLING_TORQUE) : zero3()};
    const bool has_own = w->set.materials > 1;
    solved_contact solved = solve_contact(own, other, shape, before, friction_in(w, contact), step);
    const mask valid = shape.gap < NEVER;
    if (w->set.has_rolling)
        solved.carried.rolling_torque =
            choose3(valid,
                    solve_rolling(own, other, before, solved,
                                  has_own ? REALS_IN(contact, ROLLING_FRICTION) : (real)(w->surfaces[0].z), step),
                    zero3());
    solved.carried.force = choose3(valid, solved.carried.force, zero3());
    solved.normal_force = valid ? solved.normal_force : REAL(0.0);
    solved.push = valid ? solved.push : REAL(0.0);
    return solved;
}

// A wall's contact points to the ground record, which is at rest. This puts in the motion of the walls that are facets.
FORMULA body with_wall_motion(const world *w, body other, word places, real radius, substep step) {
    const body wall =
        wall_body(facet_record(w, places, FACET_VELOCITY).xyz, facet_record(w, places, FACET_ACCELERATION).xyz,
                  facet_record(w, places, FACET_SPIN).xyz, radius, step, w->set.dt);
    other.velocity = choose3(places != NONE, wall.velocity, other.velocity);
    other.rim = choose3(places != NONE, wall.rim, other.rim);
    other.travel = choose3(places != NONE, wall.travel, other.travel);
    return other;
}

FORMULA void prefetch_settling(const world *w, uint first, uint index) {
    prefetch_columns(movers_of(w, first), MOVER_TRAITS);
    prefetch_columns(w->state + HOME(first) + TRAITS * SLICE, 1);
    prefetch_columns(gains_of(w, first), GAIN_COLUMNS);
    prefetch_records(body_pairs(w, index) + first, 8);
    prefetch_records(body_plane(w, index, BODY_TRAVEL) + first, 4);
    prefetch(counts_of(w, CONTACT_ROWS) + first + LANES);
    prefetch(flags(w, MAY_LAST) + first + 4 * LANES);
}

FORMULA void settle_block(const world *w, uint first, uint index, substep step, bool is_last, bool on_walls,
                          strain_sum *strains) {
    const bool measures = is_last && is_last_step(w);
    global const float8 *motions = body_pairs(w, index);
    global const float4 *travels = body_plane(w, index, BODY_TRAVEL);
    const body own = load_bodies(w, index, first);
    const contact_rows rows = contact_rows_of(w, first);
    const uint slots = greatest_lane(WORDS_AT(counts_of(w, CONTACT_ROWS), first));
    prefetch_settling(w, first + LANES, index);
    const float notable = notable_in(w);
    mask has_deep = 0;
    real stored = 0.0f;
    resultant sum = no_resultant();
    for (uint slot = 0; slot < slots; slot++) {
        global const uint *partners = contact_at(rows, slot) + PARTNER * SLICE;
        prefetch_columns(contact_at(rows, slot + 2 * ROWS_AHEAD), FRICTION);
        prefetch_columns(history_at(rows, slot + ROWS_AHEAD) + FORCE * SLICE, 3);
        prefetch_listed(motions, 8, contact_at(rows, slot + ROWS_AHEAD) + PARTNER * SLICE);
        prefetch_listed(travels, 4, contact_at(rows, slot + ROWS_AHEAD) + PARTNER * SLICE);
        body other = body_from(listed_pairs(motions, partners), listed_records(travels, partners));
        if (w->set.shape_count && any_lane(facets_in(w, contact_at(rows, slot)) != NONE))
            other = with_wall_motion(w, other, facets_in(w, contact_at(rows, slot)), own.radius, step);
        const solved_contact solved = settle_slot(w, own, other, contact_at(rows, slot), history_at(rows, slot), step);
        write_history(w, history_at(rows, slot), solved.carried);
        sum = with_contact(sum, solved, other.radius);
        if (is_last)
            has_deep |= is_deep(solved, notable);
        if (measures) {
            const mask presses = solved.normal_force > REAL(0.0);
            const word strain = to_word(presses ? least(solved.strain, REAL(1.0)) / STRAIN_UNIT : REAL(0.0));
            stored += presses ? solved.stored : REAL(0.0);
            strains->total += strain;
            strains->count += one_if(presses);
            strains->greatest = max(strains->greatest, strain);
        }
        const word places = facets_in(w, contact_at(rows, slot));
        if (on_walls || any_lane(places != NONE)) {
            const word key = WORDS_IN(history_at(rows, slot), KEY);
            tally_contact(w, first, (key >= FIRST_WALL_KEY) & (solved.normal_force > REAL(0.0)), key, places,
                          scale3(solved.carried.force, step.length),
                          scale3(torque_of(solved.carried, solved.normal, own.radius), step.length));
        }
    }
    sum.rolling_torque = with_external_torque(w, first, sum.rolling_torque);
    const mover self = kicked(load_movers(w, first), own, sum, step);
    store_movers(w, first, self);
    if (measures) {
        add_energy(w, STORED_ENERGY, sum.normal_force > REAL(0.0), stored);
        add_energy(w, SWAY_WEIGHT, sum.normal_force > REAL(0.0), sway_weight(sum, self.acceleration, own.inverse_mass));
    }
    if (is_last)
        WORDS_IN(movers_of(w, first), MOVER_TRAITS) = one_if(sum.normal_force > REAL(0.0)) * LOADED |
                                                      one_if(sum.normal_force_of_spheres > REAL(0.0)) * PILED |
                                                      one_if(has_deep) * DEEP;
    store_bodies(w, index + 1, first, foreseen(moved(own, self, sum, step), self, sum, step));
}

FORMULA bool has_contacts_to_settle(const world *w) {
    return w->control->rows[CONTACT_ROWS] && !hold_up_of(w, IMPACT_ROUNDS);
}

// Most sub-steps measure nothing. They have a kernel of their own, which is shorter and takes fewer registers.
STAGE(settle_contacts) {
    if (!has_contacts_to_settle(w))
        return;
    substep step = substep_in(w, phase);
    step.is_divided = false;
    FOR_BLOCKS (first, w->set.count)
        if (any_lane(is_flagged(w, MAY_LAST, first)))
            settle_block(w, first, phase, step, false, false, 0);
}

STAGE(settle_and_measure) {
    if (!has_contacts_to_settle(w))
        return;
    const substep step = substep_in(w, phase);
    const bool is_last = phase + 1 == w->set.substeps;
    FOR_BLOCKS (first, w->set.count) {
        if (!any_lane(is_flagged(w, MAY_LAST, first)))
            continue;
        strain_sum strains = {(word)(0), (word)(0), (word)(0)};
        settle_block(w, first, phase, step, is_last, measures_walls(w), &strains);
        if (is_last && is_last_step(w)) {
            tally(w, STRAIN_TOTAL, sum_of_lanes(strains.total));
            tally(w, STRAIN_COUNT, sum_of_lanes(strains.count));
            atomic_max(&w->control->greatest_strain, greatest_lane(strains.greatest));
        }
    }
}
