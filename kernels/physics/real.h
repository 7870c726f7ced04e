// The number types that the formulas are written over, and vectors of them.
//
// As C, a `real` is a double. As OpenCL C it is a lane type: 1, 8 or 16 floats (see lanes.h). So the formulas choose
// with `?:` and combine conditions with `&`, `|` and `!`, never with `if`; and the arms of a `?:` may both be computed.
#ifndef PRILL_PHYSICS_REAL_H
#define PRILL_PHYSICS_REAL_H

#ifdef __OPENCL_VERSION__
#include "core/lanes.h"
#else
#include "prill/base.h"

#include <float.h>
#include <math.h>

typedef double real;
typedef double scalar; // one value for all lanes
typedef int mask;
typedef uint32_t word;
typedef prill_vec3 real3;

#define FORMULA static inline
#define REAL(constant) (constant)
#define REAL_TINY DBL_MIN
#define any_lane(condition) (condition)
#define real_from_word(value) ((double)(value))
#define to_word(value) ((uint32_t)(value))
#define nearest_whole rint
#define reciprocal(value) (1 / (value))
#define inverse_root(value) (1 / sqrt(value))
#define inverse_cube_root(value) (1 / cbrt(value))
#endif

FORMULA real least(real a, real b) {
    return a < b ? a : b;
}

FORMULA real greatest(real a, real b) {
    return a > b ? a : b;
}

FORMULA real clamped(real value, real low, real high) {
    return least(greatest(value, low), high);
}

FORMULA real magnitude(real value) {
    return greatest(value, -value);
}

// a / b for b >= 0, except that 0 / 0 gives zero.
FORMULA real ratio(real a, real b) {
    return a / greatest(b, REAL_TINY);
}

FORMULA real3 make3(real x, real y, real z) {
    const real3 made = {x, y, z};
    return made;
}

FORMULA real3 zero3(void) {
    return make3(REAL(0.0), REAL(0.0), REAL(0.0));
}

FORMULA real3 add3(real3 a, real3 b) {
    return make3(a.x + b.x, a.y + b.y, a.z + b.z);
}

FORMULA real3 subtract3(real3 a, real3 b) {
    return make3(a.x - b.x, a.y - b.y, a.z - b.z);
}

FORMULA real3 scale3(real3 a, real factor) {
    return make3(a.x * factor, a.y * factor, a.z * factor);
}

FORMULA real3 divide3(real3 a, real divisor) {
    return make3(a.x / divisor, a.y / divisor, a.z / divisor);
}

// a + b * factor
FORMULA real3 add_scaled3(real3 a, real3 b, real factor) {
    return make3(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

FORMULA real dot3(real3 a, real3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

FORMULA real3 cross3(real3 a, real3 b) {
    return make3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

FORMULA real length3(real3 a) {
    return sqrt(dot3(a, a));
}

FORMULA real3 choose3(mask condition, real3 a, real3 b) {
    return make3(condition ? a.x : b.x, condition ? a.y : b.y, condition ? a.z : b.z);
}

// The part of `a` at right angles to the unit vector `normal`.
FORMULA real3 tangential3(real3 a, real3 normal) {
    return add_scaled3(a, normal, -dot3(a, normal));
}

// `a`, shortened to `limit` if it is longer. A limit of zero leaves nothing, even of an `a` whose square underflows.
FORMULA real3 capped3(real3 a, real limit) {
    const real size_squared = dot3(a, a);
    const real uncapped = limit == REAL(0.0) ? REAL(0.0) : REAL(1.0);
    return scale3(a, size_squared > limit * limit ? limit * inverse_root(size_squared) : uncapped);
}

#endif
