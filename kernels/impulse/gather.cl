// Finding this step's lasting contacts, and the loads that they carried in the last. Both spheres of a pair must have
// been flagged by the search, so that both, or neither, hold the contact.
#include "impulse/blows.h"
#include "impulse/bridges.h"
#include "impulse/rounds.h"
#include "neighbours/rows.cl"

// The first round's quick test is reused, to save repeating it. That is not valid if a later round has found a lasting
// contact in this block (FLAGGED_LATE), because an impact may have brought in a new partner. No round looks for
// bridges, so it is not valid in a wet world either.
FORMULA candidates settling_candidates(const world *w, uint first) {
    candidates c = candidates_of_block(w, first, is_flagged(w, MAY_LAST, first), IDLE);
    if (!w->set.is_wet && !any_lane(is_flagged(w, FLAGGED_LATE, first))) {
        c.passed = c.searching ? WORDS_AT(chain(w, FIRST_SCREENING), first) : (word)(0);
        c.screened = 32;
    }
    return c;
}

// The spheres that may have lasting contacts, if they are few.
FORMULA global uint *flagged_list(const world *w) {
    return due_list(w, AUDIT_ROUND + 1);
}

FORMULA void list_flagged(const world *w, uint first) {
    uint bits = 0;
    for (uint k = 0; k < SLICE; k++)
        bits |= (uint)flags(w, MAY_LAST)[first + k] << k;
    uint place = bits ? atomic_add(&w->control->flagged, popcount(bits)) : 0;
    FOR_LANES (k, place < FEW ? bits : 0)
        flagged_list(w)[place++] = first + k;
}

// The second half of count_contacts. On a GPU it comes once the whole slice has been counted.
FORMULA void allot_contacts(const world *w, uint item) {
    allot_rows_stage(w, item, CONTACT_ROWS);
    if (w->set.takes_few && item % SLICE == 0 && item < w->set.count)
        list_flagged(w, item);
}

// An upper bound, from the quick test alone.
STAGE(count_contacts) {
    FOR_BLOCKS (first, w->set.count) {
        uint slots = 0;
        if (any_lane(is_flagged(w, MAY_LAST, first)))
            for (candidates c = settling_candidates(w, first); next_candidate(w, &c); c.passed = 0)
                slots += 1 + greatest_lane(popcount(c.passed));
        WORDS_AT(counts_of(w, CONTACT_ROWS), first) = slots;
    }
    if (LANES > 1)
        allot_contacts(w, item);
}

// The shape of the contact with the current candidate. Where that is no lasting contact, its gap is NEVER.
FORMULA contact_shape shape_with(const world *w, candidates *c, meeting with, word id, word key) {
    contact_shape shape = {zero3(), NEVER};
    const mask rests = c->valid & is_at_rest(with.pair, w->set.dt);
    if (any_lane(rests))
        shape = choose_shape(rests & is_near_at_rest(with.pair, w->set.dt), shape_at_rest(with.pair), shape);
    if (!any_lane(c->valid & !rests))
        return shape;
    const encounter met = encounter_with(w, c, with);
    const mask lasting = c->valid & !rests & met.lasting_if_last;
    if (!any_lane(lasting))
        return shape;
    if (c->is_wall)
        return choose_shape(lasting, shape_along(with.pair, with.wall_normal), shape);
    return choose_shape(lasting & (gather_flags(w, MAY_LAST, c->name) != 0u),
                        shape_between(with.pair, met.contact_time, periods_of(w), id, key, w->set.depth_axis), shape);
}

// The next block's list. A CPU fetches what it leads to a row at a time, since a burst would hold up the present work.
typedef struct {
    global const uint *row, *end;
} list_ahead;

