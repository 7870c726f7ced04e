// Making a chunk's list of pairs on a CPU, and carrying their history from one such list to the next.
#ifndef PRILL_FORCE_PAIR_LISTS_H
#define PRILL_FORCE_PAIR_LISTS_H

#include "force/packed_history.h"
#include "force/pairs.h"
#include "neighbours/predicted_paths.h"

#define PAIR_RECORDS SPRING_RECORDS(SPRING_WIDTH)
#define FOR_PAIR_RECORDS(r) _Pragma("unroll") for (int r = 0; r < PAIR_RECORDS; r++)

// Dense pairs are worked out block by block, so their history lies in rows. Otherwise each pair has its own records.
FORMULA global uint *springs_of_pair(const world *w, uint pair) {
    return w->springs + (w->set.is_dense ? SPRING_WIDTH : 4 * PAIR_RECORDS) * (size_t)pair;
}

FORMULA global uint4 *spring_records(const world *w, uint pair) {
    return (global uint4 *)w->springs + PAIR_RECORDS * (size_t)pair;
}

// `pairs` has a pair's number for each lane.
FORMULA soft_history gather_pair_history(const world *w, volatile const uint *pairs) {
    if (w->set.is_dense)
        return read_soft_history(springs_of_pair(w, pairs[0]));
    spring_columns columns;
    FOR_PAIR_RECORDS (r) {
#define ITEM(k) as_float4(spring_records(w, pairs[k])[r])
        const real4 four = RECORDS_OF(ITEM);
#undef ITEM
        real *to = columns.at + 4 * r;
        to[0] = four.xyz.x, to[1] = four.xyz.y, to[2] = four.xyz.z, to[3] = four.w;
    }
    return history_from(columns);
}

FORMULA void scatter_pair_history(const world *w, volatile const uint *pairs, soft_history history) {
    if (w->set.is_dense) {
        write_soft_history(springs_of_pair(w, pairs[0]), history);
        return;
    }
    const spring_columns columns = columns_of(history);
    FOR_PAIR_RECORDS (r) {
        const record_lanes records = to_records(SPREAD(columns.at + 4 * r), columns.at[4 * r + 3]);
#pragma unroll
        for (uint lane = 0; lane < LANES; lane++)
            spring_records(w, pairs[lane])[r] = as_uint4(records.lane[lane]);
    }
}

// The spheres on one side of a block of pairs.
FORMULA word side_of_pairs(global const uint *pairs, uint side) {
#define ITEM(k) pairs[2 * k + side]
    return (word)(EACH_LANE(ITEM)) / PAIRED;
#undef ITEM
}

enum { BLOCKS_PER_SAMPLE = 8 };

// Tells the host how many of the listed pairs touch, so that it can choose whether they are dense.
FORMULA void survey_lists(const world *w, uint item) {
    word listed = 0, touching = 0;
    FOR_CHUNK(first, w->set.count, BLOCKS_PER_SAMPLE * LANES) {
        const soft_rows rows = soft_rows_of(w, first);
        listed += rows.count;
        touching += count_within_reach(w, first, rows.count);
    }
    atomic_add(&w->control->sampled, sum_of_lanes(listed));
    atomic_add(&w->control->sampled_touching, sum_of_lanes(touching));
}

// Writes the chunk's pairs, and returns how many there are. Each sphere's come in the order of its list.
FORMULA uint write_pairs(const world *w, uint item, global uint *pairs, uint *greatest_id) {
    uint count = 0;
    word greatest_ids = 0;
    FOR_BLOCKS (first, w->set.count) {
        const soft_rows rows = soft_rows_of(w, first);
        const word id = WORDS_AT(w->identities, first), self = (first + LANE_NUMBERS) * PAIRED;
        const word idleness = WORDS_IN(w->state + HOME(first), TRAITS) & (uint)IDLE;
        greatest_ids = max(greatest_ids, id);
        for (uint slot = 0; slot < rows.longest; slot++) {
            const word other = listed_spheres(w, rows, slot), entry = other * PAIRED;
            const word other_id = gather_ids(w, other);
            mask wanted = (slot < rows.count) & lists_pair(w, item, id, other_id, other);
            if (any_lane(wanted & (idleness != 0u))) // two that are fixed, or two ghosts, are no pair
                wanted &= (idleness & gather_column(w, other, TRAITS)) == 0u;
            addresses lower = {id < other_id ? self : entry}, higher = {id < other_id ? entry : self};
            addresses adds = {one_if(wanted)};
#pragma unroll
            for (uint lane = 0; lane < LANES; lane++) {
                pairs[2 * count] = lower.lane[lane];
                pairs[2 * count + 1] = higher.lane[lane];
                count += adds.lane[lane];
            }
        }
    }
    *greatest_id = greatest_lane(greatest_ids);
    return count;
}

