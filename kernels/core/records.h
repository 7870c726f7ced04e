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

// Records are transposed by shuffles that work within SPAN floats at a time. AVX2 shuffles quickly only within four.
#if LANES == 8
#define SPAN 4
#else
#define SPAN LANES
#endif

// PART(ITEM, k) is the k-th `real` that goes into those shuffles, where ITEM(lane) is a lane's record.
#if LANES == 1
#define RECORD_PART(ITEM, k) (ITEM(0)).s##k
#define PAIR_PART(ITEM, k) (ITEM(0)).s##k
#elif LANES == 8
#define RECORD_PART(ITEM, k) (real)(ITEM(k), ITEM(k + 4))
#define PAIR_PART(ITEM, k)                                                                                             \
    (k < 4 ? (real)((ITEM(k % 4)).lo, (ITEM(k % 4 + 4)).lo) : (real)((ITEM(k % 4)).hi, (ITEM(k % 4 + 4)).hi))
#else
#define RECORD_PART(ITEM, k) (real)(ITEM(4 * k), ITEM(4 * k + 1), ITEM(4 * k + 2), ITEM(4 * k + 3))
#define PAIR_PART(ITEM, k) (real)(ITEM(2 * k), ITEM(2 * k + 1))
#endif
#define FOUR_PARTS(PART, ITEM) PART(ITEM, 0), PART(ITEM, 1), PART(ITEM, 2), PART(ITEM, 3)
#define EIGHT_PARTS(PART, ITEM) FOUR_PARTS(PART, ITEM), PART(ITEM, 4), PART(ITEM, 5), PART(ITEM, 6), PART(ITEM, 7)

// The lanes' records of four floats, or of eight.
#define RECORDS_OF(ITEM) from_records(FOUR_PARTS(RECORD_PART, ITEM))
#define PAIRS_OF(ITEM) from_pairs(EIGHT_PARTS(PAIR_PART, ITEM))

// In each span, the even and the odd floats of `a` followed by `b`, and the two halves of the reverse.
#if LANES == 1
#define EVENS(a, b) (a)
#define ODDS(a, b) (b)
#define LOW_MIX(a, b) (a)
#define HIGH_MIX(a, b) (b)
#else
#define EVEN_PICK(k) k / SPAN *SPAN + 2 * k % SPAN + 2 * k / SPAN % 2 * LANES
#define ODD_PICK(k) EVEN_PICK(k) + 1
#define LOW_PICK(k) k / SPAN *SPAN + k % SPAN / 2 + k % 2 * LANES
#define HIGH_PICK(k) LOW_PICK(k) + SPAN / 2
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
#if LANES == 8
    const real4 low = from_records(a, b, c, d), high = from_records(e, f, g, h);
    const real8 lanes = {{{low.xyz.x, low.xyz.z, high.xyz.x}, high.xyz.z}, {{low.xyz.y, low.w, high.xyz.y}, high.w}};
#else
    const real8 lanes = {from_records(EVENS(a, b), EVENS(c, d), EVENS(e, f), EVENS(g, h)),
                         from_records(ODDS(a, b), ODDS(c, d), ODDS(e, f), ODDS(g, h))};
#endif
    return lanes;
}

// The reverse of from_records.
FORMULA record_lanes to_parts(real x, real y, real z, real w) {
    const real xz_low = LOW_MIX(x, z), xz_high = HIGH_MIX(x, z);
    const real yw_low = LOW_MIX(y, w), yw_high = HIGH_MIX(y, w);
    const record_lanes parts = {
        {LOW_MIX(xz_low, yw_low), HIGH_MIX(xz_low, yw_low), LOW_MIX(xz_high, yw_high), HIGH_MIX(xz_high, yw_high)}};
    return parts;
}

FORMULA record_lanes to_records(real3 xyz, real w) {
    const record_lanes parts = to_parts(xyz.x, xyz.y, xyz.z, w);
#if LANES == 8
#define JOINED(k, end) (real)(parts.part[k].end, parts.part[k + 1].end)
    const record_lanes records = {{JOINED(0, lo), JOINED(2, lo), JOINED(0, hi), JOINED(2, hi)}};
#undef JOINED
    return records;
#else
    return parts;
#endif
}

