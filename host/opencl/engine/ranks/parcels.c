// Sending whole spheres from one rank's device to other ranks' hosts.
#include "opencl/engine/ranks/ranks.h"

#include <stdlib.h>

enum { ENTRIES_PER_ROUND = 1 << 15 };

static size_t words_with_history(const engine *self, size_t entries) {
    return COLUMNS + self->set.optional_width + entries * HISTORY_COLUMNS(self->set);
}

size_t words_of_parcel(const engine *self, const uint32_t *parcel) {
    return words_with_history(self, parcel[HISTORY_COUNT]);
}

prill_status run_on_words(engine *self, stage which, uint32_t phase, const word_array *words, size_t room,
                          prill_error *error) {
    TRY(reserve_parcels(self, words->count + room, error));
    TRY(buffer_write(&self->device, BUFFER(self, parcels), words->items, 4 * words->count, error));
    return launch_over(self, which, phase, which == STAGE_lead_with_border ? self->set.stored : words->items[0], error);
}

typedef struct delivery {
    uint32_t rank, slot, words;
} delivery;

typedef struct shipping {
    engine *self;
    shipment how;
    uint32_t *addressees;
    size_t *counts, *next; // of words, by rank
    border_array sent;
    ARRAY(delivery) deliveries;
    word_array labels, packed, received;
} shipping;

// A round takes entries from all over the list. Those that lie together would all go to one rank, and swamp it.
static prill_status address_round(shipping *work, const border_array *entries, size_t round, size_t rounds,
                                  prill_error *error) {
    work->sent.count = work->deliveries.count = 0;
    for (size_t rank = 0; rank < ranks_of(work->self)->size; rank++)
        work->counts[rank] = 0;
    for (size_t i = round; i < entries->count; i += rounds) {
        const border_entry *entry = &entries->items[i];
        const size_t words = words_with_history(work->self, work->how.with_history ? entry->history_count : 0);
        const size_t count = work->how.address(work->how.context, entry, work->addressees);
        for (size_t k = 0; k < count; k++) {
            TRY(ARRAY_PUSH(work->deliveries, ((delivery){work->addressees[k], entry->slot, (uint32_t)words}), error));
            work->counts[work->addressees[k]] += words;
        }
        if (count)
            TRY(ARRAY_PUSH(work->sent, *entry, error));
    }
    return PRILL_OK;
}

// The parcels come to lie in order of rank.
static prill_status pack_round(shipping *work, prill_error *error) {
    engine *self = work->self;
    const size_t count = work->deliveries.count, first = 1 + 2 * count;
    size_t total = 0;
    for (size_t rank = 0; rank < ranks_of(self)->size; total += work->counts[rank++])
        work->next[rank] = first + total;
    TRY(ARRAY_RESERVE(work->labels, first, error));
    TRY(ARRAY_RESERVE(work->packed, total, error));
    work->labels.count = first;
    work->labels.items[0] = (uint32_t)count;
    for (size_t k = 0; k < count; k++) {
        const delivery own = work->deliveries.items[k];
        ((parcel_label *)(work->labels.items + 1))[k] = (parcel_label){own.slot, (uint32_t)work->next[own.rank]};
        work->next[own.rank] += own.words;
    }
    if (count)
        TRY(run_on_words(self, STAGE_pack_parcels, work->how.with_history, &work->labels, total, error));
    return buffer_read_at(&self->device, BUFFER(self, parcels), 4 * first, work->packed.items, 4 * total, error);
}

static prill_status ship(shipping *work, const border_array *entries, prill_error *error) {
    communicator *ranks = ranks_of(work->self);
    TRY(ALLOCATE(work->addressees, ranks->size, error));
    TRY(ALLOCATE(work->counts, ranks->size, error));
    TRY(ALLOCATE(work->next, ranks->size, error));
    const size_t rounds = (size_t)ranks_greatest(ranks, (double)count_pieces(entries->count, ENTRIES_PER_ROUND));
    for (size_t round = 0; round < rounds; round++) {
        TRY(address_round(work, entries, round, rounds, error));
        TRY(pack_round(work, error));
        TRY(ranks_deal(ranks, work->packed.items, work->counts, ROWS_OF(work->received), error));
        TRY(work->how.take(work->how.context, &work->sent, &work->received, error));
    }
    return PRILL_OK;
}

prill_status ship_parcels(engine *self, const border_array *entries, shipment how, prill_error *error) {
    shipping work = {.self = self, .how = how};
    const prill_status status = ship(&work, entries, error);
    void *const arrays[] = {work.addressees,       work.counts,       work.next,         work.sent.items,
                            work.deliveries.items, work.labels.items, work.packed.items, work.received.items};
    for (size_t k = 0; k < COUNT_OF(arrays); k++)
        free(arrays[k]);
    return status;
}