FORMULA list_ahead list_after(const world *w, uint first) {
    const uint next = first + LANES;
    const bool exists = LANES > 1 && next < w->set.count;
    global const uint *row = list_of(w, exists ? next : first);
    const list_ahead ahead = {row,
                              row + (exists ? greatest_lane(WORDS_AT(counts_of(w, NEIGHBOUR_ROWS), next)) : 0) * SLICE};
    return ahead;
}

FORMULA void prefetch_next_row(const world *w, list_ahead *ahead) {
    if (LANES == 1 || ahead->row == ahead->end)
        return;
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++) {
        const size_t entry = ((global volatile const uint *)ahead->row)[lane];
        prefetch((global const float2 *)path_pairs(w, PATH_SWEEP) + entry);
        prefetch((global const float2 *)path_pairs(w, PATH_DETAIL) + entry);
        prefetch((global const uchar *)w->identities + entry);
    }
    prefetch(ahead->row + SPARE_ROWS * SLICE);
    ahead->row += SLICE;
}

// A sphere that turns out to be no contact leaves an empty slot with its key, so that ordered lists give ordered keys.
FORMULA uint write_contacts(const world *w, uint first, contact_rows rows, list_ahead *ahead, real *deepest,
                            bool *is_sorted) {
    word last_key = 0;
    const word id = WORDS_IN(w->state + HOME(first), ID);
    const float notable_gap = -2 * notable_in(w); // in radii; a contact's gap is never more than the true one
    uint slots = 0;
    for (candidates c = settling_candidates(w, first); next_candidate(w, &c);) {
        const word partner_id = c.is_wall ? (word)(NONE) : c.valid ? gather_ids(w, c.name) : (word)(NONE);
        const meeting with = pair_candidate(w, &c);
        possible_bridge bridge = {shape_with(w, &c, with, id, partner_id)};
        if (w->set.is_wet)
            bridge = bridge_with(w, &c, with, bridge.shape, id, partner_id);
        const contact_shape shape = bridge.shape;
        const mask lasting = shape.gap < NEVER;
        prefetch_next_row(w, ahead);
        if (c.is_unfinished || !any_lane(lasting))
            continue;
        const word key = !c.is_wall ? partner_id : lasting ? with.known_as : (word)(NONE);
        *is_sorted &= !any_lane(key < last_key);
        last_key = key;
        const mask is_notable = (with.pair.from == REAL(0.0)) & (shape.gap < notable_gap * with.pair.smaller_radius);
        if (any_lane(is_notable))
            *deepest =
                is_notable ? greatest(*deepest, overlap_share(with.pair, c.is_wall, with.wall_normal)) : *deepest;
        global uint *home = contact_at(rows, slots);
        WORDS_IN(history_at(rows, slots++), KEY) = key;
        WORDS_IN(home, PARTNER) = ((lasting & (key < FIRST_WALL_KEY)) ? c.name : (word)(w->set.stored)) * LISTED;
        write3(home, NORMAL, shape.normal);
        write1(home, GAP, shape.gap);
        if (w->set.shape_count)
            WORDS_IN(home, FACET_COLUMN(w->set)) = lasting ? place_of_facet(c.name) : (word)(NONE);
        if (w->set.deforms)
            write3(home, IMAGE_COLUMN(w->set), choose3(lasting, with.image_velocity, zero3()));
        if (w->set.is_wet)
            write_bridge(w, home, bridge);
        if (w->set.materials > 1) {
            const real3 coefficients = surface_between(w, c.own.traits, with.traits);
            write1(home, FRICTION, coefficients.y);
            if (w->set.has_rolling)
                write1(home, ROLLING_FRICTION, coefficients.z);
        }
    }
    return slots;
}

FORMULA void order_two(contact_rows rows, uint low, uint high) {
    const mask swap = WORDS_IN(history_at(rows, high), KEY) < WORDS_IN(history_at(rows, low), KEY);
    if (!any_lane(swap))
        return;
    swap_where(swap, history_at(rows, low), history_at(rows, high), KEY);
    for (uint column = 0; column < rows.contact_stride / SLICE; column++)
        swap_where(swap, contact_at(rows, low), contact_at(rows, high), column);
}

