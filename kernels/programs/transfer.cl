// Reading and changing some of the spheres, or some of their columns, between steps.
//
// Sorts move spheres, and no table follows them. Each kernel looks at the id in every slot instead, and searches for it
// among the chosen ids. That reads one word a sphere, and costs nothing in a world that is never changed.
enum { ENGINE_LANES = LANES };
#undef LANES
#define LANES 1
#define SLICE SLICE_FOR((uint)ENGINE_LANES)
#include "layout/transfer.h"

#define TRANSFER_KERNEL(name)                                                                                          \
    kernel void name(const transfer_settings set, global uint *state, global uint *optional, global uint *history,     \
                     global const uint *ids, global uint *words)

#define FOR_SLOTS(slot)                                                                                                \
    for (uint slot = get_global_id(0) * set.chunk, end = min(slot + set.chunk, set.slots); slot < end; slot++)

#define STATE(slot, column) state[HOME_FOR(slot, SLICE) + (column)*SLICE]
#define OPTIONAL(slot, column) optional[HOME_AMONG(slot, SLICE, set.optional_width) + (column)*SLICE]

// The id's place among the chosen, or NONE.
FORMULA uint rank_of(uint id, global const uint *ids, uint chosen, uint first_id, bool is_listed) {
    if (!is_listed || id < first_id)
        return id - first_id < chosen ? id - first_id : NONE;
    uint low = 0;
    for (uint high = min(chosen, id - first_id + 1); high - low > 1;) {
        const uint middle = (low + high) / 2;
        if (ids[middle] <= id)
            low = middle;
        else
            high = middle;
    }
    return ids[low] == id ? low : NONE;
}

// Runs its statement for each chosen sphere, with `next` at the first of its words.
#define FOR_CHOSEN(slot, next)                                                                                         \
    FOR_SLOTS (slot)                                                                                                   \
        for (uint rank = rank_of(STATE(slot, ID), ids, set.chosen, set.first_id, set.is_listed),                       \
                  next = rank * (popcount(set.state_words) + popcount(set.optional_words));                            \
             rank != NONE && !(STATE(slot, TRAITS) & REMOVED); rank = NONE)

TRANSFER_KERNEL(read_words) {
    FOR_CHOSEN (slot, next) {
        FOR_LANES (column, set.state_words)
            words[next++] = STATE(slot, column);
        FOR_LANES (column, set.optional_words)
            words[next++] = OPTIONAL(slot, column);
    }
}

// A sphere that is fixed, as a removed one is too, comes to rest.
TRANSFER_KERNEL(write_words) {
    FOR_CHOSEN (slot, next) {
        FOR_LANES (column, set.state_words)
            STATE(slot, column) = words[next++] | (column == TRAITS ? STATE(slot, TRAITS) & set.kept_traits : 0);
        FOR_LANES (column, set.optional_words)
            OPTIONAL(slot, column) = words[next++];
        for (uint column = VELOCITY; column <= SPIN_LAST && STATE(slot, TRAITS) & FIXED; column++)
            STATE(slot, column) = 0;
    }
}

// Lists the removed spheres that have not been listed before. Their slots then hold nothing, as padding does.
TRANSFER_KERNEL(collect_leavers) {
    FOR_SLOTS (slot) {
        if ((STATE(slot, TRAITS) & UNCOUNTED) != REMOVED || !STATE(slot, ID))
            continue;
        const uint place = atomic_inc(words);
        if (place >= set.capacity)
            continue;
        global uint *leaver = words + LIST_HEAD + place * LEAVER_WORDS;
        leaver[LEAVER_ID] = STATE(slot, ID);
        leaver[LEAVER_VIRIAL] = STATE(slot, VIRIAL);
        leaver[LEAVER_VIRIAL_REMAINDER] = STATE(slot, VIRIAL_REMAINDER);
        STATE(slot, ID) = STATE(slot, VIRIAL) = STATE(slot, VIRIAL_REMAINDER) = 0;
    }
}

// The margin is for rounding: the host tests those that are found exactly.
FORMULA bool is_within(float coordinate, float radius, float middle, float half_size, float period) {
    const float offset = coordinate - middle;
    const float nearest = period > 0 ? offset - period * rint(offset / period) : offset;
    return fabs(nearest) <= half_size + radius + 0x1p-18f * (fabs(coordinate) + fabs(middle) + half_size + period);
}

// Lists the ids and slots of the spheres that reach into a box, or into a periodic image of it.
TRANSFER_KERNEL(find_within) {
#define ALONG(axis)                                                                                                    \
    is_within(as_float(STATE(slot, POSITION + axis)), as_float(STATE(slot, RADIUS)), set.middle[axis],                 \
              set.half_size[axis], set.period[axis])
    FOR_SLOTS (slot) {
        if (!ALONG(2) || !ALONG(1) || !ALONG(0) || STATE(slot, TRAITS) & UNCOUNTED)
            continue;
        const uint place = atomic_inc(words);
        if (place < set.capacity)
            vstore2((uint2)(STATE(slot, ID), slot), place, words + LIST_HEAD);
    }
}

FORMULA void swap_entries(global uint *one, global uint *other, uint width) {
    for (uint column = 0; column < width; column++) {
        const uint kept = one[column * SLICE];
        one[column * SLICE] = other[column * SLICE];
        other[column * SLICE] = kept;
    }
}

// A plane that begins or ceases to move gets another key. Each sphere's history must then be put in order again.
TRANSFER_KERNEL(renew_wall_keys) {
    const uint stride = set.history_width * SLICE;
    FOR_SLOTS (slot) {
        if (STATE(slot, TRAITS) & REMOVED)
            continue;
        global uint *first = history + STATE(slot, HISTORY_ROW);
        for (uint k = 0; k < STATE(slot, HISTORY_COUNT); k++) {
            global uint *entry = first + k * stride;
            if (*entry >= FIRST_WALL_KEY && *entry != NONE && wall_of_key(*entry) == set.wall)
                *entry = set.new_key;
            for (; entry > first && *entry < *(entry - stride); entry -= stride)
                swap_entries(entry, entry - stride, set.history_width);
        }
    }
}
