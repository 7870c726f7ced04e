// The force solver's contacts between spheres on a CPU. A quick test picks those of a chunk's pairs that may touch.
// They fill the lanes, are worked out once, and are added to the sums of both their spheres.
#ifndef PRILL_FORCE_PAIRED_CONTACTS_H
#define PRILL_FORCE_PAIRED_CONTACTS_H

#include "force/contact_forces.h"
#include "force/pair_lists.h"

// The quick test reads a ball for each sphere: where it is in the middle of the step, and how far it acts from there.
FORMULA global float4 *balls_of(const world *w, uint parity) {
    return w->balls + parity * w->set.plane;
}

FORMULA void write_balls(const world *w, uint first, uint parity, moving_sphere own) {
    const real3 middle = add_scaled3(own.position, own.velocity, 0.5f * w->set.dt);
    const real rounding =
        0x1.1p-23f * (magnitude(middle.x) + magnitude(middle.y) + magnitude(middle.z)) + 0.5f * wrap_error(w);
    store_records(balls_of(w, parity), first, middle,
                  listed_reach(true, own.radius, REAL(0.0), REAL(0.0)) + w->set.extra_reach + rounding);
}

// The sums of a chunk's spheres. The record after the last takes what belongs to other chunks.
typedef struct {
    float8 loads[MOST_SOFT_CHUNK + 4]; // force and virial, interleaved with turn and normal force
    float4 rests[MOST_SOFT_CHUNK + 1]; // rolling torque and the number of contacts, when either is wanted
    bool has_rests;
    uint tests;
    real deepest; // overlap, in diameters of the smaller sphere
} chunk_contacts;

// A contact is one long chain of dependent arithmetic. An out-of-order CPU overlaps the chains of several contacts only
// if a loop's body is short. So the work is split into several loops, each over a run of blocks.
enum {
    BLOCK_RUN = 8,
    RUN = BLOCK_RUN * LANES,
    SCREENED_RUN = 32 * LANES,
    MOST_DUE = 1024, // pairs that are picked before they are worked out
};

// For reading entries one by one, which the compiler would otherwise load as a vector and take apart.
#define ONE_BY_ONE(entries) ((volatile const uint *)(entries))

FORMULA uint near_pairs(const world *w, global volatile const uint *pairs, bool wraps) {
    global const float4 *balls = balls_of(w, parity_of(w));
#define BALL(k) *(global const float4 *)((global const char *)balls + (size_t)pairs[k] * (sizeof(float4) / PAIRED))
#define ITEM(k) (BALL(2 * (k)) + BALL(2 * (k) + 1) * (float4)(-1.0f, -1.0f, -1.0f, 1.0f))
    const real4 between = RECORDS_OF(ITEM);
#undef ITEM
#undef BALL
    const real3 apart = wraps ? nearest_image(between.xyz, periods_of(w)) : between.xyz;
    return lane_bits(dot3(apart, apart) < between.w * between.w);
}

// Adds the pairs that are near to a queue, and returns its new length. A pair that was near in the last step is queued
// too, so that the law may clear its history.
FORMULA uint pick_pairs(const world *w, uint from, uint until, uint *due, uint count) {
    const uint blocks = (until - from + LANES - 1) / LANES;
    global const uint *pairs = pair_at(w, from);
    uint near[SCREENED_RUN / LANES];
    for (size_t b = 0; w->set.is_periodic && b < blocks; b++)
        near[b] = near_pairs(w, pairs + 2 * LANES * b, true);
    for (size_t b = 0; !w->set.is_periodic && b < blocks; b++)
        near[b] = near_pairs(w, pairs + 2 * LANES * b, false);
    near[blocks - 1] &= (2u << (until - 1) % LANES) - 1;
    global uint *marks = w->pair_marks + from / LANES;
    for (uint b = 0; b < blocks; b++) {
        count = enqueue_lanes(due, count, from + b * LANES, near[b] | marks[b]);
        marks[b] = near[b];
    }
    return count;
}

FORMULA global const float8 *entered_record(const world *w, uint entry) {
    return (global const float8 *)((global const float2 *)neighbour_records(w, parity_of(w)) + entry);
}

