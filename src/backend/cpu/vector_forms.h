/* What the files behind vector_math.h share on x86-64. Each width of vector has a file, compiled for its instruction
 * set: clang passes a wide vector in a register only if the whole file is. */
#ifndef SLY_BACKEND_CPU_VECTOR_FORMS_H
#define SLY_BACKEND_CPU_VECTOR_FORMS_H

#include <sley/detail/macros.h>
#include <sley/detail/math_functions.h>

#include <math.h>
#include <stdbool.h>

#if defined(__GLIBC__) && defined(__x86_64__)
#define SLY_HAS_VECTOR_FORMS

#include "backend/cpu/trigonometry.h"

#include <immintrin.h>

/* A loop over lanes that stays scalar, as one of two lanes may, gives the same bits. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

/* The ABI passes vectors of floats and of doubles in the same registers, and a function of one operand leaves the
 * second alone. So one signature for each width serves every function. */
typedef __m128 sly_form_128(__m128 x, __m128 y);
typedef __m256 sly_form_256(__m256 x, __m256 y);
typedef __m512 sly_form_512(__m512 x, __m512 y);

typedef struct sly_vector_forms {
    sly_form_128 *sse;
    sly_form_256 *avx2;
    sly_form_512 *avx512;
    union {
        float of_float[4];
        double of_double[2];
        __m128 lanes;
    } padding; /* an operand that takes the function's quick path */
} sly_vector_forms;

__m128 sly_pad_128_to_256(const sly_vector_forms *math, __m128 x, __m128 y);
__m128 sly_pad_128_to_512(const sly_vector_forms *math, __m128 x, __m128 y);
__m256 sly_pad_256_to_512(const sly_vector_forms *math, __m256 x, __m256 y);

#define SLY_FUSED_128 __attribute__((target("avx2,fma")))
#define SLY_FUSED_256 SLY_FUSED_128
#define SLY_FUSED_512 __attribute__((target("avx512f,fma")))

