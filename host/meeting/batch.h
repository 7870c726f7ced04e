// A batch of pair queries in the host's memory, and the records in which a device takes and answers them. Threads may
// work on separate ranges of one batch.
#ifndef PRILL_MEETING_BATCH_H
#define PRILL_MEETING_BATCH_H

#include "base/thread_pool.h"
#include "meeting/decide.h"

typedef struct pair_columns {
    prill_mover_columns first, second;
    prill_strided until; // takes the place of the batch's, unless its stride is 0
} pair_columns;

// Either `pairs` or `columns`, which get `meetings`, or `candidates` among a `crowd`, which each get their time of
// touch, or NaN.
typedef struct pair_batch {
    size_t count;
    double until;
    const prill_mover_pair *pairs;
    prill_meeting *meetings;
    const prill_mover *crowd;
    prill_encounter *candidates;
    const pair_columns *columns;
} pair_batch;

typedef struct float_record {
    float x, y, z, w;
} float_record;

enum { MOTION_PLANES = 3 }; // kernels/programs/meet.cl says what they hold

static inline bool has_own_untils(const pair_batch *batch) {
    return batch->columns && batch->columns->until.stride;
}

static inline size_t batch_planes(const pair_batch *batch) {
    return MOTION_PLANES + has_own_untils(batch);
}

// In both, the first record is that of the range's first pair. `plane` counts the records from one plane to the next.
void batch_pack(const pair_batch *batch, item_range range, float_record *motions, size_t plane);

// Decides again what the device left in doubt. Stops at the first pair that is refused.
prill_status batch_unpack(const pair_batch *batch, item_range range, const float_record *answers, meeting_tally *tally,
                          prill_error *error);

// Decides the range on the host alone.
prill_status batch_decide(const pair_batch *batch, item_range range, meeting_tally *tally, prill_error *error);

// `until` as the device must see it: negative if each pair has its own.
float batch_until(const pair_batch *batch);

#endif