FORMULA load with_history_row(const world *w, load carried, global const uint *old, mask found) {
    const load past = read_history(w, old);
    carried.force = choose3(found, past.force, carried.force);
    if (w->set.has_rolling)
        carried.rolling_torque = choose3(found, past.rolling_torque, carried.rolling_torque);
    return carried;
}

// Looks up a contact's history in the usual case: the block has not been sorted since the last step, so its lanes'
// histories are adjacent, and they are short. Comparing whole rows is then quicker than gathering. Most contacts are in
// the slot that they had. Of a key that is repeated, only the first slot carries anything.
FORMULA load recall_adjacent(const world *w, global const uint *row, word count, uint likely, word key, mask valid,
                             uint stride) {
    load carried = {zero3(), zero3()};
    uint slot = greatest_lane(count);
    if (likely < slot) {
        global const uint *old = row + likely * stride;
        const word before = likely ? WORDS_IN(old - stride, KEY) : (word)(NONE);
        if (!any_lane(valid & ((likely >= count) | (WORDS_IN(old, KEY) != key) | (before == key))))
            return with_history_row(w, carried, old, valid);
    }
    while (slot-- > 0) {
        global const uint *old = row + slot * stride;
        carried = with_history_row(w, carried, old, valid & (slot < count) & (WORDS_IN(old, KEY) == key));
    }
    return carried;
}

// A facet has brought its own history.
FORMULA load with_facet_loads(const world *w, global const uint *contact, load carried) {
    const word places = WORDS_IN(contact, FACET_COLUMN(w->set));
    if (any_lane(places != NONE)) {
        carried.force = choose3(places != NONE, facet_record(w, places, FACET_FORCE).xyz, carried.force);
        carried.rolling_torque =
            choose3(places != NONE, facet_record(w, places, FACET_TORQUE).xyz, carried.rolling_torque);
    }
    return carried;
}

FORMULA void prefetch_gathering(const world *w, uint first) {
    prefetch_records(path_pairs(w, PATH_SWEEP) + first, 8);
    prefetch_records(path_pairs(w, PATH_DETAIL) + first, 8);
    prefetch_records(body_pairs(w, 0) + first, 8);
    prefetch_records(body_plane(w, 0, BODY_TRAVEL) + first, 4);
    prefetch_columns(movers_of(w, first), MOVER_TRAITS);
    prefetch_columns(gains_of(w, first), GAIN_COLUMNS);
    prefetch_columns(w->state + HOME(first) + RADIUS * SLICE, HISTORY_COUNT + 1 - RADIUS);
    prefetch_records(path_plane(w, PATH_SPIN) + first, 4);
    prefetch(counts_of(w, NEIGHBOUR_ROWS) + first + LANES);
    prefetch(w->identities + first + LANES);
    prefetch(chain(w, FIRST_LINK) + first);
    prefetch(chain(w, FIRST_SCREENING) + first);
    prefetch(flags(w, MAY_LAST) + first + 4 * LANES);
    prefetch(flags(w, FLAGGED_LATE) + first + 4 * LANES);
}