enum { MOST_DIGIT_BITS = 11 };

// One pass of a radix sort by the lower id, which keeps the order of equals.
FORMULA void sort_by_digit(const world *w, global const uint *from, global uint *to, uint count, uint shift,
                           uint bits) {
    const uint digits = 1u << bits;
    uint places[1 << MOST_DIGIT_BITS];
#define DIGIT(k) (w->identities[from[2 * k] / PAIRED] >> shift & digits - 1)
    for (uint digit = 0; digit < digits; digit++)
        places[digit] = 0;
    for (uint k = 0; k < count; k++)
        places[DIGIT(k)]++;
    for (uint digit = 0, total = 0; digit < digits; digit++) {
        const uint amount = places[digit];
        places[digit] = total;
        total += amount;
    }
    for (uint k = 0; k < count; k++)
        ((global uint2 *)to)[places[DIGIT(k)]++] = ((global const uint2 *)from)[k];
#undef DIGIT
}

// The pairs' springs are yet to be written, so the sort goes to and fro between the list and their place. The list
// is filled up to a whole block with at least one spare pair.
FORMULA void list_pairs(const world *w, uint item) {
    global pair_span *span = pair_span_of(w, item);
    global uint *pairs = pair_at(w, span->from), *spare = springs_of_pair(w, span->from);
    uint greatest_id;
    const uint count = write_pairs(w, item, pairs, &greatest_id);
    const uint id_bits = 32 - clz(greatest_id), passes = id_bits > 2 * MOST_DIGIT_BITS ? 4 : 2;
    const uint bits = (id_bits + passes - 1) / passes;
    for (uint pass = 0; pass < passes; pass++)
        sort_by_digit(w, pass % 2 ? spare : pairs, pass % 2 ? pairs : spare, count, pass * bits, bits);
    for (uint k = 2 * count; k < 2 * LANES * (count / LANES + 1); k++)
        pairs[k] = 0;
    span->until = span->from + count;
}

FORMULA void unpack_contacts(const world *w, uint item) {
    list_pairs(w, item);
    const pair_span span = *pair_span_of(w, item);
    for (uint pair = span.from; HAS_BONDS && pair < (span.until / LANES + 1) * LANES; pair++)
        w->pair_bonds[pair] = allowance_place(w, pair_at(w, pair)[0] / PAIRED, pair_at(w, pair)[1] / PAIRED);
    for (uint first = span.from; first < span.until; first += LANES) {
        const word_lanes numbers = {first + LANE_NUMBERS};
        const word lower = side_of_pairs(pair_at(w, first), 0), higher = side_of_pairs(pair_at(w, first), 1);
        const mask turns = asks_partner(w, lower);
        history_cursor past = packed_history_at(w, turns ? higher : lower, numbers.all < span.until);
        const word key = gather_ids(w, turns ? lower : higher);
        const soft_history history = find_history(&past, key);
        const mask found = past.key == key;
        scatter_pair_history(w, numbers.lane, turned_round(history, turns & found));
        w->pair_marks[first / LANES] = lane_bits(found);
    }
}

// Both sides of a pair are packed before the next pair, so that each sphere's keys come in order.
FORMULA void pack_contacts(const world *w, uint item, bool counting) {
    const pair_span span = *pair_span_of(w, item);
    for (uint first = span.from; first < span.until; first += LANES) {
        if (!w->set.is_dense && !w->pair_marks[first / LANES])
            continue;
        const word_lanes numbers = {first + LANE_NUMBERS};
        const soft_history history = gather_pair_history(w, numbers.lane);
        lane_histories sides[2];
        split_by_lane(history, sides);
        split_by_lane(turned_round(history, (mask)(-1)), sides + 1);
        FOR_LANES (lane, lane_bits(is_remembered(history))) {
            global const uint *pair = pair_at(w, first + lane);
#pragma unroll
            for (uint side = 0; side < 2; side++) {
                const uint sphere = pair[side] / PAIRED;
                if (sphere - item * CHUNK < CHUNK && !(w->state[HOME(sphere) + TRAITS * SLICE] & FIXED))
                    pack_entry(w, counting, sphere, w->identities[pair[!side] / PAIRED], sides + side, lane);
            }
        }
    }
}

#endif