FORMULA half_step_state side_at_half_step(const world *w, const uint *entries) {
    global const float8 *records[LANES];
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        records[lane] = entered_record(w, ONE_BY_ONE(entries)[2 * lane]);
    const real8 place = pairs_at(records, 0);
    return drifted(recorded_from(place, pairs_at(records, 1)), 0.5f * w->set.dt);
}

// A block of pairs, as one loop leaves it for the next.
typedef struct {
    half_step_state own, other;
    soft_history history;
    bearing to;
    gathered term;
} pair_block;

// The pairs that are due to be worked out: their numbers, and a copy of their entries. The last is repeated for a run.
typedef struct {
    uint pairs[MOST_DUE + SCREENED_RUN + 2 * RUN];
    uint entries[2 * (MOST_DUE + SCREENED_RUN + 2 * RUN)];
    uint count;
} due_pairs;

FORMULA void prefetch_pairs(const world *w, const due_pairs *due, uint first) {
#pragma unroll
    for (uint k = 0; k < 2 * LANES; k++)
        prefetch(entered_record(w, ONE_BY_ONE(due->entries + 2 * (size_t)first)[k]));
#pragma unroll
    for (uint lane = 0; lane < LANES; lane += 2)
        prefetch(springs_of_pair(w, ONE_BY_ONE(due->pairs + first)[lane]));
}

FORMULA void work_out(const world *w, pair_block *block, real *deepest) {
    const word traits = block->own.traits, other_traits = block->other.traits;
    block->term = contact_terms(
        !has_trait(traits | other_traits, REMOVED), coefficients_between(w, traits, other_traits),
        soft_pair_of(block->own, block->other, block->to), block->to.distance, &block->history, w->set.dt);
    *deepest = greatest(*deepest, block->term.deepest / (2.0f * least(block->own.radius, block->other.radius)));
}

// The partner takes the opposite force and rolling torque, and the same of all else.
FORMULA void add_terms(const world *w, uint item, const uint *entries, const pair_block *block, chunk_contacts *chunk) {
    const uint start = item * CHUNK * PAIRED, outside = CHUNK * PAIRED;
    addresses places[2] = {{min(WIDE(vload)(0, entries) - start, (word)(outside))},
                           {min(WIDE(vload)(1, entries) - start, (word)(outside))}};
#define PLACE(side) (size_t) places[2 * lane / LANES].lane[2 * lane % LANES + side]
#define SUM_OF(sums, type, side) *(type *)((char *)(sums) + PLACE(side) * (sizeof(type) / PAIRED))
    const gathered term = block->term;
    const pair_lanes loads = to_pairs(term.sum.force, term.sum.virial, term.sum.turn, term.normal_force);
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++) {
        SUM_OF(chunk->loads, float8, 0) += loads.lane[lane];
        SUM_OF(chunk->loads, float8, 1) +=
            loads.lane[lane] * (float8)(-1.0f, 1.0f, -1.0f, 1.0f, -1.0f, 1.0f, 1.0f, 1.0f);
    }
    if (!chunk->has_rests)
        return;
    const record_lanes rests = to_records(term.sum.rolling_torque, term.touching);
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++) {
        SUM_OF(chunk->rests, float4, 0) += rests.lane[lane];
        SUM_OF(chunk->rests, float4, 1) += rests.lane[lane] * (float4)(-1.0f, -1.0f, -1.0f, 1.0f);
    }
#undef SUM_OF
#undef PLACE
}