static inline bool sly_can_fuse(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

/* clang-format off */
/* The ABI's name for a vector form: its instruction set, its lanes, and a v for each operand. */
#define ABI_NAME(isa, T, bits, operands, name) __asm__("_ZGV" #isa "N" LANES_##T##_##bits VECTORS_##operands "_" name)
#define LANES_float_128 "4"
#define LANES_float_256 "8"
#define LANES_float_512 "16"
#define LANES_double_128 "2"
#define LANES_double_256 "4"
#define LANES_double_512 "8"
#define VECTORS_1 "v"
#define VECTORS_2 "vv"

#define PADDING_float(x) .of_float = {x, x, x, x}
#define PADDING_double(x) .of_double = {x, x}

/* A function comes from libmvec or, if the C library is too old for that, lane by lane from libm. */
#if __GLIBC_PREREQ(2, 22)
#define SLY_EACH_FALLBACK(libmvec, libm) SLEY_EACH_FALLBACK_FUNCTION_(libmvec)
#else
#define SLY_EACH_FALLBACK(libmvec, libm) SLEY_EACH_FALLBACK_FUNCTION_(libm)
#endif
#if __GLIBC_PREREQ(2, 35)
#define SLY_EACH_FURTHER(libmvec, libm) SLEY_EACH_FURTHER_FUNCTION_(libmvec)
#else
#define SLY_EACH_FURTHER(libmvec, libm) SLEY_EACH_FURTHER_FUNCTION_(libm)
#endif
#define SLY_EACH_PADDED(libmvec, libm) SLY_EACH_FALLBACK(libmvec, libm) SLY_EACH_FURTHER(libmvec, libm)

#define SLY_DECLARE_FORMS(T, name, padding)                     \
    SLEY_UNUSED_ static const sly_vector_forms name##_forms = { \
        sly_##name##_128, sly_##name##_256, sly_##name##_512, {PADDING_##T(padding)}};
#define SLY_DECLARE_FROM_LIBMVEC(T, name, operands, padding)                   \
    extern sly_form_128 sly_##name##_128 ABI_NAME(b, T, 128, operands, #name); \
    extern sly_form_256 sly_##name##_256 ABI_NAME(d, T, 256, operands, #name); \
    extern sly_form_512 sly_##name##_512 ABI_NAME(e, T, 512, operands, #name); \
    SLY_DECLARE_FORMS(T, name, padding)
#define SLY_DECLARE_FROM_LIBM(T, name, operands, padding) \
    sly_form_128 sly_##name##_128;                        \
    sly_form_256 sly_##name##_256;                        \
    sly_form_512 sly_##name##_512;                        \
    SLY_DECLARE_FORMS(T, name, padding)
SLY_EACH_PADDED(SLY_DECLARE_FROM_LIBMVEC, SLY_DECLARE_FROM_LIBM)

#define SLY_DECLARE_EXPORT(isa, T, bits, operands, name) \
    SLEY_API_ sly_form_##bits sly_##name##_##isa ABI_NAME(isa, T, bits, operands, "sley_lane_" #name "_");
#define SLY_DECLARE_EXPORTS(T, name, operands, padding)                                         \
    SLY_DECLARE_EXPORT(b, T, 128, operands, name) SLY_DECLARE_EXPORT(c, T, 256, operands, name) \
    SLY_DECLARE_EXPORT(d, T, 256, operands, name) SLY_DECLARE_EXPORT(e, T, 512, operands, name) \
    SLEY_API_ T sley_lane_##name##_ SLEY_OPERANDS_##operands(T);
SLEY_EACH_BASIC_FUNCTION_(SLY_DECLARE_EXPORTS)
SLY_EACH_PADDED(SLY_DECLARE_EXPORTS, SLY_DECLARE_EXPORTS)

/* The rest is for each width's file, which defines evaluate() and are_below(). */
#define SLY_DEFINE_FROM_LIBM(bits, T, name, operands)                              \
    __m##bits sly_##name##_##bits(__m##bits x, __m##bits y)                        \
    {                                                                              \
        union { __m##bits all; T lane[sizeof x / sizeof(T)]; } xs = {x}, ys = {y}; \
        for (unsigned k = 0; k < sizeof x / sizeof(T); k++) {                      \
            SLEY_UNUSED_ const T sley_x_ = xs.lane[k], sley_y_ = ys.lane[k];       \
            xs.lane[k] = name SLEY_OPERAND_NAMES_##operands;                       \
        }                                                                          \
        return xs.all;                                                             \
    }

#define SLY_EXPORT_PADDED(isa, bits, name) \
    __m##bits sly_##name##_##isa(__m##bits x, __m##bits y) { return evaluate(&name##_forms, x, y); }

#define SLY_DEFINE_OWN(bits, name)                                          \
    __attribute__((noinline)) static __m##bits name##_by_lanes(__m##bits x) \
    {                                                                       \
        union { __m##bits all; double lane[bits / 64]; } xs = {x};          \
        for (int k = 0; k < bits / 64; k++)                                 \
            xs.lane[k] = sley_lane_##name##_(xs.lane[k]);                   \
        return xs.all;                                                      \
    }                                                                       \
    SLY_FUSED_##bits static __m##bits name##_fused(__m##bits x)             \
    {                                                                       \
        union { __m##bits all; double lane[bits / 64]; } xs = {x}, results; \
        if (!are_below(x, sly_##name##_limit))                              \
            return name##_by_lanes(x);                                      \
        _Pragma(SLEY_TEXT_(omp simd simdlen(bits / 64)))                    \
        for (int k = 0; k < bits / 64; k++)                                 \
            results.lane[k] = sly_##name(xs.lane[k]);                       \
        return results.all;                                                 \
    }

#define SLY_EXPORT_OWN(isa, bits, name)                                 \
    __m##bits sly_##name##_##isa(__m##bits x, SLEY_UNUSED_ __m##bits y) \
    {                                                                   \
        return sly_can_fuse() ? name##_fused(x) : name##_by_lanes(x);   \
    }
/* clang-format on */

#endif
#endif
