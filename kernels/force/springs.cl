// Carrying the force solver's history across a sort. The entries that remember anything are packed with their partners'
// keys, in the form that the impulse solver keeps its history in, and are then looked up for the new lists.
#include "core/history.h"
#include "force/half_step.h"
#include "neighbours/predicted_paths.h"
#include "walls/near_walls.h"

FORMULA word key_at(const world *w, soft_rows rows, uint slot) {
    const word entry = WORDS_IN(rows.entries, slot);
    return slot < rows.longest ? gather_ids(w, entry / LISTED) : entry;
}

FORMULA uint first_own_column(const world *w) {
    return SPRING_COLUMNS(w->set) - OWN_COLUMNS(w->set);
}

FORMULA mask remembers(const world *w, global const uint *home) {
    mask is_any = is_stretched(read3(home, 0), w->set.has_rolling ? read3(home, 3) : zero3());
    for (uint column = first_own_column(w); column < SPRING_COLUMNS(w->set); column++)
        is_any |= REALS_IN(home, column) != REAL(0.0);
    return is_any;
}

// Counts the entries that have a history. The packed history will overwrite the neighbour records, so if those are
// newer than the state (a nonzero phase), they are first copied to it.
STAGE(count_springs) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        if (phase) {
            const recorded own = own_records(rows, first);
            write_state(w->state + HOME(first), own.sphere, own.spin);
        }
        word count = 0;
        for (uint slot = 0; slot < rows.longest + rows.walls; slot++)
            count += one_if(remembers(w, springs_at(w, rows, slot)));
        WORDS_AT(counts_of(w, CONTACT_ROWS), first) = count;
    }
}

STAGE(pack_springs) {
    const uint stride = HISTORY_COLUMNS(w->set) * SLICE;
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        word_lanes at = {first_history(w, first) + LANE_NUMBERS};
        WORDS_IN(w->state + HOME(first), HISTORY_ROW) = at.all;
        WORDS_IN(w->state + HOME(first), HISTORY_COUNT) = WORDS_AT(counts_of(w, CONTACT_ROWS), first);
        for (uint slot = 0; slot < rows.longest + rows.walls; slot++) {
            global const uint *home = springs_at(w, rows, slot);
            const word_lanes key = {key_at(w, rows, slot)};
            FOR_LANES (lane, lane_bits(remembers(w, home))) {
                global uint *packed = w->even_history + at.lane[lane];
                packed[KEY * SLICE] = key.lane[lane];
                for (uint column = 0; column < SPRING_COLUMNS(w->set); column++)
                    packed[(FORCE + column) * SLICE] = home[column * SLICE + lane];
                at.lane[lane] += stride;
            }
        }
    }
}

// Fills an entry's springs, which hold its key until now, from the packed history.
FORMULA void unpack_springs(const world *w, history_cursor *past, global uint *home, mask valid) {
    const word key = WORDS_IN(home, 0);
    const load kept = recall(w, past, key, valid, HISTORY_COLUMNS(w->set) * SLICE);
    write3(home, 0, kept.force);
    if (w->set.has_rolling)
        write3(home, 3, kept.rolling_torque);
    for (uint column = first_own_column(w); column < SPRING_COLUMNS(w->set); column++)
        write1(home, column, recall1(past, FORCE + column, valid & (past->key == key)));
}

// Puts each list in order of id and, under the force solver, gives it its springs.
STAGE(order_neighbours) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        if (!w->set.is_soft) {
            FOR_EXCHANGES (low, high, rows.longest)
                swap_where((high < rows.count) & (key_at(w, rows, high) < key_at(w, rows, low)),
                           rows.entries + low * SLICE, rows.entries + high * SLICE, 0);
            continue;
        }
        predict_paths(w, first);
        // The springs are about to be written, so until then their place can hold the keys.
        for (uint slot = 0; slot < rows.longest + rows.walls; slot++)
            WORDS_IN(springs_at(w, rows, slot), 0) = key_at(w, rows, slot);
        FOR_EXCHANGES (low, high, rows.longest) {
            global uint *low_key = springs_at(w, rows, low), *high_key = springs_at(w, rows, high);
            const mask swap = (high < rows.count) & (WORDS_IN(high_key, 0) < WORDS_IN(low_key, 0));
            swap_where(swap, low_key, high_key, 0);
            swap_where(swap, rows.entries + low * SLICE, rows.entries + high * SLICE, 0);
        }
        history_cursor past = history_of(w->even_history, w->state + HOME(first));
        read_key(&past);
        for (uint slot = 0; slot < rows.longest + rows.walls; slot++)
            unpack_springs(w, &past, springs_at(w, rows, slot), (slot < rows.count) | ((word)(slot) >= rows.longest));
    }
}
