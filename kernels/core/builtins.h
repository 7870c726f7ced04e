// The built-in functions that the stages may call, as OpenCL C 1.2 specifies them, for every type but half and double.
//
// PoCL 3 reads clang's header of 14,000 declarations for each program, even for one in its cache. So the host turns
// that header off, and these stand in for it. A function is declared with all of its types, since a call would
// otherwise be converted to those that are there. A program that calls one not listed here is built again with clang's
// header.
#ifndef PRILL_CORE_BUILTINS_H
#define PRILL_CORE_BUILTINS_H

#define BUILTIN __attribute__((overloadable))
#define PURE_BUILTIN __attribute__((overloadable, const))

// clang-format off
#define EACH_VECTOR(F, ...) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define EACH_WIDTH(F, ...) F(, __VA_ARGS__) EACH_VECTOR(F, __VA_ARGS__)
#define EACH_INTEGER(F) F(char) F(uchar) F(short) F(ushort) F(int) F(uint) F(long) F(ulong)
#define EACH_TYPE(F) EACH_INTEGER(F) F(float)

#define OF_ONE(n, T, name) PURE_BUILTIN T##n name(T##n);
#define OF_TWO(n, T, name) PURE_BUILTIN T##n name(T##n, T##n);
#define OF_THREE(n, T, name) PURE_BUILTIN T##n name(T##n, T##n, T##n);
#define WITH_SCALAR(n, T, name) PURE_BUILTIN T##n name(T##n, T);
#define EXTREME(T, name) EACH_WIDTH(OF_TWO, T, name) EACH_VECTOR(WITH_SCALAR, T, name)

#define CONVERSIONS(n, T) \
    PURE_BUILTIN uchar##n convert_uchar##n(T##n); \
    PURE_BUILTIN ushort##n convert_ushort##n(T##n); \
    PURE_BUILTIN int##n convert_int##n(T##n); \
    PURE_BUILTIN uint##n convert_uint##n(T##n); \
    PURE_BUILTIN long##n convert_long##n(T##n); \
    PURE_BUILTIN ulong##n convert_ulong##n(T##n); \
    PURE_BUILTIN float##n convert_float##n(T##n);
#define MOVES_IN(space, n, T) \
    BUILTIN __attribute__((pure)) T##n vload##n(size_t, const space T *); \
    BUILTIN void vstore##n(T##n, size_t, space T *);
#define FOR_VECTORS(n, T) \
    PURE_BUILTIN T##n clamp(T##n, T, T); \
    BUILTIN __attribute__((pure)) T##n vload##n(size_t, const constant T *); \
    MOVES_IN(global, n, T) MOVES_IN(local, n, T) MOVES_IN(private, n, T)
#define FOR_NUMBERS(T) \
    EXTREME(T, min) EXTREME(T, max) EACH_WIDTH(OF_THREE, T, clamp) EACH_WIDTH(CONVERSIONS, T) EACH_VECTOR(FOR_VECTORS, T)
EACH_TYPE(FOR_NUMBERS)

#define FOR_INTEGERS(T) EACH_WIDTH(OF_ONE, T, clz) EACH_WIDTH(OF_ONE, T, popcount) EACH_WIDTH(OF_TWO, T, mul_hi)
EACH_INTEGER(FOR_INTEGERS)

#define UPSAMPLES(n, wide, T) \
    PURE_BUILTIN wide##n upsample(T##n, u##T##n); \
    PURE_BUILTIN u##wide##n upsample(u##T##n, u##T##n);
EACH_WIDTH(UPSAMPLES, short, char) EACH_WIDTH(UPSAMPLES, int, short) EACH_WIDTH(UPSAMPLES, long, int)

#define FOR_FLOATS(n, T) \
    OF_ONE(n, T, sqrt) OF_ONE(n, T, rsqrt) OF_ONE(n, T, cbrt) OF_ONE(n, T, fabs) OF_ONE(n, T, floor) \
    OF_ONE(n, T, ceil) OF_ONE(n, T, rint) OF_ONE(n, T, exp) OF_ONE(n, T, expm1) OF_ONE(n, T, log) OF_ONE(n, T, log1p) \
    OF_ONE(n, T, sin) OF_ONE(n, T, cos) OF_ONE(n, T, tan) OF_ONE(n, T, tanh) OF_ONE(n, T, acos) \
    OF_TWO(n, T, pow) OF_TWO(n, T, hypot) OF_TWO(n, T, atan2) OF_TWO(n, T, copysign) OF_THREE(n, T, fma) \
    PURE_BUILTIN T##n ldexp(T##n, int##n); \
    PURE_BUILTIN T##n ldexp(T##n, int); \
    PURE_BUILTIN int##n isnan(T##n); \
    PURE_BUILTIN int##n isfinite(T##n);
EACH_WIDTH(FOR_FLOATS, float) EXTREME(float, fmin) EXTREME(float, fmax)

#define ATOMICS(pointer, T) \
    BUILTIN T atomic_inc(pointer); \
    BUILTIN T atomic_add(pointer, T); \
    BUILTIN T atomic_sub(pointer, T); \
    BUILTIN T atomic_and(pointer, T); \
    BUILTIN T atomic_or(pointer, T); \
    BUILTIN T atomic_min(pointer, T); \
    BUILTIN T atomic_max(pointer, T); \
    BUILTIN T atomic_xchg(pointer, T); \
    BUILTIN T atomic_cmpxchg(pointer, T, T);
ATOMICS(volatile global int *, int) ATOMICS(volatile global uint *, uint)
ATOMICS(volatile local int *, int) ATOMICS(volatile local uint *, uint)
BUILTIN float atomic_xchg(volatile global float *, float);
BUILTIN float atomic_xchg(volatile local float *, float);

#define OF_DIMENSION(name) PURE_BUILTIN size_t name(uint);
OF_DIMENSION(get_global_id) OF_DIMENSION(get_global_size) OF_DIMENSION(get_local_id) OF_DIMENSION(get_local_size)
OF_DIMENSION(get_group_id) OF_DIMENSION(get_num_groups)
BUILTIN __attribute__((convergent)) void barrier(cl_mem_fence_flags);
// clang-format on

#endif