FORMULA void gather_block(const world *w, uint first, real *deepest) {
    const contact_rows rows = contact_rows_of(w, first);
    global const uint *home = w->state + HOME(first);
    global const uint *old_history = w->control->parity ? w->even_history : w->odd_history;
    prefetch_columns(old_history + home[HISTORY_ROW * SLICE],
                     (home[HISTORY_COUNT * SLICE] + 2) * HISTORY_COLUMNS(w->set));
    list_ahead ahead = list_after(w, first);
    bool is_sorted = true;
    const uint slots = write_contacts(w, first, rows, &ahead, deepest, &is_sorted);
    prefetch_gathering(w, first + LANES);
    FOR_EXCHANGES (low, high, is_sorted ? 0 : slots)
        order_two(rows, low, high);

    const word_lanes old_row = {WORDS_IN(home, HISTORY_ROW)};
    const word old_count = WORDS_IN(home, HISTORY_COUNT);
    history_cursor past = history_of(old_history, home);
    const bool adjacent = LANES > 1 && old_row.lane[0] % LANES == 0 &&
                          !any_lane((old_row.all != old_row.lane[0] + LANE_NUMBERS) | (old_count > 16u));
    if (!adjacent)
        read_key(&past);
    resultant sum = no_resultant();
    fabric normals = {zero3(), zero3()};
    word used = 0, previous = NONE;
    for (uint slot = 0; slot < slots; slot++) {
        const word key = WORDS_IN(history_at(rows, slot), KEY);
        if (!any_lane(key != NONE))
            break;
        prefetch_next_row(w, &ahead);
        prefetch_columns(contact_at(rows, slot + ROWS_AHEAD), FRICTION);
        prefetch_columns(history_at(rows, slot + ROWS_AHEAD), ROLLING_TORQUE);
        mask valid = (REALS_IN(contact_at(rows, slot), GAP) < NEVER) & (key != previous);
        load carried = adjacent ? recall_adjacent(w, past.history + old_row.lane[0], old_count, slot, key, valid,
                                                  rows.history_stride)
                                : recall(w, &past, key, valid, rows.history_stride);
        if (w->set.shape_count)
            carried = with_facet_loads(w, contact_at(rows, slot), carried);
        if (w->set.is_wet)
            valid = choose_pulls(w, contact_at(rows, slot), valid, carried.force);
        write_history(w, history_at(rows, slot), carried);
        write1(contact_at(rows, slot), GAP, valid ? REALS_IN(contact_at(rows, slot), GAP) : NEVER);
        const real3 normal = choose3(valid, read3(contact_at(rows, slot), NORMAL), zero3());
        sum = with_load(sum, carried, normal);
        if (w->set.yielding_count) {
            const word places = valid ? facets_in(w, contact_at(rows, slot)) : (word)(NONE);
            const real3 torque = torque_of(carried, normal, REALS_IN(home, RADIUS));
            if (any_lane(places != NONE))
                load_yielding(w, yielding_of(w, places),
                              reaction_to(facet_record(w, places, FACET_ARM).xyz, carried.force, torque), REAL(1.0),
                              REAL(0.0));
        }
        used = valid ? (word)(slot + 1) : used;
        normals = with_normal(normals, normal);
        previous = key;
    }
    WORDS_AT(counts_of(w, CONTACT_ROWS), first) = used;

    const real4 spin = load_records(path_plane(w, PATH_SPIN), first);
    const mover self = {load_paths(w, first).velocity, acceleration_of(w, first), zero3(), spin.xyz, spin.w, REAL(0.0)};
    const body shown =
        body_at_start(REALS_IN(home, RADIUS), unless_fixed(WORDS_IN(home, TRAITS), REALS_IN(home, INVERSE_MASS)),
                      normals, (float)w->set.has_rolling);
    write3(movers_of(w, first), MOVER_VELOCITY, self.start_velocity);
    store_movers(w, first, self);
    sum.rolling_torque = with_external_torque(w, first, sum.rolling_torque);
    store_bodies(w, 0, first, foreseen(shown, self, sum, substep_in(w, 0)));
    if (any_lane(first_tolerance(w, first) > REAL(0.0)))
        w->control->has_blows = 1;
}

STAGE(gather_contacts) {
    if (overflow_of(w, IMPACT_ROUNDS) || is_left_to_few(w, w->control->flagged))
        return;
    real deepest = 0.0f;
    FOR_BLOCKS (first, w->set.count)
        if (any_lane(is_flagged(w, MAY_LAST, first)))
            gather_block(w, first, &deepest);
    tally_greatest(&w->control->start_overlap, deepest, notable_in(w));
}