// Spare lanes write the last pair's history again, and are added to no sphere. While the law keeps the CPU busy, the
// next run is fetched.
FORMULA void work_run(const world *w, uint item, due_pairs *due, uint first, chunk_contacts *chunk) {
    const size_t blocks = min((due->count - first + LANES - 1) / LANES, (uint)BLOCK_RUN);
    const uint *pairs = due->pairs + first, *entries = due->entries + 2 * first;
    pair_block run[BLOCK_RUN];
    real deepest = chunk->deepest;
#define FOR_RUN(b) _Pragma("nounroll") for (size_t b = 0; b < blocks; b++)
    FOR_RUN (b) {
        run[b].own = side_at_half_step(w, entries + 2 * LANES * b);
        run[b].other = side_at_half_step(w, entries + 2 * LANES * b + 1);
    }
    FOR_RUN (b) {
        run[b].to = bearing_of(w, run[b].own, run[b].other);
        run[b].history = gather_pair_history(w, pairs + LANES * b);
    }
    FOR_RUN (b) {
        prefetch_pairs(w, due, first + RUN + LANES * b);
        work_out(w, run + b, &deepest);
    }
    for (uint k = due->count; k < first + blocks * LANES; k++)
        due->entries[2 * k] = due->entries[2 * k + 1] = NONE / 2;
    FOR_RUN (b) {
        scatter_pair_history(w, pairs + LANES * b, run[b].history);
        add_terms(w, item, entries + 2 * LANES * b, run + b, chunk);
    }
#undef FOR_RUN
    chunk->deepest = deepest;
}

FORMULA void work_pairs(const world *w, uint item, due_pairs *due, chunk_contacts *chunk) {
    for (uint k = 0; k < RUN + LANES; k++)
        due->pairs[due->count + k] = due->pairs[due->count - 1];
#pragma unroll 4
    for (size_t k = 0; k < due->count + RUN + LANES; k++)
        vstore2(vload2(ONE_BY_ONE(due->pairs)[k], w->pairs), k, due->entries);
    for (uint first = 0; first < RUN; first += LANES)
        prefetch_pairs(w, due, first);
    for (uint first = 0; first < due->count; first += RUN)
        work_run(w, item, due, first, chunk);
}

FORMULA void begin_contacts(const world *w, uint item, chunk_contacts *chunk) {
    const pair_span span = *pair_span_of(w, item);
    chunk->has_rests = ROLLS || is_last_step(w);
    chunk->tests = span.until - span.from;
    chunk->deepest = 0.0f;
    for (size_t k = 0; k <= CHUNK; k += 4)
        chunk->loads[k] = chunk->loads[k + 1] = chunk->loads[k + 2] = chunk->loads[k + 3] = 0.0f;
    for (uint k = 0; chunk->has_rests && k <= CHUNK; k++)
        chunk->rests[k] = 0.0f;
    due_pairs due;
    for (uint next = span.from; next < span.until;) {
        for (due.count = 0; next < span.until && due.count < MOST_DUE; next += SCREENED_RUN)
            due.count = pick_pairs(w, next, min(next + SCREENED_RUN, span.until), due.pairs, due.count);
        if (due.count)
            work_pairs(w, item, &due, chunk);
    }
}

FORMULA void prefetch_integration(const world *w, uint first) {
    prefetch_records(neighbour_records(w, !parity_of(w)) + first, 16);
    prefetch_records(balls_of(w, !parity_of(w)) + first, 4);
    prefetch_records(w->anchors + first, 4);
    prefetch_records(balls_of(w, parity_of(w)) + first + (w->step % 2 ? -(long)CHUNK : CHUNK), 4);
    prefetch_records(neighbour_records(w, parity_of(w)) + first, 16);
    if (w->set.path_tolerance > 0)
        prefetch_records(w->predicted_velocities + first, 4);
    prefetch_columns(w->state + HOME(first) + (VELOCITY + 3) * SLICE, 3);
}

// A fixed sphere feels nothing.
FORMULA gathered contacts_of(const world *w, uint item, uint first, half_step_state own, chunk_contacts *chunk) {
    const uint place = first - item * CHUNK;
    prefetch_integration(w, first + 3 * LANES);
#define ITEM(k) (chunk->loads + place)[k]
    const real8 loads = PAIRS_OF(ITEM);
#undef ITEM
    real4 rests = {zero3(), REAL(0.0)};
#define ITEM(k) (chunk->rests + place)[k]
    if (chunk->has_rests)
        rests = RECORDS_OF(ITEM);
#undef ITEM
    const gathered all = {{loads.first.xyz, loads.second.xyz, ROLLS ? rests.xyz : zero3(), loads.first.w},
                          loads.second.w,
                          rests.w,
                          REAL(0.0)};
    return gathered_where(!has_trait(own.traits, FIXED), all);
}

#endif
