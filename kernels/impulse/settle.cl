// One sub-step of the lasting contacts.
#include "impulse/contacts.h"

// A CPU takes each step of the update for a run of so many contacts, before it takes the next step.
enum { RUN_OF_SLOTS = LANES == 1 ? 1 : 12 };
#define FOR_RUN(k, length) _Pragma("nounroll") for (uint k = 0; k < (LANES == 1 ? 1 : (length)); k++)

// What one step of the update leaves for the next.
typedef struct {
    contact_motion pair;
    real3 grip, rolling_torque;
    real normal_force;
} contact_work;

// A block's sub-step, and its sums so far.
typedef struct {
    uint first, index;
    substep step;
    bool is_last, measures, on_walls;
    body own;
    contact_rows rows;
    resultant sum;
    mask has_deep;
    real stored;
    word pressed_count, total_strain, greatest_strain; // in STRAIN_UNITs
} settling;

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

FORMULA void meet_partner(const world *w, const settling *s, uint slot, contact_work *work) {
    global const float8 *motions = body_pairs(w, s->index);
    global const float4 *travels = body_plane(w, s->index, BODY_TRAVEL);
    global const uint *contact = contact_at(s->rows, slot);
    prefetch_columns(contact_at(s->rows, slot + 2 * ROWS_AHEAD), FRICTION);
    prefetch_listed(motions, 8, contact_at(s->rows, slot + ROWS_AHEAD) + PARTNER * SLICE);
    prefetch_listed(travels, 4, contact_at(s->rows, slot + ROWS_AHEAD) + PARTNER * SLICE);
    body other =
        body_from(listed_pairs(motions, contact + PARTNER * SLICE), listed_records(travels, contact + PARTNER * SLICE));
    if (w->set.shape_count && any_lane(facets_in(w, contact) != NONE))
        other = with_wall_motion(w, other, facets_in(w, contact), s->own.radius, s->step);
    const contact_shape shape = {read3(contact, NORMAL), REALS_IN(contact, GAP)};
    work->pair = motion_at_contact(s->own, other, shape);
    if (w->set.has_rolling)
        work->rolling_torque =
            corrected_rolling(s->own, other, read3(history_at(s->rows, slot), ROLLING_TORQUE), s->step);
}

FORMULA void press(const world *w, settling *s, uint slot, contact_work *work) {
    global const uint *contact = contact_at(s->rows, slot);
    prefetch_columns(history_at(s->rows, slot + ROWS_AHEAD) + FORCE * SLICE, 3);
    const real3 normal = read3(contact, NORMAL);
    solved_contact solved = solve_contact(work->pair, normal, read3(history_at(s->rows, slot), FORCE), s->step);
    const mask valid = REALS_IN(contact, GAP) < NEVER;
    solved.normal_force = valid ? solved.normal_force : REAL(0.0);
    solved.push = valid ? solved.push : REAL(0.0);
    work->grip = solved.grip;
    work->normal_force = solved.normal_force;
    s->sum = with_normal_force(s->sum, solved, normal, work->pair.other_radius);
    if (s->is_last)
        s->has_deep |= is_deep(solved, notable_in(w));
    if (s->measures) {
        const mask presses = solved.normal_force > REAL(0.0);
        const word strain = to_word(presses ? least(solved.strain, REAL(1.0)) / STRAIN_UNIT : REAL(0.0));
        s->stored += presses ? solved.stored : REAL(0.0);
        s->total_strain += strain;
        s->pressed_count += one_if(presses);
        s->greatest_strain = max(s->greatest_strain, strain);
    }
}

