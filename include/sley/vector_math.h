/* Arithmetic on short vectors, for kernels and for the host. */
#ifndef SLEY_VECTOR_MATH_H
#define SLEY_VECTOR_MATH_H

#include <sley/detail/kernel_math.h>
#include <sley/vectors.h>

/** Lane by lane, on two vectors of one type. */
#define sley_vadd(...) SLEY_FOR_VECTOR_(sley_vadd, __VA_ARGS__)
#define sley_vsub(...) SLEY_FOR_VECTOR_(sley_vsub, __VA_ARGS__)
#define sley_vmul(...) SLEY_FOR_VECTOR_(sley_vmul, __VA_ARGS__)
#define sley_vdiv(...) SLEY_FOR_VECTOR_(sley_vdiv, __VA_ARGS__)
#define sley_vmin(...) SLEY_FOR_VECTOR_(sley_vmin, __VA_ARGS__)
#define sley_vmax(...) SLEY_FOR_VECTOR_(sley_vmax, __VA_ARGS__)

/** sley_vscale(factor, vector). */
#define sley_vscale(...) SLEY_FOR_VECTOR_(sley_vscale, __VA_ARGS__)

/** The products are summed from x on. */
#define sley_dot(...) SLEY_FOR_VECTOR_(sley_dot, __VA_ARGS__)

/* clang-format off */
/** For sley_float3 and sley_double3. */
#define sley_cross(...) SLEY_WORD_(sley_cross, SLEY_GENERIC_(SLEY_LAST_(__VA_ARGS__), \
    SLEY_CASE_(sley_float3, sley_cross_float3_) SLEY_CASE_(sley_double3, sley_cross_double3_)))(__VA_ARGS__)

/** For vectors of floats or doubles. */
#define sley_length(...) SLEY_FOR_REAL_VECTOR_(sley_length, __VA_ARGS__)
#define sley_normalize(...) SLEY_FOR_REAL_VECTOR_(sley_normalize, __VA_ARGS__)

/* The compiler tells the two arguments apart, since a literal's commas would mislead a macro. */
#define SLEY_FOR_VECTOR_(function, ...) \
    SLEY_WORD_(function, SLEY_GENERIC_(SLEY_LAST_(__VA_ARGS__), SLEY_EACH_VECTOR_(SLEY_VECTOR_CHOICE_, function)))( \
        __VA_ARGS__)
#define SLEY_FOR_REAL_VECTOR_(function, ...) \
    SLEY_WORD_(function, SLEY_GENERIC_((__VA_ARGS__), SLEY_EACH_REAL_VECTOR_(SLEY_VECTOR_CHOICE_, function)))( \
        __VA_ARGS__)
#define SLEY_VECTOR_CHOICE_(V, T, lanes, function) SLEY_CASE_(sley_##V, function##_##V##_)
/* clang-format on */

#define SLEY_VECTOR_FUNCTION_(Result, function, V) SLEY_UNUSED_ static inline Result function##_##V##_
#define SLEY_VECTOR_CALL_(function, V) function##_##V##_
#define SLEY_IF_DOUBLES_(...) __VA_ARGS__
#define SLEY_SQRT_float SLEY_MATH_(sqrtf)
#define SLEY_SQRT_double SLEY_MATH_(sqrt)

#include <sley/detail/vector_functions.h>

#endif
