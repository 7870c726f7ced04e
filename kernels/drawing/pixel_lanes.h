// What optics.h and shading.h need in OpenCL C, where the lanes are neighbouring samples of a row.
// shaders/language.glsl gives them the same names in GLSL.
#ifndef PRILL_DRAWING_PIXEL_LANES_H
#define PRILL_DRAWING_PIXEL_LANES_H

#include "core/records.h"
#include "drawing/frame.h"
#include "physics/real.h"

#define STRUCTURE(name)                                                                                                \
    typedef struct name name;                                                                                          \
    struct name
#define NEVER ((mask)(0))

typedef struct {
    real x, y;
} real2;

FORMULA real2 make2(real x, real y) {
    const real2 made = {x, y};
    return made;
}

// These go through signed integers, which a CPU converts in one instruction. They are for values from 0 to 2^31.
#ifdef HAS_CPU_BUILTINS
#define whole_word(value) as_word(__builtin_convertvector(value, mask))
#define whole_real(value) __builtin_convertvector(WIDE(as_int)(value), real)
#else
#define whole_word(value) as_word(WIDE(convert_int)(value))
#define whole_real(value) real_from_word(WIDE(as_int)(value))
#endif

FORMULA real whole_part(real value) {
    return whole_real(whole_word(value));
}

// Adjacent words, from any index.
#if LANES == 1
#define load_words(address) (*(address))
#define store_words(address, value) (*(address) = (value))
#elif defined(HAS_CPU_BUILTINS)
typedef word unaligned_word __attribute__((aligned(4)));
#define load_words(address) (*(global const unaligned_word *)(address))
#define store_words(address, value) (*(global unaligned_word *)(address) = (value))
#else
#define load_words(address) WIDE(vload)(0, address)
#define store_words(address, value) WIDE(vstore)(value, 0, address)
#endif

// Depths are kept as the words of their floats, which for positive floats are in the same order.
typedef global const uint *depth_map;

FORMULA real depth_at(lens_block lens, depth_map depths, real2 place) {
    return as_real(gather_words(depths, whole_word(place.y) * (uint)lens.pitch + whole_word(place.x)));
}

// The next three are Taylor series, right to about 1e-5, which is far finer than a colour's eight bits. A CPU's library
// would spend most of a picture's time on the remaining digits.

// For exponents within 126 of zero.
FORMULA real two_to(real exponent) {
    const real whole = nearest_whole(exponent), x = M_LN2_F * (exponent - whole);
    const real series = 1.0f + x * (1.0f + x * (0.5f + x * (1.0f / 6 + x * (1.0f / 24 + x * (1.0f / 120)))));
    return series * as_real(whole_word(whole + 127.0f) << 23);
}

// For positive values. The mantissa is taken within a factor of the root of two from 1, where the series is quickest.
FORMULA real log_two(real value) {
    const word biased = as_word(value * M_SQRT2_F) >> 23;
    const real mantissa = as_real(as_word(value) - ((biased - 127u) << 23));
    const real x = (mantissa - 1.0f) * reciprocal(mantissa + 1.0f), square = x * x;
    return whole_real(biased) - 127.0f + 2.0f * M_LOG2E_F * x * (1.0f + square * (1.0f / 3 + square * 0.2f));
}

// The cosine and the sine of so many turns, by way of half the angle.
FORMULA real2 unit_at(real turns) {
    const real x = M_PI_F * (turns - nearest_whole(turns)), s = x * x;
    const real sine = x * (1.0f - s * (1.0f / 6 - s * (1.0f / 120 - s * (1.0f / 5040 - s * (1.0f / 362880)))));
    const real cosine = 1.0f - s * (0.5f - s * (1.0f / 24 - s * (1.0f / 720 - s * (1.0f / 40320))));
    return make2(1.0f - 2.0f * sine * sine, 2.0f * sine * cosine);
}

#endif