FORMULA void grip(const world *w, settling *s, uint slot, const contact_work *work) {
    global const uint *contact = contact_at(s->rows, slot);
    const real3 normal = read3(contact, NORMAL);
    const mask valid = REALS_IN(contact, GAP) < NEVER;
    load carried = {choose3(valid, gripping(work->grip, work->normal_force, normal, friction_in(w, contact)), zero3()),
                    zero3()};
    if (w->set.has_rolling) {
        const real friction = w->set.materials > 1 ? REALS_IN(contact, ROLLING_FRICTION) : (real)(w->surfaces[0].z);
        carried.rolling_torque = choose3(
            valid,
            capped_rolling(work->rolling_torque, s->own.radius, work->pair.other_radius, work->normal_force, friction),
            zero3());
    }
    write_history(w, history_at(s->rows, slot), carried);
    s->sum = with_load(s->sum, carried, normal);
    const word places = facets_in(w, contact);
    if (s->on_walls || any_lane(places != NONE)) {
        const word key = WORDS_IN(history_at(s->rows, slot), KEY);
        tally_contact(w, s->first, (key >= FIRST_WALL_KEY) & (work->normal_force > REAL(0.0)), key, places,
                      scale3(carried.force, s->step.length),
                      scale3(torque_of(carried, normal, s->own.radius), s->step.length));
    }
}

FORMULA void tally_strains(const world *w, const settling *s, mover self) {
    const mask is_loaded = s->sum.normal_force > REAL(0.0);
    add_energy(w, STORED_ENERGY, is_loaded, s->stored);
    add_energy(w, SWAY_WEIGHT, is_loaded, sway_weight(s->sum, self.acceleration, s->own.inverse_mass));
    tally(w, STRAIN_TOTAL, sum_of_lanes(s->total_strain));
    tally(w, STRAIN_COUNT, sum_of_lanes(s->pressed_count));
    atomic_max(&w->control->greatest_strain, greatest_lane(s->greatest_strain));
}

FORMULA void settle_block(const world *w, uint first, uint index, substep step, bool is_last, bool on_walls) {
    settling s = {first,
                  index,
                  step,
                  is_last,
                  is_last && is_last_step(w),
                  on_walls,
                  load_bodies(w, index, first),
                  contact_rows_of(w, first),
                  no_resultant(),
                  (mask)(0),
                  REAL(0.0),
                  (word)(0),
                  (word)(0),
                  (word)(0)};
    const uint slots = greatest_lane(WORDS_AT(counts_of(w, CONTACT_ROWS), first));
    prefetch_settling(w, first + LANES, index);
    for (uint from = 0; from < slots; from += RUN_OF_SLOTS) {
        contact_work work[RUN_OF_SLOTS];
        const uint length = min(slots - from, (uint)RUN_OF_SLOTS);
        FOR_RUN (k, length)
            meet_partner(w, &s, from + k, work + k);
        FOR_RUN (k, length)
            press(w, &s, from + k, work + k);
        FOR_RUN (k, length)
            grip(w, &s, from + k, work + k);
    }
    s.sum.rolling_torque = with_external_torque(w, first, s.sum.rolling_torque);
    const mover self = kicked(load_movers(w, first), s.own, s.sum, step);
    store_movers(w, first, self);
    if (s.measures)
        tally_strains(w, &s, self);
    if (is_last)
        WORDS_IN(movers_of(w, first), MOVER_TRAITS) = one_if(s.sum.normal_force > REAL(0.0)) * LOADED |
                                                      one_if(s.sum.normal_force_of_spheres > REAL(0.0)) * PILED |
                                                      one_if(s.has_deep) * DEEP;
    store_bodies(w, index + 1, first, foreseen(moved(s.own, self, s.sum, step), self, s.sum, step));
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
            settle_block(w, first, phase, step, false, false);
}

STAGE(settle_and_measure) {
    if (!has_contacts_to_settle(w))
        return;
    const substep step = substep_in(w, phase);
    const bool is_last = phase + 1 == w->set.substeps;
    FOR_BLOCKS (first, w->set.count)
        if (any_lane(is_flagged(w, MAY_LAST, first)))
            settle_block(w, first, phase, step, is_last, measures_walls(w));
}
