// Finding this step's lasting contacts, and the loads that they carried in the last. Both spheres of a pair must have
// been flagged by the search, so that both, or neither, hold the contact.
#include "candidates.h"
#include "contacts.h"

FORMULA candidates settling_candidates(const world *w, uint first) {
    const mask fixed = has_trait(WORDS_IN(w->state + HOME(first), TRAITS), FIXED);
    return candidates_of_block(w, first, is_flagged(w, MAY_LAST, first) & !fixed);
}

// An upper bound, from the quick test alone.
STAGE(count_contacts) {
    FOR_BLOCKS (first, w->set.count) {
        uint slots = 0;
        if (any_lane(is_flagged(w, MAY_LAST, first)))
            for (candidates c = settling_candidates(w, first); next_candidate(w, &c);)
                slots++;
        WORDS_AT(counts_of(w, CONTACT_ROWS), first) = slots;
    }
}

FORMULA uint write_partners(const world *w, uint first, contact_rows rows) {
    uint slots = 0;
    for (candidates c = settling_candidates(w, first); next_candidate(w, &c);) {
        word traits;
        mask lasting = meet_candidate(w, &c, &traits).lasting_if_last;
        lasting &= c.valid;
        if (!any_lane(lasting))
            continue;
        if (!c.is_wall)
            lasting &= gather_bytes(flags(w, MAY_LAST), c.name) != 0u;
        WORDS_IN(load_at(rows, slots), KEY) = lasting ? key_of_candidate(w, &c) : (word)(NONE);
        WORDS_IN(contact_at(rows, slots), PARTNER) = c.name;
        slots++;
    }
    return slots;
}

FORMULA void order_two(contact_rows rows, uint low, uint high) {
    const word low_key = WORDS_IN(load_at(rows, low), KEY), high_key = WORDS_IN(load_at(rows, high), KEY);
    const word low_name = WORDS_IN(contact_at(rows, low), PARTNER),
               high_name = WORDS_IN(contact_at(rows, high), PARTNER);
    const mask swap = high_key < low_key;
    WORDS_IN(load_at(rows, low), KEY) = swap ? high_key : low_key;
    WORDS_IN(load_at(rows, high), KEY) = swap ? low_key : high_key;
    WORDS_IN(contact_at(rows, low), PARTNER) = swap ? high_name : low_name;
    WORDS_IN(contact_at(rows, high), PARTNER) = swap ? low_name : high_name;
}

// A bitonic network: its comparisons do not depend on the keys, so all lanes sort at once.
FORMULA void sort_partners(contact_rows rows, uint slots) {
    for (uint size = 2; size < 2 * slots; size *= 2) {
        for (uint distance = size / 2; distance > 0; distance /= 2) {
            const uint flip = distance == size / 2 ? size - 1 : distance;
            for (uint high = distance; high < slots; high = (high + 1) | distance)
                order_two(rows, high ^ flip, high);
        }
    }
}

// A place in each lane's loads of the last step, which only moves forward.
typedef struct {
    global const uint *loads;
    word at, left, key;
} history;

FORMULA void read_key(history *past) {
    const mask more = past->left > 0u;
    past->key = more ? gather_words(past->loads, more ? past->at : (word)(0)) : (word)(NONE);
}

FORMULA real3 recall3(const history *past, uint column, mask found) {
    const word at = found ? past->at : (word)(0);
    return choose3(found,
                   make3(as_real(gather_words(past->loads + column * SLICE, at)),
                         as_real(gather_words(past->loads + (column + 1) * SLICE, at)),
                         as_real(gather_words(past->loads + (column + 2) * SLICE, at))),
                   zero3());
}

FORMULA load recall(const world *w, history *past, word key, mask valid, uint stride) {
    for (mask behind; any_lane(behind = valid & (past->key < key)); read_key(past)) {
        past->at += one_if(behind) * stride;
        past->left -= one_if(behind);
    }
    const mask found = valid & (past->key == key);
    load carried = {zero3(), zero3()};
    if (any_lane(found)) {
        carried.force = recall3(past, FORCE, found);
        if (w->set.has_rolling)
            carried.rolling_torque = recall3(past, ROLLING_TORQUE, found);
    }
    return carried;
}

FORMULA contact_shape write_contact(const world *w, global uint *home, path own, word id, word key, word name,
                                    mask valid) {
    const partner with = gather_partners(w, own, valid ? name : (word)(w->set.stored));
    contact_shape shape = shape_between(with.pair, periods_of(w), w->set.dt, id, key, w->set.depth_axis);
    const contact_shape flat = shape_on_plane(with.pair, with.wall_normal);
    shape.normal = choose3(valid, choose3(with.is_wall, flat.normal, shape.normal), zero3());
    shape.gap = valid ? (with.is_wall ? flat.gap : shape.gap) : NEVER;
    const real3 coefficients = surface_between(w, own.traits, with.other.traits);
    WORDS_IN(home, PARTNER) = with.record;
    write3(home, NORMAL, shape.normal);
    REALS_IN(home, GAP) = shape.gap;
    REALS_IN(home, FRICTION) = coefficients.y;
    if (w->set.has_rolling)
        REALS_IN(home, ROLLING_FRICTION) = coefficients.z;
    return shape;
}

FORMULA void gather_block(const world *w, uint first) {
    const contact_rows rows = contact_rows_of(w, first);
    const uint slots = write_partners(w, first, rows);
    sort_partners(rows, slots);

    global const uint *home = w->state + HOME(first);
    const path own = load_paths(w, first);
    history past = {w->control->parity ? w->even_loads : w->odd_loads, WORDS_IN(home, HISTORY_ROW),
                    WORDS_IN(home, HISTORY_COUNT), (word)(NONE)};
    read_key(&past);
    resultant sum = no_resultant();
    word used = 0, contacts = 0, previous = NONE;
    for (uint slot = 0; slot < slots; slot++) {
        const word key = WORDS_IN(load_at(rows, slot), KEY);
        if (!any_lane(key != NONE))
            break;
        const mask valid = (key != NONE) & (key != previous);
        const contact_shape shape = write_contact(w, contact_at(rows, slot), own, WORDS_IN(home, ID), key,
                                                  WORDS_IN(contact_at(rows, slot), PARTNER), valid);
        const load carried = recall(w, &past, key, valid, rows.load_stride);
        write_load(w, load_at(rows, slot), carried);
        sum = with_load(sum, carried, shape.normal);
        used += one_if(key != NONE);
        contacts += one_if(valid);
        previous = key;
    }
    WORDS_AT(counts_of(w, CONTACT_ROWS), first) = used;
    const body shown = body_at_start(own.radius, REALS_IN(home, INVERSE_MASS), real_from_word(contacts));
    store_bodies(w, 0, first, foreseen(shown, load_movers(w, first, zero3()), sum, substep_in(w, 0)));
}

STAGE(gather_contacts) {
    if (overflow_of(w))
        return;
    FOR_BLOCKS (first, w->set.count)
        if (any_lane(is_flagged(w, MAY_LAST, first)))
            gather_block(w, first);
}
