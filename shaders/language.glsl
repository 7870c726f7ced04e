#version 410 core
// Comes first in every shader. It lets GLSL compile frame.h, optics.h and shading.h of kernels/drawing, which follow it.
#define IS_GLSL
#define FORMULA
#define STRUCTURE(name) struct name
#define REAL(constant) (constant)
#define NEVER false
#define const // in GLSL 4.1 it is only for what is known while compiling

#define scalar float
#define real float
#define real2 vec2
#define real3 vec3
#define triple vec3
#define mask bool
#define depth_map sampler2D

#define make2(x, y) vec2(x, y)
#define make3(x, y, z) vec3(x, y, z)
#define add3(a, b) ((a) + (b))
#define subtract3(a, b) ((a) - (b))
#define scale3(a, factor) ((a) * (factor))
#define add_scaled3(a, b, factor) ((a) + (b) * (factor))
#define choose3(condition, a, b) ((condition) ? (a) : (b))
#define dot3 dot
#define cross3 cross
#define length3 length

#define least min
#define greatest max
#define clamped clamp
#define whole_part floor
#define reciprocal(value) (1.0 / (value))
#define inverse_root inversesqrt
#define two_to exp2
#define log_two log2
#define any_lane(condition) (condition)
#define depth_at(lens, depths, place) texelFetch(depths, ivec2(place), 0).r

vec2 unit_at(float turns) {
    return vec2(cos(6.2831853 * turns), sin(6.2831853 * turns));
}
