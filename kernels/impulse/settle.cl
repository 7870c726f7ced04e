// One sub-step of the lasting contacts.
#include "impulse/contacts.h"

// A CPU takes each step of the update for a run of so many contacts, before it takes the next step.
enum { RUN_OF_SLOTS = LANES == 1 ? 1 : 12 };
#define FOR_RUN(k, length) _Pragma("nounroll") for (uint k = 0; k < (LANES == 1 ? 1 : (length)); k++)

// What one step of the update leaves for the next.
typedef struct {
    contact_motion pair;
    real3 grip, rolling_torque; // not yet capped
    real normal_force;
} contact_work;

// A block's sub-step.
typedef struct {
    uint first, index;
    substep step;
    body own;
    contact_rows rows;
    uint rows_ahead; // from a slot to about the same slot of the next block
} settling;

typedef struct {
    real stored;
    word count, total, greatest; // in STRAIN_UNITs
} strain_sum;

// A wall's contact points to the ground record, which is at rest. This puts in the motion of the walls that are facets.
FORMULA body with_wall_motion(const world *w, body other, word places, real radius, substep step) {
    body wall = wall_body(facet_record(w, places, FACET_VELOCITY).xyz, facet_record(w, places, FACET_ACCELERATION).xyz,
                          facet_record(w, places, FACET_SPIN).xyz, radius, step, w->set.dt);
    const word entries = yielding_of(w, places);
    if (any_yields(w, entries))
        wall = answering_body(wall, answered(w, entries, ANSWER_SHOWN), answered(w, entries, ANSWER_TRAVEL),
                              facet_record(w, places, FACET_ARM).xyz, radius);
    other.velocity = choose3(places != NONE, wall.velocity, other.velocity);
    other.rim = choose3(places != NONE, wall.rim, other.rim);
    other.travel = choose3(places != NONE, wall.travel, other.travel);
    return other;
}

FORMULA void prefetch_settling(const world *w, uint first) {
    prefetch_columns(movers_of(w, first), MOVER_TRAITS);
    prefetch_columns(w->state + HOME(first) + TRAITS * SLICE, 1);
    prefetch_columns(gains_of(w, first), GAIN_COLUMNS);
#pragma unroll
    for (uint set = 0; set < 2; set++) {
        prefetch_records(body_pairs(w, set) + first, 8);
        prefetch_records(body_plane(w, set, BODY_TRAVEL) + first, 4);
    }
    prefetch(rows_of(w, CONTACT_ROWS) + first / SLICE + 4);
    prefetch(counts_of(w, CONTACT_ROWS) + first + LANES);
    prefetch(flags(w, MAY_LAST) + first + 4 * LANES);
}

FORMULA void prefetch_partners(const world *w, uint index, global const uint *contact) {
#pragma unroll
    for (uint lane = 0; lane < (LANES == 1 ? 0 : LANES); lane++) {
        const size_t entry = ((global volatile const uint *)contact)[PARTNER * SLICE + lane];
        prefetch((global const float2 *)body_pairs(w, index) + entry);
        prefetch((global const float *)body_plane(w, index, BODY_TRAVEL) + entry);
    }
}

FORMULA void meet_partner(const world *w, const settling *s, uint slot, contact_work *work) {
    global const uint *contact = contact_at(s->rows, slot), *partners = contact + PARTNER * SLICE;
    body other = body_from(listed_pairs(body_pairs(w, s->index), partners),
                           listed_records(body_plane(w, s->index, BODY_TRAVEL), partners));
    if (w->set.shape_count && any_lane(facets_in(w, contact) != NONE))
        other = with_wall_motion(w, other, facets_in(w, contact), s->own.radius, s->step);
    const contact_shape shape = {read3(contact, NORMAL), REALS_IN(contact, GAP)};
    work->pair = motion_at_contact(s->own, other, shape);
    const word entries = yielding_of(w, facets_in(w, contact));
    if (any_yields(w, entries))
        work->pair.split += split_of_wall(w, entries, facets_in(w, contact), shape.normal, s->own.radius);
    if (w->set.deforms)
        work->pair = with_moving_image(work->pair, shape.normal, image_velocity_at(w, contact), s->step, w->set.dt);
    if (w->set.has_rolling)
        work->rolling_torque =
            corrected_rolling(s->own, other, read3(history_at(s->rows, slot), ROLLING_TORQUE), s->step);
}

// The gap of an empty slot is so wide that it gets no force and no push.
FORMULA solved_contact solve_slot(const world *w, const settling *s, uint slot, const contact_work *work) {
    global const uint *contact = contact_at(s->rows, slot);
    const real3 normal = read3(contact, NORMAL), force = read3(history_at(s->rows, slot), FORCE);
    if (w->set.is_wet)
        return solve_bridge(work->pair, normal, force, pull_in(w, contact), s->step);
    return solve_contact(work->pair, normal, force, s->step);
}

