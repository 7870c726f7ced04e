// The force solver's contacts between spheres on a CPU. A quick test picks those of a chunk's pairs that may touch,
// unless the pairs are dense: most of them then do. They fill the lanes, are worked out once, and are added to the sums
// of both their spheres.
#ifndef PRILL_FORCE_PAIRED_CONTACTS_H
#define PRILL_FORCE_PAIRED_CONTACTS_H

#include "force/contact_forces.h"
#include "force/pair_lists.h"

FORMULA void write_balls(const world *w, uint first, uint parity, moving_sphere own) {
    if (w->set.is_dense)
        return;
    const real4 ball = ball_of(w, own);
    store_records(balls_of(w, parity), first, ball.xyz, ball.w);
}

// The sums of a chunk's spheres. The records after the last take what belongs to other chunks: one for each lane and
// side, so that these additions need not wait for each other.
typedef struct {
    float8 loads[MOST_SOFT_CHUNK + 2 * LANES]; // force and virial, interleaved with turn and normal force
    float4 rests[MOST_SOFT_CHUNK + 2 * LANES]; // rolling torque and the number of contacts, when either is wanted
    bool has_rests;
    real deepest; // overlap, in diameters of the smaller sphere
} chunk_contacts;

enum {
    SCREENED_RUN = 32 * LANES,
    MOST_DUE = 1024,         // pairs that are queued before they are worked out
    PAIRS_AHEAD = 4 * LANES, // of those that are being worked out, whose spheres are prefetched
    SPARE_DUE = PAIRS_AHEAD + LANES,
    DUE_ROOM = MOST_DUE + SCREENED_RUN + SPARE_DUE + LANES,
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

// Where a bond stands in for the contact, a pair needs no test.
FORMULA uint near_unbonded_pairs(const world *w, uint first) {
    const uint unbonded = lane_bits(allowances_at(w, WORDS_AT(w->pair_bonds, first)) < (real)(INFINITY));
    return unbonded ? unbonded & near_pairs(w, pair_at(w, first), w->set.is_periodic) : 0;
}

// Adds the pairs that are near to a queue, and returns its new length. A pair that was near in the last step is queued
// too, so that the law may clear its history.
FORMULA uint pick_pairs(const world *w, uint from, uint until, uint *due, uint count) {
    const uint blocks = (until - from + LANES - 1) / LANES;
    global const uint *pairs = pair_at(w, from);
    uint near[SCREENED_RUN / LANES];
    for (size_t b = 0; HAS_BONDS && b < blocks; b++)
        near[b] = near_unbonded_pairs(w, from + LANES * b);
    for (size_t b = 0; !HAS_BONDS && w->set.is_periodic && b < blocks; b++)
        near[b] = near_pairs(w, pairs + 2 * LANES * b, true);
    for (size_t b = 0; !HAS_BONDS && !w->set.is_periodic && b < blocks; b++)
        near[b] = near_pairs(w, pairs + 2 * LANES * b, false);
    near[blocks - 1] &= (2u << (until - 1) % LANES) - 1;
    global uint *marks = w->pair_marks + from / LANES;
    for (uint b = 0; b < blocks; b++) {
        count = enqueue_lanes(due, count, from + b * LANES, near[b] | marks[b]);
        marks[b] = near[b];
    }
    return count;
}

// The pairs that are due to be worked out: their numbers, and a copy of their entries. SPARE_DUE more follow them.
typedef struct {
    uint pairs[DUE_ROOM], entries[2 * DUE_ROOM];
    uint count;
} due_pairs;

// These two fill the queue from the pair `next` on, and return where they stopped.
FORMULA uint queue_near_pairs(const world *w, uint next, uint until, due_pairs *due) {
    uint count = 0;
    for (; next < until && count < MOST_DUE; next += SCREENED_RUN)
        count = pick_pairs(w, next, min(next + SCREENED_RUN, until), due->pairs, count);
    for (uint k = 0; k < SPARE_DUE; k++)
        due->pairs[count + k] = until;
#pragma unroll 4
    for (size_t k = 0; k < count + SPARE_DUE; k++)
        vstore2(vload2(ONE_BY_ONE(due->pairs)[k], w->pairs), k, due->entries);
    due->count = count;
    return next;
}

FORMULA uint queue_all_pairs(const world *w, uint next, uint until, due_pairs *due) {
    due->count = min(until - next, (uint)MOST_DUE);
#pragma nounroll
    for (size_t k = 0; k < due->count + SPARE_DUE; k += LANES) {
        const uint first = min(next + (uint)k, until / LANES * LANES);
        WIDE(vstore)(first + LANE_NUMBERS, 0, due->pairs + k);
        WIDE(vstore)(WORDS_AT(pair_at(w, first), 0), 0, due->entries + 2 * k);
        WIDE(vstore)(WORDS_AT(pair_at(w, first), LANES), 1, due->entries + 2 * k);
    }
    return next + MOST_DUE;
}

FORMULA global float4 *entered_line(const world *w, uint entry) {
    return (global float4 *)((global float2 *)neighbour_records(w, parity_of(w)) + entry);
}

FORMULA lane_lines lines_of_side(const world *w, const uint *entries) {
#define LINE(k) entered_line(w, ONE_BY_ONE(entries)[2 * k])
    const lane_lines lines = {{EACH_LANE(LINE)}};
#undef LINE
    return lines;
}

// The first halves of the spheres' lines less their partners'. Subtracting first saves a transposition.
FORMULA real8 subtract_half_lines(const world *w, const uint *entries) {
    float8 each[LANES];
#define HALF(side) *(global const float8 *)entered_line(w, ONE_BY_ONE(entries)[2 * lane + side])
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++) {
        each[lane] = HALF(0);
        each[lane] -= HALF(1);
    }
#define ITEM(k) each[k]
    return uninterleaved(PAIRS_OF(ITEM));
#undef ITEM
#undef HALF
}

