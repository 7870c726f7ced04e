// The lane type: a work-item handles LANES spheres at once, 1 on a GPU and 8 or 16 on a CPU. Only this file and
// records.h tell the widths apart.
#ifndef PRILL_CORE_LANES_H
#define PRILL_CORE_LANES_H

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

// Whether clang compiles straight to a CPU's code, as it does under PoCL.
#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__clang__) && !defined(UNOPTIMISED)
#define IS_CPU_CLANG
#define INLINES_ITS_CALLS __attribute__((flatten))
#else
#define INLINES_ITS_CALLS
#endif

#ifdef UNOPTIMISED
#define FORMULA static
#else
#define FORMULA static inline __attribute__((always_inline))
#endif
#define REAL(constant) ((real)(constant##f))
#define REAL_TINY ((real)(FLT_MIN))

// A workaround for PoCL 7. It puts barriers of its own into a loop that is uniform across work-items, and then runs the
// code after the loop twice, or not at all, for the first work-item of a group. It treats no loop as uniform behind a
// branch on the work-item's id. So every kernel with a loop first tests this, which is always true.
// tests/data/uniform_loop.cl shows the fault.
FORMULA bool is_work_item(void) {
#ifdef SHARED_STAGES // only before PoCL 7: see entry.h
    return true;
#else
    return get_global_id(0) < get_global_size(0);
#endif
}

#define as_real WIDE(as_float)
#define as_word WIDE(as_uint)
#define real_from_word WIDE(convert_float)
#define to_word WIDE(convert_uint)

#define LANE_NUMBER(lane) lane
#define LANE_NUMBERS ((word)(EACH_LANE(LANE_NUMBER)))

// Adjacent values in a global array, from an index that is a multiple of LANES. OpenCL C forbids reaching the same
// memory both as float and as uint, so the floats in an array of words are loaded and stored as words.
#define WORDS_AT(array, first) (*(global word *)((array) + (first)))
#define REALS_AT(array, first) as_real(WORDS_AT(array, first))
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
#if LANES > 1 && defined(IS_CPU_CLANG) && defined(__has_builtin)
#if __has_builtin(__builtin_reduce_or)
#define HAS_CPU_BUILTINS
#if defined(__AVX2__) && !defined(__AVX512F__)
#define HAS_AVX2
#endif
#endif
#endif

FORMULA bool any_lane(mask condition) {
#if LANES == 1
    return condition;
#elif LANES == 8 && defined(HAS_AVX2)
    return __builtin_ia32_movmskps256(as_real(condition)) != 0;
#elif defined(HAS_CPU_BUILTINS)
    return __builtin_reduce_or(condition < 0) != 0;
#else
    return any(condition);
#endif
}

// Bit k is set if the condition holds in lane k.
FORMULA uint lane_bits(mask condition) {
#if LANES == 8 && defined(HAS_AVX2)
    return __builtin_ia32_movmskps256(as_real(condition));
#elif LANES == 16 && defined(HAS_AVX2)
    return __builtin_ia32_movmskps256(as_real(condition).lo) | __builtin_ia32_movmskps256(as_real(condition).hi) << 8;
#elif defined(HAS_CPU_BUILTINS)
    return __builtin_reduce_or(condition ? (word)(1) << LANE_NUMBERS : (word)(0));
#else
    const word_lanes bit = {condition ? (word)(1) << LANE_NUMBERS : (word)(0)};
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
#ifdef HAS_CPU_BUILTINS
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

// For positive, finite values. AVX-512 divides slowly, and has estimates that one Newton step brings to 2 ulp.
#if LANES == 16 && defined(__AVX512F__) && defined(HAS_CPU_BUILTINS)
FORMULA real reciprocal(real value) {
    const real estimate = __builtin_ia32_rcp14ps512_mask(value, value, 0xffff);
    return estimate + estimate * (1.0f - value * estimate);
}

FORMULA real inverse_root(real value) {
    const real estimate = __builtin_ia32_rsqrt14ps512_mask(value, value, 0xffff);
    return estimate + 0.5f * estimate * (1.0f - value * estimate * estimate);
}
#else
#define reciprocal(value) (1.0f / (value))
#define inverse_root rsqrt
#endif

// For positive, finite values. A CPU's cbrt goes lane by lane. A float's bits are nearly its logarithm, so a third of
// them gives an estimate within 4%, which three Newton steps bring to the last digit with no division.
FORMULA real inverse_cube_root(real value) {
    real root = as_real(0x54a2fa8cu - to_word(real_from_word(as_word(value)) * (1.0f / 3)));
#pragma unroll
    for (uint step = 0; step < 3; step++)
        root += (1.0f / 3) * root * (1.0f - value * root * root * root);
    return root;
}

// The square root to its last digit, given inverse_root of the same value. AVX2 has taken the root on its way there.
FORMULA real root_from_inverse(real value, real inverse) {
#ifdef HAS_AVX2
    return sqrt(value);
#else
    const real rough = value * inverse;
    return rough + 0.5f * inverse * (value - rough * rough); // Newton's step
#endif
}

// rint, in one instruction or by way of a sum so large that it has no fraction. Right for magnitudes under 2^22.
FORMULA real nearest_whole(real value) {
#if LANES == 8 && defined(HAS_AVX2)
    return __builtin_ia32_roundps256(value, 8); // to nearest, with no exception
#else
    return (value + 0x1.8p23f) - 0x1.8p23f;
#endif
}

#endif