FORMULA pair_lanes to_pairs(real3 xyz, real w, real3 second_xyz, real second_w) {
#if LANES == 8
    const record_lanes a = to_parts(xyz.x, second_xyz.x, xyz.y, second_xyz.y);
    const record_lanes b = to_parts(xyz.z, second_xyz.z, w, second_w);
#define JOINED(end, k) (real)(a.part[k].end, b.part[k].end)
    const pair_lanes pairs = {{FOUR_PARTS(JOINED, lo), FOUR_PARTS(JOINED, hi)}};
#else
    const record_lanes a = to_records(xyz, w), b = to_records(second_xyz, second_w);
#define JOINED(unused, k) LOW_MIX(a.part[k], b.part[k]), HIGH_MIX(a.part[k], b.part[k])
    const pair_lanes pairs = {{FOUR_PARTS(JOINED, 0)}};
#endif
#undef JOINED
    return pairs;
}

// A list holds each index times LISTED, because a CPU's addressing modes can scale an index by 4 or 8, but not by a
// record's 16 or 32 bytes.
#define LISTED 4u
#define LISTED_RECORD(entry) *(global const float4 *)((global const float *)records + (entry))
#define LISTED_PAIR(entry) *(global const float8 *)((global const float2 *)records + (entry))

FORMULA real4 gather_records(global const float4 *records, word indices) {
    addresses at = {indices * LISTED};
#define ITEM(k) LISTED_RECORD(at.lane[k])
    return RECORDS_OF(ITEM);
#undef ITEM
}

FORMULA real8 gather_pairs(global const float8 *records, word indices) {
    addresses at = {indices * LISTED};
#define ITEM(k) LISTED_PAIR(at.lane[k])
    return PAIRS_OF(ITEM);
#undef ITEM
}

// These gather records by entries of a list, which are adjacent or lie `stride` apart.
FORMULA real4 listed_records(global const float4 *records, global const uint *list) {
#define ITEM(k) LISTED_RECORD(list[k])
    return RECORDS_OF(ITEM);
#undef ITEM
}

FORMULA real8 strided_pairs(global const float8 *records, global const uint *list, uint stride) {
#define ITEM(k) LISTED_PAIR(list[(k)*stride])
    return PAIRS_OF(ITEM);
#undef ITEM
}

FORMULA real8 listed_pairs(global const float8 *records, global const uint *list) {
    return strided_pairs(records, list, 1);
}

// The records of adjacent spheres, from an index that is a multiple of LANES.
FORMULA real4 load_records(global const float4 *records, uint first) {
#define ITEM(k) (records + first)[k]
    return RECORDS_OF(ITEM);
}

FORMULA real8 load_pairs(global const float8 *records, uint first) {
    return PAIRS_OF(ITEM);
#undef ITEM
}

FORMULA void store_records(global float4 *records, uint first, real3 xyz, real w) {
    *(global record_lanes *)(records + first) = to_records(xyz, w);
}

FORMULA void store_pairs(global float8 *records, uint first, pair_lanes pairs) {
    *(global pair_lanes *)(records + first) = pairs;
}

// A sphere's line is four records. On a CPU they are adjacent, and fill a line of the cache. On a GPU they lie in the
// rows of a slice, so that adjacent work-items read adjacent memory.
enum { LINE_RECORDS = 4, LINE_ROW = LANES == 1 ? 32 : 1 };

// Where each lane's line begins.
typedef struct {
    global float4 *of[LANES];
} lane_lines;

FORMULA size_t line_of(size_t sphere) {
    return sphere / LINE_ROW * (LINE_ROW * LINE_RECORDS) + sphere % LINE_ROW;
}

