#include "base/ranks.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

// MPI counts a message's bytes in an int.
enum { LONGEST_MESSAGE = 1 << 30 };

void ranks_add(communicator *ranks, uint64_t *values, size_t count) {
    if (ranks && count)
        ranks->add(ranks, values, count);
}

void ranks_take_greatest(communicator *ranks, double *values, size_t count) {
    if (ranks && count)
        ranks->greatest(ranks, values, count);
}

uint64_t ranks_total(communicator *ranks, uint64_t own) {
    ranks_add(ranks, &own, 1);
    return own;
}

double ranks_greatest(communicator *ranks, double own) {
    ranks_take_greatest(ranks, &own, 1);
    return own;
}

double ranks_least(communicator *ranks, double own) {
    return -ranks_greatest(ranks, -own);
}

bool ranks_any(communicator *ranks, bool own) {
    return ranks_total(ranks, own) > 0;
}

void ranks_wait(communicator *ranks) {
    (void)ranks_any(ranks, false);
}

void ranks_merge(communicator *ranks, void *value, size_t bytes, merger *merge) {
    if (!ranks)
        return;
    const char *all = ranks->gather(ranks, value, bytes);
    memcpy(value, all, bytes);
    for (size_t rank = 1; rank < ranks->size; rank++)
        merge(value, all + rank * bytes);
}

void ranks_copy_from(communicator *ranks, uint32_t rank, void *value, size_t bytes) {
    if (ranks)
        memcpy(value, (const char *)ranks->gather(ranks, value, bytes) + rank * bytes, bytes);
}

static void join_bits(void *into, const void *other) {
    *(uint64_t *)into |= *(const uint64_t *)other;
}

uint64_t ranks_union(communicator *ranks, uint64_t bits) {
    ranks_merge(ranks, &bits, sizeof bits, join_bits);
    return bits;
}

void ranks_add_long(communicator *ranks, long_sum *sums, size_t count) {
    if (!ranks)
        return;
    const long_sum *next = ranks->gather(ranks, sums, count * sizeof *sums);
    memset(sums, 0, count * sizeof *sums);
    for (size_t rank = 0; rank < ranks->size; rank++)
        for (size_t k = 0; k < count; k++, next++)
            sums[k] = long_plus(long_plus(sums[k], next->value), next->remainder);
}

char *first_row(row_array rows) {
    char *items;
    memcpy(&items, rows.items_address, sizeof items);
    return items;
}

typedef ARRAY(rank_message) message_array;

static prill_status list_messages(const communicator *ranks, char *data, const uint64_t *bytes, message_array *list,
                                  prill_error *error) {
    for (uint32_t rank = 0; rank < ranks->size; rank++) {
        for (uint64_t left = bytes[rank], some; left; left -= some, data += some) {
            some = left < LONGEST_MESSAGE ? left : LONGEST_MESSAGE;
            TRY(ARRAY_PUSH(*list, ((rank_message){rank, data, some}), error));
        }
    }
    return PRILL_OK;
}

typedef struct dealing {
    uint64_t *bytes_to, *bytes_from;
    message_array sent, awaited;
} dealing;

static prill_status deal(communicator *ranks, dealing *work, const void *rows, const size_t *counts, row_array received,
                         prill_error *error) {
    TRY(ALLOCATE(work->bytes_to, ranks->size, error));
    TRY(ALLOCATE(work->bytes_from, ranks->size, error));
    for (size_t rank = 0; rank < ranks->size; rank++)
        work->bytes_to[rank] = counts[rank] * received.item_bytes;
    ranks->plan(ranks, work->bytes_to, work->bytes_from);
    size_t total = 0;
    for (size_t rank = 0; rank < ranks->size; rank++)
        total += work->bytes_from[rank] / received.item_bytes;
    TRY(memory_reserve(received.items_address, received.capacity, total + 1, received.item_bytes, error));
    *received.count = total;
    TRY(list_messages(ranks, (char *)rows, work->bytes_to, &work->sent, error));
    TRY(list_messages(ranks, first_row(received), work->bytes_from, &work->awaited, error));
    ranks->post(ranks, work->sent.items, work->sent.count, work->awaited.items, work->awaited.count);
    ranks->await(ranks);
    return PRILL_OK;
}

prill_status ranks_deal(communicator *ranks, const void *rows, const size_t *counts, row_array received,
                        prill_error *error) {
    dealing work = {0};
    const prill_status status = deal(ranks, &work, rows, counts, received, error);
    free(work.bytes_to);
    free(work.bytes_from);
    free(work.sent.items);
    free(work.awaited.items);
    return status;
}

typedef struct sorting {
    addresser *address;
    void *context;
    uint32_t *addressees;
    size_t *counts, *next; // by rank
    char *sorted;
} sorting;

static prill_status sort_by_rank(const communicator *ranks, sorting *work, const char *rows, size_t count,
                                 size_t item_bytes, prill_error *error) {
    TRY(ALLOCATE(work->addressees, ranks->size, error));
    TRY(ALLOCATE(work->counts, ranks->size, error));
    TRY(ALLOCATE(work->next, ranks->size + 1, error));
    for (size_t i = 0; i < count; i++)
        for (size_t k = work->address(work->context, rows + i * item_bytes, work->addressees); k--;)
            work->counts[work->addressees[k]]++;
    for (size_t rank = 0; rank < ranks->size; rank++)
        work->next[rank + 1] = work->next[rank] + work->counts[rank];
    TRY(ALLOCATE(work->sorted, work->next[ranks->size] * item_bytes, error));
    for (size_t i = 0; i < count; i++)
        for (size_t k = work->address(work->context, rows + i * item_bytes, work->addressees); k--;)
            memcpy(work->sorted + work->next[work->addressees[k]]++ * item_bytes, rows + i * item_bytes, item_bytes);
    return PRILL_OK;
}

prill_status ranks_send_rows(communicator *ranks, const void *rows, size_t count, addresser *address, void *context,
                             row_array received, prill_error *error) {
    sorting work = {.address = address, .context = context};
    prill_status status = sort_by_rank(ranks, &work, rows, count, received.item_bytes, error);
    if (status == PRILL_OK)
        status = ranks_deal(ranks, work.sorted, work.counts, received, error);
    free(work.addressees);
    free(work.counts);
    free(work.next);
    free(work.sorted);
    return status;
}

static size_t address_all(void *ranks, const void *row, uint32_t *addressees) {
    (void)row;
    const uint32_t size = count_ranks(ranks);
    for (uint32_t rank = 0; rank < size; rank++)
        addressees[rank] = rank;
    return size;
}

prill_status ranks_pool(communicator *ranks, row_array rows, prill_error *error) {
    if (!ranks || !ranks_any(ranks, *rows.count > 0))
        return PRILL_OK;
    return ranks_send_rows(ranks, first_row(rows), *rows.count, address_all, ranks, rows, error);
}
