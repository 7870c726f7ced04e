// Threads that share the pieces of one job at a time with the thread that asks.
#ifndef PRILL_BASE_THREAD_POOL_H
#define PRILL_BASE_THREAD_POOL_H

#include "prill/base.h"

typedef struct thread_pool thread_pool;
typedef void pool_task(void *subject, size_t piece);

// No thread starts until a job has several pieces.
prill_status thread_pool_create(thread_pool **pool, prill_error *error);
void thread_pool_destroy(thread_pool *pool); // accepts null

// Brings the pool up to so many threads, the caller's included. Without this it takes one for each processor that the
// caller may run on.
void thread_pool_start(thread_pool *pool, size_t threads);

// How many threads have been at hand for the jobs so far, the caller's included.
size_t thread_pool_size(const thread_pool *pool);

// Does every piece, in any order, and returns when all are done. With a null pool, or if the system grants no thread,
// the caller does them all.
void thread_pool_run(thread_pool *pool, pool_task *task, void *subject, size_t pieces);

// The items from `first` up to, but not including, `end`.
typedef struct item_range {
    size_t first, end;
} item_range;

// A piece beyond the last is empty.
static inline item_range items_of_piece(size_t piece, size_t items, size_t piece_items) {
    const size_t first = piece * piece_items, end = first + piece_items;
    return (item_range){first < items ? first : items, end < items ? end : items};
}

#endif