typedef struct {
    half_step_state own, other;
    bearing to;
} pair_block;

// The pairs as seen from their partners, which are then at rest at the origin. Across a periodic face the difference
// of two positions has lost digits, so there they are read again.
FORMULA pair_block fetch_pairs(const world *w, const uint *entries) {
    const real8 origin = {{zero3(), REAL(0.0)}, {zero3(), REAL(0.0)}}, relative = subtract_half_lines(w, entries);
    recorded own = recorded_from(relative, load_half_lines(lines_of_side(w, entries), 1));
    recorded other = recorded_from(origin, load_half_lines(lines_of_side(w, entries + 1), 1));
    own.sphere.velocity = subtract3(own.sphere.velocity, other.sphere.velocity);
    other.sphere.velocity = zero3();
    pair_block made = {at_half_step(w, own), at_half_step(w, other)};
    real3 separation = add3(made.own.position, made.own.remainder);
    if (may_have_nearer_image(w, separation)) {
        const real3 position = load_in_lines(lines_of_side(w, entries), LINE_POSITION).xyz;
        if (w->set.deforms)
            made.own.velocity = subtract3(made.own.velocity, image_velocity(separation, periods_of(w)));
        separation = separation_at(w, position, load_in_lines(lines_of_side(w, entries + 1), LINE_POSITION).xyz,
                                   made.own.remainder, 0.5f * w->set.dt);
    }
    made.to = bearing_of(w, separation, made.own, made.other);
    return made;
}

FORMULA void prefetch_pairs(const world *w, const due_pairs *due, size_t first) {
#pragma unroll
    for (uint k = 0; k < 2 * LANES; k++)
        prefetch(entered_line(w, ONE_BY_ONE(due->entries + 2 * first)[k]));
    if (w->set.is_dense) {
        prefetch_columns(springs_of_pair(w, due->pairs[first]), SPRING_WIDTH);
        prefetch_columns(pair_at(w, due->pairs[first] + MOST_DUE), 1 + LANES / 16);
        return;
    }
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        prefetch(spring_records(w, ONE_BY_ONE(due->pairs + first)[lane]));
}

// `only` are the coefficients if there is one material.
FORMULA gathered work_out(const world *w, const uint *pairs, const uint *entries, coefficients only, pair_block block,
                          real *deepest) {
    const word traits = block.own.traits, other_traits = block.other.traits;
    soft_history history = gather_pair_history(w, pairs);
    soft_pair both = soft_pair_of(block.own, block.other, block.to);
    if (HAS_BONDS)
        both.overlap -= allowances_at(w, gather_words(w->pair_bonds, WIDE(vload)(0, pairs)));
    const mask may_act = !has_trait(traits | other_traits, REMOVED);
    const coefficients with = MIXED ? coefficients_between(w, traits, other_traits) : only;
#define OWN(k) entries[2 * k] / PAIRED
#define OTHER(k) entries[2 * k + 1] / PAIRED
    both = with_met_masses(w, may_act, with, both, (word)(EACH_LANE(OWN)), (word)(EACH_LANE(OTHER)), true, &history);
#undef OTHER
#undef OWN
    const gathered term = contact_terms(may_act, with, both, block.to.distance, &history, w->set.dt);
    scatter_pair_history(w, pairs, history);
    *deepest = greatest(*deepest, term.deepest / least(block.own.radius, block.other.radius));
    return term;
}

