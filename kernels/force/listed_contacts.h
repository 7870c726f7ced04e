// The force solver's contacts between spheres on a GPU. Each sphere works out all of its own, in the order of its list.
//
// A contact's history is stored once, as its sphere of lower id sees it. That sphere owns it: both read it, and the
// owner writes it for the next step, in the other of two places. Beside each entry of a list lies the pair's number.
#ifndef PRILL_FORCE_LISTED_CONTACTS_H
#define PRILL_FORCE_LISTED_CONTACTS_H

#include "force/contact_forces.h"
#include "force/packed_history.h"

FORMULA global uint *springs_of_pair(const world *w, uint pair, uint parity) {
    return w->springs + (pair + (pair / SLICE + parity) * SLICE) * SPRING_WIDTH;
}

FORMULA soft_history read_pair_history(const world *w, uint pair, bool is_owner) {
    if (pair == NONE)
        return no_history();
    spring_columns columns;
    FOR_SPRING_COLUMNS (k)
        columns.at[k] = as_float(springs_of_pair(w, pair, parity_of(w))[k]);
    return turned_round(history_from(columns), !is_owner);
}

FORMULA void write_pair_history(const world *w, uint pair, uint parity, soft_history history) {
    const spring_columns columns = columns_of(history);
    FOR_SPRING_COLUMNS (k)
        springs_of_pair(w, pair, parity)[k] = as_uint(columns.at[k]);
}

// Nothing is summed ahead of a sphere's own turn.
typedef struct {
    real deepest; // overlap, in diameters of the smaller sphere
} chunk_contacts;

FORMULA void begin_contacts(const world *w, uint item, chunk_contacts *chunk) {
    chunk->deepest = 0.0f;
}

// One work-item counts the tests of a whole slice, to spare the atomics.
FORMULA uint count_tests(const world *w, uint item) {
    uint tests = 0;
    for (uint k = 0; item % SLICE == 0 && item < w->set.count && k < SLICE; k++)
        tests += counts_of(w, NEIGHBOUR_ROWS)[item + k];
    return tests;
}

// A fixed sphere works out its contacts too, since it may own their history.
FORMULA gathered contacts_of(const world *w, uint item, uint first, chunk_contacts *chunk) {
    const half_step_state own = at_half_step(w, own_records(w, first));
    const soft_rows rows = soft_rows_of(w, first);
    gathered all = nothing_gathered();
    for (uint place = entry_place(rows, 0); place != entry_place(rows, rows.count); place += SLICE) {
        const half_step_state other = listed_half_step(w, place);
        const uint pair = w->pairs[place];
        const bool is_owner = own.id < other.id;
        soft_history history = read_pair_history(w, pair, is_owner);
        const bearing to = bearing_of(w, half_step_separation(w, own, other), own, other);
        const mask may_act =
            !has_trait(own.traits & other.traits, FIXED) & !has_trait(own.traits | other.traits, REMOVED);
        soft_pair both = soft_pair_of(own, other, to);
        if (HAS_BONDS)
            both.overlap -= as_float(w->bonds[w->pair_bonds[place]]);
        if (w->set.deforms) {
            both.own.velocity = half_step_velocity(w, own, other);
            both.other.velocity = zero3();
        }
        const coefficients with = coefficients_between(w, own.traits, other.traits);
        both = with_met_masses(w, may_act, with, both, first, w->neighbours[place] / LISTED, true, &history);
        all = gathered_with(all, contact_terms(may_act, with, both, to.distance, &history, w->set.dt));
        if (is_owner)
            write_pair_history(w, pair, !parity_of(w), history);
    }
    return all;
}

FORMULA uint listed_id(const world *w, soft_rows rows, uint slot) {
    return w->identities[listed_spheres(w, rows, slot)];
}

// A fixed sphere remembers nothing.
FORMULA void pack_contacts(const world *w, uint item, bool counting) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        const bool is_fixed = has_trait(gather_column(w, first, TRAITS), FIXED);
        for (uint slot = 0; !is_fixed && slot < rows.count; slot++) {
            const uint id = listed_id(w, rows, slot);
            pack_row(w, counting, first, id,
                     read_pair_history(w, w->pairs[entry_place(rows, slot)], w->identities[first] < id));
        }
    }
}

// Turns each sphere's count of the pairs that it owns into the number of the first.
FORMULA void survey_lists(const world *w, uint item) {
    if (item % SLICE || item >= w->set.count)
        return;
    global uint *owned = counts_of(w, CONTACT_ROWS) + item;
    uint total = 0;
    for (uint k = 0; k < SLICE; k++)
        total += owned[k];
    uint next = SLICE * atomic_add(&w->control->pair_blocks, (total + SLICE - 1) / SLICE);
    for (uint k = 0; k < SLICE; k++) {
        const uint count = owned[k];
        owned[k] = next;
        next += count;
    }
}

// A sphere's own pairs end its list, and are numbered from there.
FORMULA uint owned_pair(const world *w, uint owner, soft_rows rows, uint slot) {
    return counts_of(w, CONTACT_ROWS)[owner] + rows.count - 1 - slot;
}

// By bisection of the owner's list. Rounding may have left a pair at the lists' very edge out of that one. It then has
// no number, and needs none: it cannot touch while they last.
FORMULA uint pair_with(const world *w, uint owner, uint id) {
    const soft_rows rows = soft_rows_of(w, owner);
    uint low = 0;
    for (uint high = rows.count; low < high;) {
        const uint middle = (low + high) / 2;
        if (listed_id(w, rows, middle) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < rows.count && listed_id(w, rows, low) == id ? owned_pair(w, owner, rows, low) : NONE;
}

FORMULA void unpack_contacts(const world *w, uint item) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        const uint id = w->identities[first];
        const bool turns = asks_partner(w, first);
        history_cursor past = packed_history_of(w, first);
        for (uint slot = 0; slot < rows.count; slot++) {
            const uint other = listed_spheres(w, rows, slot), other_id = w->identities[other];
            const uint pair = id < other_id ? owned_pair(w, first, rows, slot) : pair_with(w, other, id);
            w->pairs[entry_place(rows, slot)] = pair;
            if (HAS_BONDS)
                w->pair_bonds[entry_place(rows, slot)] = allowance_place(w, first, other);
            if (id > other_id)
                continue;
            if (turns)
                past = packed_history_at(w, other, true);
            write_pair_history(w, pair, parity_of(w), turned_round(find_history(&past, turns ? id : other_id), turns));
        }
    }
}

// A GPU has no use for these two.
FORMULA void prefetch_integration(const world *w, uint first) {
}

FORMULA void write_balls(const world *w, uint first, uint parity, moving_sphere own) {
}

#endif