FORMULA bridge_sum with_slot(const world *w, const settling *s, uint slot, const contact_work *work, bridge_sum sum) {
    global const uint *contact = contact_at(s->rows, slot);
    const contact_shape shape = {read3(contact, NORMAL), REALS_IN(contact, GAP)};
    return with_bridge(sum, pull_in(w, contact), work->pair, shape, s->own.radius, s->step);
}

FORMULA resultant press(const world *w, const settling *s, uint slot, contact_work *work, resultant sum) {
    prefetch_partners(w, s->index, contact_at(s->rows, slot) + s->rows_ahead * s->rows.contact_stride);
    const solved_contact solved = solve_slot(w, s, slot, work);
    work->grip = solved.grip;
    work->normal_force = solved.normal_force;
    return with_normal_force(sum, solved, read3(contact_at(s->rows, slot), NORMAL), work->pair.other_radius);
}

FORMULA resultant grip(const world *w, const settling *s, uint slot, const contact_work *work, resultant sum) {
    global const uint *contact = contact_at(s->rows, slot);
    prefetch_columns(contact + 2 * ROWS_AHEAD * s->rows.contact_stride, FRICTION);
    prefetch_columns(history_at(s->rows, slot) + 2 * ROWS_AHEAD * s->rows.history_stride + FORCE * SLICE, 3);
    const real3 normal = read3(contact, NORMAL);
    const mask presses = work->normal_force > REAL(0.0);
    load carried = {gripping(work->grip, work->normal_force, normal, friction_in(w, contact)), zero3()};
    carried.force = choose3(presses, carried.force, zero3());
    if (w->set.is_wet)
        carried.force = with_pull(carried.force, normal, pull_in(w, contact));
    if (w->set.has_rolling) {
        const real friction = w->set.materials > 1 ? REALS_IN(contact, ROLLING_FRICTION) : (real)(w->surfaces[0].z);
        const real3 torque =
            capped_rolling(work->rolling_torque, s->own.radius, work->pair.other_radius, work->normal_force, friction);
        carried.rolling_torque = choose3(presses, torque, zero3());
    }
    write_history(w, history_at(s->rows, slot), carried);
    if (w->set.deforms)
        add_work(w, s->first, work_of_image(image_velocity_at(w, contact), carried.force) * s->step.length);
    return with_load(sum, carried, normal);
}

FORMULA strain_sum with_strain(strain_sum sum, solved_contact solved) {
    const mask presses = solved.normal_force > REAL(0.0);
    const word strain = to_word(presses ? least(solved.strain, REAL(1.0)) / STRAIN_UNIT : REAL(0.0));
    const strain_sum made = {sum.stored + (presses ? solved.stored : REAL(0.0)), sum.count + one_if(presses),
                             sum.total + strain, max(sum.greatest, strain)};
    return made;
}

FORMULA void tally_strains(const world *w, strain_sum strains, resultant sum, mover self, real inverse_mass) {
    add_energy(w, STORED_ENERGY, sum.normal_force > REAL(0.0), strains.stored);
    add_energy(w, SWAY_WEIGHT, sum.normal_force > REAL(0.0), sway_weight(sum, self.acceleration, inverse_mass));
    tally(w, STRAIN_TOTAL, sum_of_lanes(strains.total));
    tally(w, STRAIN_COUNT, sum_of_lanes(strains.count));
}

FORMULA void tally_wall_contacts(const world *w, const settling *s, uint slots, bool plain_walls_too) {
    for (uint slot = 0; slot < slots; slot++) {
        global const uint *history = history_at(s->rows, slot), *contact = contact_at(s->rows, slot);
        const word key = WORDS_IN(history, KEY), places = facets_in(w, contact);
        const mask on_wall = plain_walls_too ? (key >= FIRST_WALL_KEY) & (key != NONE) : places != NONE;
        if (!any_lane(on_wall))
            continue;
        const load carried = read_history(w, history);
        const real3 normal = read3(contact, NORMAL), impulse = scale3(carried.force, s->step.length);
        real wear = 0.0f;
        if (w->set.has_patches) {
            const body ground = {zero3(), REAL(0.0), zero3(), REAL(0.0), zero3(), REAL(0.0)};
            const contact_shape shape = {normal, REAL(0.0)};
            const body wall = with_wall_motion(w, ground, places, s->own.radius, s->step);
            const real3 pressing =
                w->set.is_wet ? without_pull(impulse, normal, pull_in(w, contact) * s->step.length) : impulse;
            wear = wear_of_substep(wear_law_of(w, places), pressing, normal,
                                   motion_at_contact(s->own, wall, shape).slip, friction_in(w, contact));
        }
        tally_contact(w, s->first, on_wall, key, places, normal, impulse,
                      scale3(torque_of(carried, normal, s->own.radius), s->step.length), wear);
    }
}

