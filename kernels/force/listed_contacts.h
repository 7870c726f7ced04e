// The force solver's contacts between spheres on a GPU. Each sphere works out all of its own, in the order of its list,
// and a contact's history lies beside its entry.
#ifndef PRILL_FORCE_LISTED_CONTACTS_H
#define PRILL_FORCE_LISTED_CONTACTS_H

#include "force/contact_forces.h"
#include "force/packed_history.h"

FORMULA global uint *springs_at(const world *w, uint first, uint slot) {
    return w->springs + ROW_HOME(rows_of(w, NEIGHBOUR_ROWS)[first / SLICE] + slot, first, SPRING_WIDTH);
}

// Nothing is summed ahead of a sphere's own turn.
typedef struct {
    uint tests;
    real deepest; // overlap, in diameters of the smaller sphere
} chunk_contacts;

// One work-item counts the tests of a whole slice, to spare the atomics.
FORMULA void begin_contacts(const world *w, uint item, chunk_contacts *chunk) {
    chunk->tests = 0;
    for (uint k = 0; w->step == 0 && item % SLICE == 0 && item < w->set.count && k < SLICE; k++)
        chunk->tests += counts_of(w, NEIGHBOUR_ROWS)[item + k];
    chunk->deepest = 0.0f;
}

FORMULA gathered contacts_of(const world *w, uint item, uint first, half_step_state own, chunk_contacts *chunk) {
    const soft_rows rows = soft_rows_of(w, first);
    global uint *springs = springs_at(w, first, 0);
    gathered all = nothing_gathered();
    for (uint slot = 0; slot < rows.longest; slot++, springs += SPRING_WIDTH * SLICE) {
        const half_step_state other = listed_half_step(w, rows, slot);
        soft_history history = read_soft_history(springs);
        const bearing to = bearing_of(w, half_step_separation(w, own, other), own, other);
        gathered term = contact_terms(!has_trait(own.traits, FIXED) & !has_trait(other.traits, REMOVED),
                                      coefficients_between(w, own.traits, other.traits), soft_pair_of(own, other, to),
                                      to.distance, &history, w->set.dt);
        // The caller divides the deepest overlap by this sphere's diameter, which is enough when a smaller partner
        // reports for itself. A fixed partner reports nothing, so it is done here.
        if (has_trait(other.traits, FIXED) & (other.radius < own.radius) & has_acted(term))
            term.deepest *= own.radius / other.radius;
        all = gathered_with(all, term);
        write_soft_history(springs, history);
    }
    return all;
}

FORMULA void pack_contacts(const world *w, uint item, bool counting) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        for (uint slot = 0; slot < rows.longest; slot++)
            pack_row(w, counting, first, gather_ids(w, rows.entries[slot * SLICE] / LISTED),
                     springs_at(w, first, slot));
    }
}

FORMULA void unpack_contacts(const world *w, uint item) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        history_cursor past = packed_history_of(w, first);
        for (uint slot = 0; slot < rows.longest; slot++)
            write_soft_history(springs_at(w, first, slot),
                               find_history(&past, gather_ids(w, rows.entries[slot * SLICE] / LISTED)));
    }
}

FORMULA void survey_lists(const world *w, uint item) {
}

// A GPU has no use for them.
FORMULA void write_balls(const world *w, uint first, uint parity, moving_sphere own) {
}

#endif
