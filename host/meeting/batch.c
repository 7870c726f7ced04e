#include "meeting/batch.h"

#include "base/error.h"

enum { PAIRS_AHEAD = 24, COLUMNS_AHEAD = 48 };

typedef double two_doubles __attribute__((vector_size(16)));
typedef int64_t two_masks __attribute__((vector_size(16)));
typedef float two_floats __attribute__((vector_size(8)));

// A number too small for a float must not pass for zero. It becomes a NaN, which leaves its pair to the host. Two at a
// time, in the compiler's vectors: with branches, this takes longer than the device's work.
static inline two_floats narrowed(double first, double second) {
    const two_doubles values = {first, second};
    const two_masks too_small = (two_masks)((two_doubles)((two_masks)values & INT64_MAX) < FLT_MIN);
    const two_masks is_zero = (two_masks)(values == 0);
    return __builtin_convertvector((two_doubles)((two_masks)values | (too_small ^ is_zero)), two_floats);
}

float batch_until(const pair_batch *batch) {
    return has_own_untils(batch) ? -1 : narrowed(batch->until, 0)[0];
}

static inline void store_record(float_record *stored, real3 vector, double extra) {
    const two_floats low = narrowed(vector.x, vector.y), high = narrowed(vector.z, extra);
    *stored = (float_record){low[0], low[1], high[0], high[1]};
}

static inline void pack_pair(const prill_mover_pair *pair, float_record *motion, size_t plane) {
    const relative_motion relative = relative_motion_of(pair, 0);
    store_record(motion, relative.offset, has_negative_radius(pair) ? NAN : relative.reach);
    store_record(motion + plane, relative.velocity, relative.receding);
    store_record(motion + 2 * plane, relative.acceleration, relative.clearance);
}

static inline size_t index_ahead(size_t index, item_range range) {
    return index + PAIRS_AHEAD < range.end ? index + PAIRS_AHEAD : index;
}

// The processor's own prefetching stops at each page, and reading the pairs is most of the host's work.
static void pack_pairs(const prill_mover_pair *pairs, item_range range, float_record *motions, size_t plane) {
    for (size_t i = range.first; i < range.end; i++) {
        const prill_mover_pair *ahead = &pairs[index_ahead(i, range)];
        PREFETCH(&ahead->first);
        PREFETCH(&ahead->first.acceleration.y);
        PREFETCH(&ahead->second.acceleration);
        pack_pair(&pairs[i], motions++, plane);
    }
}

static inline prill_mover_pair pair_of_candidate(const pair_batch *batch, size_t index) {
    return (prill_mover_pair){batch->crowd[batch->candidates[index].first],
                              batch->crowd[batch->candidates[index].second]};
}

static void pack_candidates(const pair_batch *batch, item_range range, float_record *motions, size_t plane) {
    for (size_t i = range.first; i < range.end; i++) {
        const prill_encounter *ahead = &batch->candidates[index_ahead(i, range)];
        PREFETCH(&batch->crowd[ahead->first]);
        PREFETCH(&batch->crowd[ahead->first].radius);
        PREFETCH(&batch->crowd[ahead->second]);
        PREFETCH(&batch->crowd[ahead->second].radius);
        const prill_mover_pair pair = pair_of_candidate(batch, i);
        pack_pair(&pair, motions++, plane);
    }
}

static inline double number_at(prill_strided column, size_t index) {
    return column.first[(ptrdiff_t)index * column.stride];
}

static inline real3 vector_at(const prill_strided parts[3], size_t index) {
    return make3(number_at(parts[0], index), number_at(parts[1], index), number_at(parts[2], index));
}

static inline prill_mover mover_at(const prill_mover_columns *columns, size_t index) {
    return (prill_mover){vector_at(columns->position, index), vector_at(columns->velocity, index),
                         vector_at(columns->acceleration, index), number_at(columns->radius, index)};
}

static inline prill_mover_pair pair_of_columns(const pair_columns *columns, size_t index) {
    return (prill_mover_pair){mover_at(&columns->first, index), mover_at(&columns->second, index)};
}

static inline double until_of(const pair_batch *batch, size_t index) {
    return has_own_untils(batch) ? number_at(batch->columns->until, index) : batch->until;
}

// A vector's three parts usually lie side by side.
static inline void prefetch_mover(const prill_mover_columns *columns, size_t index) {
    const prill_strided firsts[] = {columns->position[0], columns->velocity[0], columns->acceleration[0],
                                    columns->radius};
    for (size_t k = 0; k < sizeof firsts / sizeof *firsts; k++)
        PREFETCH(firsts[k].first + (ptrdiff_t)index * firsts[k].stride);
}

// An `until` that is negative becomes a NaN, so that the host gets the pair, and refuses it.
static void pack_columns(const pair_batch *batch, item_range range, float_record *motions, size_t plane) {
    const pair_columns *columns = batch->columns;
    for (size_t i = range.first; i < range.end; i++) {
        if (i % 2 == 0 && i + COLUMNS_AHEAD < range.end) {
            prefetch_mover(&columns->first, i + COLUMNS_AHEAD);
            prefetch_mover(&columns->second, i + COLUMNS_AHEAD);
        }
        const prill_mover_pair pair = pair_of_columns(columns, i);
        pack_pair(&pair, motions + (i - range.first), plane);
    }
    for (size_t i = range.first; has_own_untils(batch) && i < range.end; i++) {
        const double until = number_at(columns->until, i);
        store_record(motions + MOTION_PLANES * plane + (i - range.first), zero3(), until < 0 ? NAN : until);
    }
}

void batch_pack(const pair_batch *batch, item_range range, float_record *motions, size_t plane) {
    if (batch->crowd)
        pack_candidates(batch, range, motions, plane);
    else if (batch->columns)
        pack_columns(batch, range, motions, plane);
    else
        pack_pairs(batch->pairs, range, motions, plane);
}

static prill_status decide_one(const pair_batch *batch, size_t index, meeting_tally *tally, prill_error *error) {
    if (!batch->crowd) {
        const prill_mover_pair pair = batch->columns ? pair_of_columns(batch->columns, index) : batch->pairs[index];
        return meeting_decide(&pair, index, until_of(batch, index), &batch->meetings[index], tally, error);
    }
    const prill_mover_pair pair = pair_of_candidate(batch, index);
    prill_meeting meeting;
    TRY(meeting_decide(&pair, 0, batch->until, &meeting, tally, error));
    batch->candidates[index].time = meeting.time;
    return PRILL_OK;
}

prill_status batch_decide(const pair_batch *batch, item_range range, meeting_tally *tally, prill_error *error) {
    for (size_t i = range.first; i < range.end; i++)
        TRY(decide_one(batch, i, tally, error));
    return PRILL_OK;
}

// The device knows `until` only as a float, which may lie either side of it.
static inline prill_meeting meeting_of_answer(float_record answer, double until) {
    return meeting_from(least(answer.x, until), answer.y < (float)until ? answer.y : until, answer.z);
}

prill_status batch_unpack(const pair_batch *batch, item_range range, const float_record *answers, meeting_tally *tally,
                          prill_error *error) {
    const pair_batch own = *batch; // which no store can change, so it stays in registers
    for (size_t i = range.first; i < range.end; i++) {
        const float_record answer = *answers++;
        if (answer.w == 0)
            TRY(decide_one(batch, i, tally, error));
        else if (own.crowd)
            own.candidates[i].time = meeting_of_answer(answer, own.until).time;
        else
            own.meetings[i] = meeting_of_answer(answer, until_of(&own, i));
    }
    return PRILL_OK;
}
