// The lane type: a work-item handles LANES spheres at once, 1 on a GPU and 8 or 16 on a CPU. This file is the only one
// that tells the widths apart.
#ifndef PRILL_LANES_H
#define PRILL_LANES_H

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

#if LANES == 1
#define WIDE(name) name
#define EACH_LANE(F) F(0)
#elif LANES == 8
#define WIDE(name) JOIN(name, 8)
#define EACH_LANE(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#else
#define WIDE(name) JOIN(name, 16)
#define EACH_LANE(F)                                                                                                   \
    F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7), F(8), F(9), F(10), F(11), F(12), F(13), F(14), F(15)
#endif

typedef float scalar; // one value for all lanes
typedef WIDE(float) real;
typedef WIDE(int) mask; // true is 1 in a scalar and -1 in a vector: only ever test it with ?:, &, | and !
typedef WIDE(uint) word;
typedef WIDE(uchar) byte;

typedef struct {
    real x, y, z;
} real3;

// A float4 for each lane.
typedef struct {
    real3 xyz;
    real w;
} real4;

#define FORMULA static inline __attribute__((always_inline))
#define REAL(constant) ((real)(constant##f))
#define REAL_TINY ((real)(FLT_MIN))

#define as_real WIDE(as_float)
#define as_word WIDE(as_uint)
#define real_from_word WIDE(convert_float)
#define to_word WIDE(convert_uint)
#define to_byte WIDE(convert_uchar)

#define LANE_NUMBER(lane) lane
#define LANE_NUMBERS ((word)(EACH_LANE(LANE_NUMBER)))

// Adjacent values in a global array, from an index that is a multiple of LANES.
#define REALS_AT(array, first) (*(global real *)((array) + (first)))
#define WORDS_AT(array, first) (*(global word *)((array) + (first)))
#define BYTES_AT(array, first) (*(global byte *)((array) + (first)))

// For reaching one lane by a variable index.
typedef union {
    word all;
    uint lane[LANES];
} word_lanes;

typedef union {
    real all;
    float lane[LANES];
} real_lanes;

// A compiler that makes CPU code turns a reduction into a few instructions; its library's any() goes lane by lane.
#if LANES > 1 && (defined(__x86_64__) || defined(__aarch64__)) && defined(__has_builtin)
#if __has_builtin(__builtin_reduce_or)
#define HAS_REDUCTIONS
#endif
#endif

FORMULA bool any_lane(mask condition) {
#if LANES == 1
    return condition;
#elif defined(HAS_REDUCTIONS)
    return __builtin_reduce_or(condition < 0) != 0;
#else
    return any(condition);
#endif
}

// Bit k is set if the condition holds in lane k.
FORMULA uint lane_bits(mask condition) {
    const word_lanes bit = {condition ? (word)(1) << LANE_NUMBERS : (word)(0)};
#ifdef HAS_REDUCTIONS
    return __builtin_reduce_or(bit.all);
#else
    uint bits = 0;
    for (uint lane = 0; lane < LANES; lane++)
        bits |= bit.lane[lane];
    return bits;
#endif
}