// Takes eight floats as two records, one after the other.
FORMULA real8 uninterleaved(real8 pair) {
    const real4 evens = pair.first, odds = pair.second;
    const real8 made = {{{evens.xyz.x, odds.xyz.x, evens.xyz.y}, odds.xyz.y},
                        {{evens.xyz.z, odds.xyz.z, evens.w}, odds.w}};
    return made;
}

// The first two records of each line, or the last two. At 8 lanes a CPU puts each in place as it loads it, and they are
// volatile so that the compiler does not join them again.
FORMULA real8 load_half_lines(lane_lines lines, uint part) {
#if LANES == 1
#define RECORD(k, at) lines.of[k][(at)*LINE_ROW]
#else
#define RECORD(k, at) ((global volatile const float4 *)lines.of[k])[at]
#endif
#define FIRST(k) RECORD(k, 2 * part)
#define SECOND(k) RECORD(k, 2 * part + 1)
#define BOTH(k) ((global const float8 *)lines.of[k])[part]
#if LANES == 16
    return uninterleaved(PAIRS_OF(BOTH));
#else
    const real8 made = {RECORDS_OF(FIRST), RECORDS_OF(SECOND)};
    return made;
#endif
#undef BOTH
#undef SECOND
#undef FIRST
#undef RECORD
}

FORMULA real4 load_in_lines(lane_lines lines, uint record) {
#define ITEM(k) lines.of[k][record * LINE_ROW]
    return RECORDS_OF(ITEM);
#undef ITEM
}

FORMULA void store_in_lines(lane_lines lines, uint record, real3 xyz, real w) {
    const record_lanes records = to_records(xyz, w);
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++)
        lines.of[lane][record * LINE_ROW] = records.lane[lane];
}

#if LANES > 1
// For each byte, the numbers of its set bits, one to a byte.
#define SET_BITS_1(higher) (higher), (higher) << 8
#define SET_BITS_2(higher) SET_BITS_1(higher), SET_BITS_1((higher) << 8 | 1)
#define SET_BITS_3(higher) SET_BITS_2(higher), SET_BITS_2((higher) << 8 | 2)
#define SET_BITS_4(higher) SET_BITS_3(higher), SET_BITS_3((higher) << 8 | 3)
#define SET_BITS_5(higher) SET_BITS_4(higher), SET_BITS_4((higher) << 8 | 4)
#define SET_BITS_6(higher) SET_BITS_5(higher), SET_BITS_5((higher) << 8 | 5)
#define SET_BITS_7(higher) SET_BITS_6(higher), SET_BITS_6((higher) << 8 | 6)
constant ulong set_bits[256] = {SET_BITS_7(0UL), SET_BITS_7(7UL)};
#endif

// Adds `first + lane` to a queue for each set bit, with no branch, and returns its new length. It writes a little past
// that, so the queue needs room for LANES more.
FORMULA uint enqueue_lanes(uint *queue, uint length, uint first, uint bits) {
#if LANES == 1
    queue[length] = first;
    return length + bits;
#else
#pragma unroll
    for (uint lane = 0; lane < LANES; lane += 8) {
        const uint eight = bits >> lane & 255u;
        vstore8(convert_uint8(as_uchar8(set_bits[eight])) + (first + lane), 0, queue + length);
        length += popcount(eight);
    }
    return length;
#endif
}

// Asks a CPU to start fetching what will soon be read.
FORMULA void prefetch(global const void *address) {
#ifdef HAS_CPU_BUILTINS
    __builtin_prefetch((const void *)(size_t)address);
#endif
}

// The same for entries of a list that lie `stride` apart, and whose records are each so many floats long.
FORMULA void prefetch_strided(global const void *records, uint floats, global const uint *list, uint count,
                              uint stride) {
#ifdef HAS_CPU_BUILTINS
#pragma unroll
    for (uint k = 0; k < count; k++)
        prefetch((global const float *)records +
                 (size_t)((global volatile const uint *)list)[k * stride] * (floats / LISTED));
#endif
}

FORMULA void prefetch_listed(global const void *records, uint floats, global const uint *row) {
    prefetch_strided(records, floats, row, LANES, 1);
}

#endif
