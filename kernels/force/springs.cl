// Carrying the force solver's springs across a sort. Those that are stretched are packed with their partners' keys, in
// the form that the impulse solver keeps its loads in, and are then looked up for the new lists.
#include "core/history.h"
#include "force/half_step.h"
#include "neighbours/predicted_paths.h"
#include "walls/near_walls.h"

FORMULA word key_at(const world *w, soft_rows rows, uint slot) {
    const word entry = WORDS_IN(rows.entries, slot);
    return slot < rows.longest ? gather_ids(w, entry / LISTED) : entry;
}

// The packed springs will take the records' place, so this also brings the state up to date from those.
STAGE(count_springs) {
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        const recorded own = own_records(rows, first);
        write_state(w->state + HOME(first), own.sphere, own.spin);
        word count = 0;
        for (uint slot = 0; slot < rows.longest + rows.walls; slot++)
            count += one_if(is_stretched(read_springs(springs_at(w, rows, slot), w->set.has_rolling)));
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
            FOR_LANES (lane, lane_bits(is_stretched(read_springs(home, w->set.has_rolling)))) {
                global uint *packed = w->even_history + at.lane[lane];
                packed[KEY * SLICE] = key.lane[lane];
                for (uint column = 0; column < SPRING_COLUMNS(w->set); column++)
                    packed[(FORCE + column) * SLICE] = home[column * SLICE + lane];
                at.lane[lane] += stride;
            }
        }
    }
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
        for (uint slot = 0; slot < rows.longest + rows.walls; slot++) {
            const mask valid = (slot < rows.count) | ((word)(slot) >= rows.longest);
            const load kept =
                recall(w, &past, WORDS_IN(springs_at(w, rows, slot), 0), valid, HISTORY_COLUMNS(w->set) * SLICE);
            const springs stretch = {kept.force, kept.rolling_torque};
            write_springs(springs_at(w, rows, slot), w->set.has_rolling, stretch);
        }
    }
}