// Runs its statement for each set bit of `bits`, with the bit's number in `lane`.
#define FOR_LANES(lane, bits)                                                                                          \
    for (uint lane, left_##lane = (bits); left_##lane && (lane = 31 - clz(left_##lane & -left_##lane), true);          \
         left_##lane &= left_##lane - 1)

FORMULA uint greatest_lane(word value) {
#ifdef HAS_REDUCTIONS
    return __builtin_reduce_max(value);
#else
    const word_lanes each = {value};
    uint most = 0;
    for (uint lane = 0; lane < LANES; lane++)
        most = max(most, each.lane[lane]);
    return most;
#endif
}

FORMULA uint sum_of_lanes(word value) {
    const word_lanes each = {value};
    uint sum = 0;
    for (uint lane = 0; lane < LANES; lane++)
        sum += each.lane[lane];
    return sum;
}

FORMULA word one_if(mask condition) {
    return condition ? (word)(1) : (word)(0);
}

// The number of the lowest set bit, read from the exponent of its value as a float.
FORMULA word lowest_bit(word bits) {
    return (as_word(real_from_word(bits & -bits)) >> 23) - 127u;
}

// rint, by way of a sum so large that it has no fraction. Right for magnitudes under 2^22.
FORMULA real nearest_whole(real value) {
    return (value + 0x1.8p23f) - 0x1.8p23f;
}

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

FORMULA real gather_reals(global const float *array, word index) {
    return as_real(gather_words((global const uint *)array, index));
}

FORMULA word gather_bytes(global const uchar *array, word index) {
    addresses at = {index};
#define ITEM(k) (uint) array[at.lane[k]]
    return (word)(EACH_LANE(ITEM));
#undef ITEM
}

// Sphere data that neighbours read is kept as float4 records, and transposed into lanes on the way in. That is several
// times as fast as a CPU's gather instructions, and is one load on a GPU.
#if LANES == 1
#define TRANSPOSED(ITEM) transposed(ITEM(0))
FORMULA real4 transposed(float4 record) {
    const real4 lanes = {{record.x, record.y, record.z}, record.w};
    return lanes;
}
#else
#if LANES == 8
#define QUARTER(ITEM, k) (real)(ITEM(2 * k), ITEM(2 * k + 1))
#else
#define QUARTER(ITEM, k) (real)(ITEM(4 * k), ITEM(4 * k + 1), ITEM(4 * k + 2), ITEM(4 * k + 3))
#endif
#define TRANSPOSED(ITEM) transposed(QUARTER(ITEM, 0), QUARTER(ITEM, 1), QUARTER(ITEM, 2), QUARTER(ITEM, 3))
FORMULA real4 transposed(real a, real b, real c, real d) {
    const real xz_low = (real)(a.even, b.even), yw_low = (real)(a.odd, b.odd);
    const real xz_high = (real)(c.even, d.even), yw_high = (real)(c.odd, d.odd);
    const real4 lanes = {
        {(real)(xz_low.even, xz_high.even), (real)(yw_low.even, yw_high.even), (real)(xz_low.odd, xz_high.odd)},
        (real)(yw_low.odd, yw_high.odd)};
    return lanes;
}

FORMULA real interleaved(real a, real b, uint upper) {
    real mixed;
    mixed.even = upper ? a.hi : a.lo;
    mixed.odd = upper ? b.hi : b.lo;
    return mixed;
}
#endif

FORMULA real4 gather_records(global const float4 *records, addresses *at) {
#define ITEM(k) records[at->lane[k]]
    return TRANSPOSED(ITEM);
#undef ITEM
}

// The records of adjacent spheres, from an index that is a multiple of LANES.
FORMULA real4 load_records(global const float4 *records, uint first) {
#if LANES == 1
    return transposed(records[first]);
#else
    global const real *quarters = (global const real *)(records + first);
    return transposed(quarters[0], quarters[1], quarters[2], quarters[3]);
#endif
}

typedef union {
    real quarter[4];
    float4 lane[LANES];
} record_lanes;

FORMULA record_lanes to_records(real3 xyz, real w) {
#if LANES == 1
    const record_lanes records = {{xyz.x, xyz.y, xyz.z, w}};
#else
    const real xz_low = interleaved(xyz.x, xyz.z, 0), xz_high = interleaved(xyz.x, xyz.z, 1);
    const real yw_low = interleaved(xyz.y, w, 0), yw_high = interleaved(xyz.y, w, 1);
    const record_lanes records = {{interleaved(xz_low, yw_low, 0), interleaved(xz_low, yw_low, 1),
                                   interleaved(xz_high, yw_high, 0), interleaved(xz_high, yw_high, 1)}};
#endif
    return records;
}

FORMULA void store_records(global float4 *records, uint first, real3 xyz, real w) {
#if LANES == 1
    records[first] = (float4)(xyz.x, xyz.y, xyz.z, w);
#else
    *(global record_lanes *)(records + first) = to_records(xyz, w);
#endif
}

// Writes the lanes whose bit is set in `lanes`.
FORMULA void scatter_records(global float4 *records, addresses *at, uint lanes, real3 xyz, real w) {
#if LANES == 1
    if (lanes)
        store_records(records, at->all, xyz, w);
#else
    const record_lanes each = to_records(xyz, w);
    FOR_LANES (lane, lanes)
        records[at->lane[lane]] = each.lane[lane];
#endif
}

#endif
