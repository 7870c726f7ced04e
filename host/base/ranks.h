// The processes that share one world, and what they tell each other. Only prill-mpi has a communicator. Every function
// here takes null in its place, for a process that is alone, and then does what one rank would.
//
// All ranks must make the same calls in the same order. No call fails for another rank's sake: the program ends them
// all.
#ifndef PRILL_BASE_RANKS_H
#define PRILL_BASE_RANKS_H

#include "base/long_sum.h"
#include "base/memory.h"

typedef struct rank_message {
    uint32_t rank; // the other one
    void *data;
    size_t bytes;
} rank_message;

// What one rank has sent and waited for.
typedef struct traffic {
    double messages, bytes, collectives, seconds;
} traffic;

static inline void add_traffic(traffic *total, traffic more, double factor) {
    *total = (traffic){total->messages + factor * more.messages, total->bytes + factor * more.bytes,
                       total->collectives + factor * more.collectives, total->seconds + factor * more.seconds};
}

typedef struct communicator communicator;
struct communicator {
    uint32_t rank, size;
    uint32_t place_on_host; // among the ranks of one machine
    traffic sent;

    // Each replaces the values by those of all ranks together.
    void (*add)(communicator *self, uint64_t *values, size_t count);
    void (*greatest)(communicator *self, double *values, size_t count);

    // Returns every rank's bytes, in their order. They last until the next call.
    const void *(*gather)(communicator *self, const void *own, size_t bytes);

    // Tells each rank how much the others have for it. Both lists are by rank.
    void (*plan)(communicator *self, const uint64_t *bytes_to, uint64_t *bytes_from);

    // The first starts the messages, and the second waits for them. One that is awaited may be shorter than its room,
    // and is given its true length.
    void (*post)(communicator *self, const rank_message *sent, size_t sent_count, rank_message *awaited,
                 size_t awaited_count);
    void (*await)(communicator *self);

    // Divides space into a box for each rank, as two corners, so that each has the same weight of all ranks' points.
    // The outer faces are infinite.
    void (*cut)(communicator *self, const prill_vec3 *points, const float *weights, size_t count, uint32_t dimensions,
                prill_vec3 *corners);
};

// The leader is the rank that prints, and writes the files that are not in pieces.
static inline bool is_leader(const communicator *ranks) {
    return !ranks || ranks->rank == 0;
}

static inline uint32_t count_ranks(const communicator *ranks) {
    return ranks ? ranks->size : 1;
}

// Of all ranks' values.
uint64_t ranks_total(communicator *ranks, uint64_t own);
uint64_t ranks_union(communicator *ranks, uint64_t bits);
double ranks_greatest(communicator *ranks, double own);
double ranks_least(communicator *ranks, double own);
bool ranks_any(communicator *ranks, bool own);
void ranks_wait(communicator *ranks); // until all have come here

// The same for lists, in place.
void ranks_add(communicator *ranks, uint64_t *values, size_t count);
void ranks_add_long(communicator *ranks, long_sum *sums, size_t count);
void ranks_take_greatest(communicator *ranks, double *values, size_t count);

// Replaces a small value by the first rank's, with the others' merged into it in their order.
typedef void merger(void *into, const void *other);
void ranks_merge(communicator *ranks, void *value, size_t bytes, merger *merge);

// Replaces it by one rank's.
void ranks_copy_from(communicator *ranks, uint32_t rank, void *value, size_t bytes);

// An ARRAY of any type.
typedef struct row_array {
    void *items_address;
    size_t *count, *capacity, item_bytes;
} row_array;

#define ROWS_OF(array) ((row_array){&(array).items, &(array).count, &(array).capacity, sizeof *(array).items})

char *first_row(row_array rows);

// These replace what `received` held, and put the rows in order of their senders. The first two need a communicator.

// `rows` are in order of the rank that they go to, and `counts` says how many each gets.
prill_status ranks_deal(communicator *ranks, const void *rows, const size_t *counts, row_array received,
                        prill_error *error);

// The addresser lists the ranks that get a row, and returns their number. `received` may hold the rows.
typedef size_t addresser(void *context, const void *row, uint32_t *ranks);
prill_status ranks_send_rows(communicator *ranks, const void *rows, size_t count, addresser *address, void *context,
                             row_array received, prill_error *error);

// Gives every rank the rows of all.
prill_status ranks_pool(communicator *ranks, row_array rows, prill_error *error);

#endif