FORMULA mover move_block(const world *w, const settling *s, resultant sum, bridge_sum bridges) {
    sum.rolling_torque = with_external_torque(w, s->first, sum.rolling_torque);
    mover self = kicked(load_movers(w, s->first), s->own, sum, s->step), pulled = self;
    if (w->set.is_wet) {
        self = with_bridges_counted(self, s->own, sum, bridges, s->step);
        pulled = pulled_by(self, s->own, bridges);
    }
    store_movers(w, s->first, self);
    store_bodies(w, s->index + 1, s->first, foreseen(moved(s->own, pulled, sum, s->step), self, sum, s->step));
    return self;
}

// A bridge is a load too, even where nothing presses.
FORMULA void end_settling(const world *w, uint first, resultant sum, bridge_sum bridges, mask has_deep) {
    const mask is_loaded = (sum.normal_force > REAL(0.0)) | (bridges.pull > REAL(0.0));
    const mask is_piled = (sum.normal_force_of_spheres > REAL(0.0)) | (bridges.moment > REAL(0.0));
    WORDS_IN(movers_of(w, first), MOVER_TRAITS) =
        one_if(is_loaded) * LOADED | one_if(is_piled) * PILED | one_if(has_deep) * DEEP;
    if (w->set.is_wet)
        add_work(w, first, bridges.work);
}

// Returns the greatest strains, if they are measured.
FORMULA word settle_block(const world *w, uint first, uint index, substep step, bool may_measure) {
    const uint slots = greatest_lane(WORDS_AT(counts_of(w, CONTACT_ROWS), first));
    const settling s = {first,
                        index,
                        step,
                        load_bodies(w, index, first),
                        contact_rows_of(w, first),
                        min(slots + 1, (uint)SPARE_ROWS - 1)};
    const bool is_last = index + 1 == w->set.substeps, measures = may_measure && is_last && is_last_step(w);
    const bool on_walls = may_measure && measures_walls(w);
    resultant sum = no_resultant();
    strain_sum strains = {REAL(0.0), (word)(0), (word)(0), (word)(0)};
    bridge_sum bridges = no_bridges();
    mask has_deep = 0;
    for (uint from = 0; from < slots; from += RUN_OF_SLOTS) {
        contact_work work[RUN_OF_SLOTS];
        const uint length = min(slots - from, (uint)RUN_OF_SLOTS);
        FOR_RUN (k, length)
            meet_partner(w, &s, from + k, work + k);
        if (is_last)
            FOR_RUN (k, length)
                has_deep |= is_deep(work[k].pair, step, notable_in(w));
        if (w->set.is_wet)
            FOR_RUN (k, length)
                bridges = with_slot(w, &s, from + k, work + k, bridges);
        if (measures)
            FOR_RUN (k, length)
                strains = with_strain(strains, solve_slot(w, &s, from + k, work + k));
        FOR_RUN (k, length)
            sum = press(w, &s, from + k, work + k, sum);
        prefetch_settling(w, first + LANES);
        FOR_RUN (k, length)
            sum = grip(w, &s, from + k, work + k, sum);
    }
    const mover self = move_block(w, &s, sum, bridges);
    if (is_last)
        end_settling(w, first, sum, bridges, has_deep);
    if (measures)
        tally_strains(w, strains, sum, self, s.own.inverse_mass);
    if (on_walls || w->set.shape_count)
        tally_wall_contacts(w, &s, slots, on_walls);
    return strains.greatest;
}

FORMULA bool has_contacts_to_settle(const world *w) {
    return w->control->rows[CONTACT_ROWS] && !hold_up_of(w, IMPACT_ROUNDS) && !is_left_to_few(w, w->control->flagged);
}

// Most sub-steps measure nothing. On a GPU they have a kernel of their own, which takes fewer registers.
STAGE(settle_contacts) {
    if (LANES > 1 || !has_contacts_to_settle(w))
        return;
    substep step = substep_in(w, phase);
    step.is_divided = false;
    FOR_BLOCKS (first, w->set.count)
        if (any_lane(is_flagged(w, MAY_LAST, first)))
            settle_block(w, first, phase, step, false);
}

STAGE(settle_and_measure) {
    if (!has_contacts_to_settle(w))
        return;
    const substep step = substep_in(w, phase);
    word strain = 0;
    FOR_BLOCKS (first, w->set.count)
        if (any_lane(is_flagged(w, MAY_LAST, first)))
            strain = max(strain, settle_block(w, first, phase, step, true));
    if (any_lane(strain != 0u))
        atomic_max(&w->control->greatest_strain, greatest_lane(strain));
}
