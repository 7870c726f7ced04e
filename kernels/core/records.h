// Reading and writing data that lies sphere by sphere. What neighbours read is kept as records of four or eight floats,
// and transposed into lanes on the way in: on a CPU that beats gathering each number, and on a GPU it is one load.
#ifndef PRILL_CORE_RECORDS_H
#define PRILL_CORE_RECORDS_H

#include "core/lanes.h"

// Indices for scattered access. A CPU reads them back from memory faster than it takes them out of a vector.
#if LANES == 1
typedef const word_lanes addresses;
#else
typedef volatile word_lanes addresses;
#endif

FORMULA word gather_words(global const uint *array, word index) {
    addresses at = {index};
#define ITEM(k) array[at.lane[k]]
    return (word)(EACH_LANE(ITEM));
#undef ITEM
}

// Two records that are read together. In memory they are interleaved: `first` is the even floats of a float8.
typedef struct {
    real4 first, second;
} real8;

typedef union {
    real part[4];
    float4 lane[LANES];
} record_lanes;

typedef union {
    real part[8];
    float8 lane[LANES];
} pair_lanes;

// PART(ITEM, k) is the k-th `real` of the lanes' records laid end to end, where ITEM(lane) is a lane's record.
#if LANES == 1
#define RECORD_PART(ITEM, k) (ITEM(0)).s##k
#define PAIR_PART(ITEM, k) (ITEM(0)).s##k
#elif LANES == 8
#define RECORD_PART(ITEM, k) (real)(ITEM(2 * k), ITEM(2 * k + 1))
#define PAIR_PART(ITEM, k) ITEM(k)
#else
#define RECORD_PART(ITEM, k) (real)(ITEM(4 * k), ITEM(4 * k + 1), ITEM(4 * k + 2), ITEM(4 * k + 3))
#define PAIR_PART(ITEM, k) (real)(ITEM(2 * k), ITEM(2 * k + 1))
#endif
#define FOUR_PARTS(PART, ITEM) PART(ITEM, 0), PART(ITEM, 1), PART(ITEM, 2), PART(ITEM, 3)
#define EIGHT_PARTS(PART, ITEM) FOUR_PARTS(PART, ITEM), PART(ITEM, 4), PART(ITEM, 5), PART(ITEM, 6), PART(ITEM, 7)

// The even and the odd floats of `a` followed by `b`, and the two halves of the reverse.
#if LANES == 1
#define EVENS(a, b) (a)
#define ODDS(a, b) (b)
#define LOW_MIX(a, b) (a)
#define HIGH_MIX(a, b) (b)
#else
#define EVEN_PICK(k) 2 * k
#define ODD_PICK(k) 2 * k + 1
#define LOW_PICK(k) k / 2 + k % 2 * LANES
#define HIGH_PICK(k) LOW_PICK(k) + LANES / 2
#define EVENS(a, b) PICKED(a, b, EVEN_PICK)
#define ODDS(a, b) PICKED(a, b, ODD_PICK)
#define LOW_MIX(a, b) PICKED(a, b, LOW_PICK)
#define HIGH_MIX(a, b) PICKED(a, b, HIGH_PICK)
#ifdef HAS_CPU_BUILTINS
#define PICKED(a, b, PICK) __builtin_shufflevector(a, b, EACH_LANE(PICK)) // half the instructions of the standard form
#else
#define PICKED(a, b, PICK) shuffle2(a, b, (word)(EACH_LANE(PICK)))
#endif
#endif

FORMULA real4 from_records(real a, real b, real c, real d) {
    const real xz_low = EVENS(a, b), yw_low = ODDS(a, b), xz_high = EVENS(c, d), yw_high = ODDS(c, d);
    const real4 lanes = {{EVENS(xz_low, xz_high), EVENS(yw_low, yw_high), ODDS(xz_low, xz_high)},
                         ODDS(yw_low, yw_high)};
    return lanes;
}

FORMULA real8 from_pairs(real a, real b, real c, real d, real e, real f, real g, real h) {
    const real8 lanes = {from_records(EVENS(a, b), EVENS(c, d), EVENS(e, f), EVENS(g, h)),
                         from_records(ODDS(a, b), ODDS(c, d), ODDS(e, f), ODDS(g, h))};
    return lanes;
}

FORMULA record_lanes to_records(real3 xyz, real w) {
    const real xz_low = LOW_MIX(xyz.x, xyz.z), xz_high = HIGH_MIX(xyz.x, xyz.z);
    const real yw_low = LOW_MIX(xyz.y, w), yw_high = HIGH_MIX(xyz.y, w);
    const record_lanes records = {
        {LOW_MIX(xz_low, yw_low), HIGH_MIX(xz_low, yw_low), LOW_MIX(xz_high, yw_high), HIGH_MIX(xz_high, yw_high)}};
    return records;
}

