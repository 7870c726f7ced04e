// Carrying the force solver's history across a sort.
#include "force/sphere_contacts.h"
#include "walls/near_walls.h"

FORMULA void pack_all(const world *w, uint item, bool counting) {
    pack_contacts(w, item, counting);
    FOR_BLOCKS (first, w->set.count) {
        const wall_rows rows = wall_rows_of(w, first);
        for (uint slot = 0; slot < rows.count; slot++)
            pack_row(w, counting, first, WORDS_IN(wall_row(rows, slot), KEY),
                     read_soft_history(wall_springs(rows, slot)));
    }
}

// Counts the contacts that have a history. The packed history will overwrite the neighbour records, so if those are
// newer than the state (a nonzero phase), they are first copied to it.
STAGE(count_springs) {
    FOR_BLOCKS (first, w->set.count) {
        if (phase) {
            const recorded own = own_records(w, first);
            write_state(w->state + HOME(first), own.sphere, own.spin);
        }
        WORDS_AT(counts_of(w, CONTACT_ROWS), first) = 0;
    }
    pack_all(w, item, true);
}

STAGE(pack_springs) {
    FOR_BLOCKS (first, w->set.count) {
        WORDS_IN(w->state + HOME(first), HISTORY_ROW) = first_history(w, first) + LANE_NUMBERS;
        WORDS_IN(w->state + HOME(first), HISTORY_COUNT) = 0;
    }
    pack_all(w, item, false);
}

STAGE(count_walls) {
    survey_lists(w, item);
    FOR_BLOCKS (first, w->set.count)
        WORDS_AT(counts_of(w, WALL_ROWS), first) = find_walls(w, first, 0);
}

// Lists the walls, and gives every contact in the new lists its history.
STAGE(unpack_springs) {
    unpack_contacts(w, item);
    FOR_BLOCKS (first, w->set.count) {
        wall_rows rows = wall_rows_of(w, first);
        if (!rows.count)
            continue;
        WORDS_AT(counts_of(w, WALL_ROWS), first) = rows.count = find_walls(w, first, rows.first);
        history_cursor past = packed_history_of(w, first);
        for (uint slot = 0; slot < rows.count; slot++)
            write_soft_history(wall_springs(rows, slot), find_history(&past, WORDS_IN(wall_row(rows, slot), KEY)));
    }
}