// The partner takes the opposite force and rolling torque, and the same of all else.
FORMULA void add_terms(const world *w, uint item, const uint *entries, gathered term, chunk_contacts *chunk) {
    const uint start = item * CHUNK * PAIRED;
    const word outside = (CHUNK + LANE_NUMBERS) * PAIRED;
    addresses places[2] = {{min(WIDE(vload)(0, entries) - start, (word)(outside))},
                           {min(WIDE(vload)(1, entries) - start, outside + LANES * PAIRED)}};
#define PLACE(side) (size_t) places[2 * lane / LANES].lane[2 * lane % LANES + side]
#define SUM_OF(sums, type, side) *(type *)((char *)(sums) + PLACE(side) * (sizeof(type) / PAIRED))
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

// The law is one long chain of dependent arithmetic, and so are the sums of a sphere with several pairs. A CPU waits on
// neither if other work follows each. So a block's terms are added only once the next block has been fetched.
FORMULA void work_pairs(const world *w, uint item, const due_pairs *due, chunk_contacts *chunk) {
    const coefficients only = coefficients_between(w, (word)(0), (word)(0));
    gathered term = nothing_gathered();
    real deepest = 0.0f; // in radii
#pragma nounroll
    for (uint first = 0; first < PAIRS_AHEAD; first += LANES)
        prefetch_pairs(w, due, first);
#pragma nounroll
    for (size_t first = 0, last = 0;; last = first, first += LANES) {
        const pair_block block = fetch_pairs(w, due->entries + 2 * first);
        add_terms(w, item, due->entries + 2 * last, term, chunk);
        if (first >= due->count)
            break;
        prefetch_pairs(w, due, first + PAIRS_AHEAD);
        term = work_out(w, due->pairs + first, due->entries + 2 * first, only, block, &deepest);
    }
    chunk->deepest = greatest(chunk->deepest, 0.5f * deepest);
}

FORMULA void begin_contacts(const world *w, uint item, chunk_contacts *chunk) {
    const pair_span span = *pair_span_of(w, item);
    chunk->has_rests = ROLLS || is_last_step(w);
    chunk->deepest = 0.0f;
    for (size_t k = 0; k < CHUNK + 2 * LANES; k += 4)
        chunk->loads[k] = chunk->loads[k + 1] = chunk->loads[k + 2] = chunk->loads[k + 3] = 0.0f;
    for (uint k = 0; chunk->has_rests && k < CHUNK + 2 * LANES; k++)
        chunk->rests[k] = 0.0f;
    due_pairs due;
    for (uint next = span.from; next < span.until;) {
        next =
            w->set.is_dense ? queue_all_pairs(w, next, span.until, &due) : queue_near_pairs(w, next, span.until, &due);
        work_pairs(w, item, &due, chunk);
    }
}

FORMULA void prefetch_integration(const world *w, uint first) {
    prefetch_records(neighbour_records(w, !parity_of(w)) + LINE_RECORDS * (size_t)first, 16);
    if (!SUMS_APART)
        prefetch_records(neighbour_records(w, parity_of(w)) + LINE_RECORDS * (size_t)first, 16);
    prefetch_records(w->anchors + first, 4);
    if (!SUMS_APART)
        prefetch(counts_of(w, WALL_ROWS) + first);
    if (!w->set.is_dense) {
        prefetch_records(balls_of(w, !parity_of(w)) + first, 4);
        if (!SUMS_APART)
            prefetch_records(balls_of(w, parity_of(w)) + first + (w->step % 2 ? -(long)CHUNK : CHUNK), 4);
    }
    if (w->set.path_tolerance > 0)
        prefetch_records(w->predicted_velocities + first, 4);
    if (!CLUMPS)
        prefetch_columns(w->state + HOME(first) + (VELOCITY + 3) * SLICE, 3);
}

FORMULA uint count_tests(const world *w, uint item) {
    return pair_span_of(w, item)->until - pair_span_of(w, item)->from;
}

FORMULA gathered contacts_of(const world *w, uint item, uint first, chunk_contacts *chunk) {
    const uint place = first - item * CHUNK;
    if (SUMS_APART) {
        prefetch(w->state + HOME(first + BLOCKS_AHEAD * LANES) + RADIUS * SLICE);
        prefetch(w->state + HOME(first + BLOCKS_AHEAD * LANES) + TRAITS * SLICE);
        prefetch_records(w->net_loads + first + BLOCKS_AHEAD * LANES, 8);
    } else {
        prefetch_integration(w, first + BLOCKS_AHEAD * LANES);
    }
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
    return all;
}

#endif