FORMULA pair_lanes to_pairs(real3 xyz, real w, real3 second_xyz, real second_w) {
    const record_lanes a = to_records(xyz, w), b = to_records(second_xyz, second_w);
#define BOTH_MIXES(k) LOW_MIX(a.part[k], b.part[k]), HIGH_MIX(a.part[k], b.part[k])
    const pair_lanes pairs = {{BOTH_MIXES(0), BOTH_MIXES(1), BOTH_MIXES(2), BOTH_MIXES(3)}};
#undef BOTH_MIXES
    return pairs;
}

FORMULA real4 gather_records(global const float4 *records, word indices) {
    addresses at = {indices};
#define ITEM(k) records[at.lane[k]]
    return from_records(FOUR_PARTS(RECORD_PART, ITEM));
}

FORMULA real8 gather_pairs(global const float8 *records, word indices) {
    addresses at = {indices};
    return from_pairs(EIGHT_PARTS(PAIR_PART, ITEM));
#undef ITEM
}

// These gather records by indices that are already in memory, either adjacent in `list` or scattered over it. A list
// holds each index times LISTED, because a CPU's addressing modes can scale an index by 4 or 8, but not by a record's
// 16 or 32 bytes.
#define LISTED 4u
#define LISTED_PAIR(entry) *(global const float8 *)((global const float2 *)records + (entry))

FORMULA real4 listed_records(global const float4 *records, global const uint *list) {
#define ITEM(k) *(global const float4 *)((global const float *)records + list[k])
    return from_records(FOUR_PARTS(RECORD_PART, ITEM));
#undef ITEM
}

FORMULA real8 listed_pairs(global const float8 *records, global const uint *list) {
#define ITEM(k) LISTED_PAIR(list[k])
    return from_pairs(EIGHT_PARTS(PAIR_PART, ITEM));
#undef ITEM
}

FORMULA real8 gather_listed_pairs(global const float8 *records, global const uint *list, addresses *at) {
#define ITEM(k) LISTED_PAIR(list[at->lane[k]])
    return from_pairs(EIGHT_PARTS(PAIR_PART, ITEM));
#undef ITEM
}

// The records of adjacent spheres, from an index that is a multiple of LANES.
#define ADJACENT_PART(parts, k) (parts)->part[k]

FORMULA real4 load_records(global const float4 *records, uint first) {
    return from_records(FOUR_PARTS(ADJACENT_PART, (global const record_lanes *)(records + first)));
}

FORMULA real8 load_pairs(global const float8 *records, uint first) {
    return from_pairs(EIGHT_PARTS(ADJACENT_PART, (global const pair_lanes *)(records + first)));
}

FORMULA void store_records(global float4 *records, uint first, real3 xyz, real w) {
    *(global record_lanes *)(records + first) = to_records(xyz, w);
}

FORMULA void store_pairs(global float8 *records, uint first, pair_lanes pairs) {
    *(global pair_lanes *)(records + first) = pairs;
}

// A line is two pairs of records, and fills a line of a CPU's cache.
FORMULA real8 listed_half_lines(global const float16 *lines, global const uint *list, uint part) {
#define ITEM(k) ((global const float8 *)((global const float4 *)lines + list[k]))[part]
    return from_pairs(EIGHT_PARTS(PAIR_PART, ITEM));
#undef ITEM
}

FORMULA real8 load_half_lines(global const float16 *lines, uint first, uint part) {
#define ITEM(k) ((global const float8 *)(lines + first))[2 * (k) + part]
    return from_pairs(EIGHT_PARTS(PAIR_PART, ITEM));
#undef ITEM
}

FORMULA void store_lines(global float16 *lines, uint first, pair_lanes low, pair_lanes high) {
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        lines[first + lane] = (float16)(low.lane[lane], high.lane[lane]);
}

// Asks a CPU to start fetching what will soon be read.
FORMULA void prefetch(global const void *address) {
#ifdef HAS_CPU_BUILTINS
    __builtin_prefetch((const void *)(size_t)address);
#endif
}

// The same for a row of a list, whose records are each so many floats long.
FORMULA void prefetch_listed(global const void *records, uint floats, global const uint *list) {
#ifdef HAS_CPU_BUILTINS
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        prefetch((global const float *)records + (size_t)list[lane] * (floats / LISTED));
#endif
}

#endif
