// A radix sort from the most significant bits down. qsort would take longer than finding the meetings does.
#include "meeting/order.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BINS = 1024, FEW_ITEMS = 24 };

// Items to be sorted, and as much room again.
typedef struct stretch {
    prill_encounter *items, *spare;
    size_t count;
} stretch;

// A stretch that has been dealt into bins, which are in order among themselves.
typedef struct dealt {
    stretch whole;
    size_t bins;
    size_t ends[MOST_BINS];
} dealt;

// Times are not negative, so they are in the order of their bits. A zero may have a sign.
static inline uint64_t key_of(const prill_encounter *item, bool by_time) {
    uint64_t bits;
    memcpy(&bits, &item->time, sizeof bits);
    return by_time ? bits & INT64_MAX : (uint64_t)item->first << 32 | item->second;
}

static inline bool precedes(const prill_encounter *a, const prill_encounter *b) {
    return a->time != b->time ? a->time < b->time : key_of(a, false) < key_of(b, false);
}

static void sort_by_insertion(prill_encounter *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const prill_encounter item = items[i];
        size_t place = i;
        for (; place && precedes(&item, &items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

// How far the keys range above the lowest.
static uint64_t span_of_keys(stretch part, bool by_time, uint64_t *lowest) {
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t i = 0; i < part.count; i++) {
        const uint64_t key = key_of(&part.items[i], by_time);
        low = key < low ? key : low;
        high = key > high ? key : high;
    }
    *lowest = low;
    return high - low;
}

// Deals by time, or by the indices if all times are the same. Leaves no bins if the stretch is then in order.
static void deal(stretch part, dealt *into) {
    into->whole = part;
    into->bins = 0;
    if (part.count <= FEW_ITEMS) {
        sort_by_insertion(part.items, part.count);
        return;
    }
    uint64_t lowest, span = span_of_keys(part, true, &lowest);
    const bool by_time = span > 0;
    if (!by_time && !(span = span_of_keys(part, false, &lowest)))
        return;
    int shift = 0;
    while (span >> shift >= (part.count < MOST_BINS ? part.count : MOST_BINS))
        shift++;
    into->bins = (span >> shift) + 1;
    memset(into->ends, 0, into->bins * sizeof *into->ends);
    for (size_t i = 0; i < part.count; i++)
        into->ends[(key_of(&part.items[i], by_time) - lowest) >> shift]++;
    for (size_t bin = 0, start = 0; bin < into->bins; bin++) {
        const size_t count = into->ends[bin];
        into->ends[bin] = start;
        start += count;
    }
    for (size_t i = 0; i < part.count; i++)
        part.spare[into->ends[(key_of(&part.items[i], by_time) - lowest) >> shift]++] = part.items[i];
    memcpy(part.items, part.spare, part.count * sizeof *part.items);
}

// Each level takes at least three bits off the 128 of the keys, which bounds the recursion.
static void sort_bin(void *subject, size_t bin) {
    const dealt *outer = subject;
    const size_t start = bin ? outer->ends[bin - 1] : 0;
    dealt inner;
    deal((stretch){outer->whole.items + start, outer->whole.spare + start, outer->ends[bin] - start}, &inner);
    for (size_t i = 0; i < inner.bins; i++)
        sort_bin(&inner, i);
}

static void drop_misses(encounter_array *found) {
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        found->items[kept] = found->items[i];
        kept += isnan(found->items[i].time) ? 0u : 1u;
    }
    found->count = kept;
}

// A pair that was listed twice has one time, so sorting has brought its copies together.
static void drop_copies(encounter_array *found) {
    size_t kept = 0;
    uint64_t last = 0; // no pair has this key
    for (size_t i = 0; i < found->count; i++) {
        const uint64_t key = key_of(&found->items[i], false);
        found->items[kept] = found->items[i];
        kept += key != last;
        last = key;
    }
    found->count = kept;
}

prill_status keep_meetings_in_order(encounter_array *found, thread_pool *threads, prill_error *error) {
    drop_misses(found);
    prill_encounter *spare;
    TRY(ALLOCATE(spare, found->count, error));
    dealt top;
    deal((stretch){found->items, spare, found->count}, &top);
    thread_pool_run(threads, sort_bin, &top, top.bins);
    free(spare);
    drop_copies(found);
    return PRILL_OK;
}
