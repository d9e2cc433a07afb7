/* Gives kernels math functions that vectorise, and leaves the rest of the program its C library's.
 *
 * A call that may set errno keeps a loop scalar. So <math.h>'s functions get inline definitions, as fortified headers
 * give <string.h>'s, that choose by where they end up once helpers are inlined. A kernel's loop runs under a test of
 * sley_in_kernel_, so there the optimiser knows that variable's value, and takes Sley's function. Anywhere else the
 * value is unknown, and the call is the C library's, with its errno and its results.
 *
 * The commonest functions are inline, in exp_log.h, power.h and sin_cos.h. The library has the others, such as
 * sley_lane_sin_, for a scalar and, under the names of the x86-64 vector function ABI, for each width of vector. All
 * give an element the same bits: see src/backend/cpu/vector_math.c. */
#ifndef SLEY_DETAIL_KERNEL_MATH_H
#define SLEY_DETAIL_KERNEL_MATH_H

#include <sley/detail/exp_log.h>
#include <sley/detail/host_flags.h>
#include <sley/detail/math_functions.h>
#include <sley/detail/power.h>
#include <sley/detail/sin_cos.h>

#include <stdint.h>
#ifdef _WIN32
#include <math.h>
#endif

#pragma GCC system_header

/* Always 1. */
SLEY_API_ const int sley_in_kernel_;

#if defined(__GLIBC__) && defined(__x86_64__)
#define SLEY_HAS_VECTOR_MATH_
#endif

/* clang-format off */
#ifdef SLEY_HAS_VECTOR_MATH_
#ifdef __clang__
#define SLEY_LANE_FUNCTION_ SLEY_API_ __attribute__((const, nothrow))
#else
#define SLEY_LANE_FUNCTION_ SLEY_API_ __attribute__((const, nothrow, simd("notinbranch")))
#endif
#define SLEY_DECLARE_LANE_FUNCTION_(T, name, operands, ordinary) \
    SLEY_LANE_FUNCTION_ T sley_lane_##name##_ SLEY_OPERANDS_##operands(T);
SLEY_EACH_BASIC_FUNCTION_(SLEY_DECLARE_LANE_FUNCTION_)
SLEY_EACH_FALLBACK_FUNCTION_(SLEY_DECLARE_LANE_FUNCTION_)
SLEY_EACH_FURTHER_FUNCTION_(SLEY_DECLARE_LANE_FUNCTION_)
#endif

/* A file with -ffast-math has no kernels, and its loops call what <math.h> declares for them. CUDA's compilers have their
 * own definitions, and only glibc's C++ declarations are known. */
#if !defined(__OPTIMIZE__) || defined(__FAST_MATH__) || defined(__CUDACC__) || defined(__CUDA__) || \
    (defined(__cplusplus) && !defined(__GLIBC__))

#define SLEY_MATH_(name) __builtin_##name

#else

#ifdef __cplusplus
#define SLEY_NO_THROW_ noexcept
extern "C" {
#else
#define SLEY_NO_THROW_
#endif

#define SLEY_INLINE_ONLY_ extern inline __attribute__((gnu_inline, always_inline, artificial))
#define SLEY_DEFINE_CHOICE_(Result, function, T, name, operands, in_kernel)                                   \
    SLEY_INLINE_ONLY_ Result(function) SLEY_OPERANDS_##operands(T) SLEY_NO_THROW_                             \
    {                                                                                                         \
        int sley_mark_ = sley_in_kernel_;                                                                     \
        return __builtin_constant_p(sley_mark_) ? in_kernel : __builtin_##name SLEY_OPERAND_NAMES_##operands; \
    }

/* Sley's own headers call the second, whose name no variable of the program's can hide. */
#define SLEY_DEFINE_MATH_(T, name, operands, in_kernel)        \
    SLEY_DEFINE_CHOICE_(T, name, T, name, operands, in_kernel) \
    SLEY_DEFINE_CHOICE_(T, sley_call_##name##_, T, name, operands, in_kernel)
#define SLEY_MATH_(name) sley_call_##name##_

/* The square root is an instruction, once the compiler has a name for it that says nothing of errno. gcc's are the
 * built-ins for _Float32 and _Float64, which it declares apart from those for float and double. */
#ifdef __clang__
__attribute__((const, nothrow)) float sley_sqrtf_instruction_(float) __asm__("llvm.sqrt.f32");
__attribute__((const, nothrow)) double sley_sqrt_instruction_(double) __asm__("llvm.sqrt.f64");
#else
extern __typeof__(__builtin_sqrtf32) __builtin_sqrtf32 __attribute__((const));
extern __typeof__(__builtin_sqrtf64) __builtin_sqrtf64 __attribute__((const));
#define sley_sqrtf_instruction_ __builtin_sqrtf32
#define sley_sqrt_instruction_ __builtin_sqrtf64
#endif

/* gcc's parser rewrites (float)sqrt(a float) as a call of this built-in. */
#if !defined(__clang__) && !defined(__cplusplus) && !defined(__NO_MATH_ERRNO__)
extern float sley_library_sqrtf_(float) __asm__("sqrtf");
SLEY_INLINE_ONLY_ float __builtin_sqrtf(float sley_x_)
{
    int sley_mark_ = sley_in_kernel_;
    if (!__builtin_constant_p(sley_mark_) && __builtin_expect(__builtin_isless(sley_x_, 0.0F), 0))
        return sley_library_sqrtf_(sley_x_);
    return sley_sqrtf_instruction_(sley_x_);
}
#endif

SLEY_DEFINE_MATH_(float, sqrtf, 1, (float)sley_sqrtf_instruction_(sley_x_))
SLEY_DEFINE_MATH_(double, sqrt, 1, (double)sley_sqrt_instruction_(sley_x_))
SLEY_DEFINE_CHOICE_(long, lrintf, float, lrintf, 1, (long)__builtin_rintf(sley_x_))
SLEY_DEFINE_CHOICE_(long, lrint, double, lrint, 1, (long)__builtin_rint(sley_x_))

/* Compilers make pow(x, 2) a product, and would not know to for another name. */
#define SLEY_POWER_(function) \
    (__builtin_constant_p(sley_y_) && sley_y_ == 2 ? sley_x_ * sley_x_ : function(sley_x_, sley_y_))

/* MinGW-w64's <math.h> has inline definitions of three, by way of doubles, and only a static one may replace those. */
#if defined(_WIN32) && !defined(__CRT__NO_INLINE)
#define SLEY_REDEFINE_MATH_(T, name, wider, operands, in_kernel)                                                \
    SLEY_DEFINE_CHOICE_(T, sley_call_##name##_, T, name, operands, in_kernel)                                   \
    SLEY_INLINE_ T(name) SLEY_OPERANDS_##operands(T)                                                            \
    {                                                                                                           \
        int sley_mark_ = sley_in_kernel_;                                                                       \
        return __builtin_constant_p(sley_mark_) ? in_kernel : (T)__builtin_##wider SLEY_OPERAND_NAMES_##operands; \
    }
#else
#define SLEY_REDEFINE_MATH_(T, name, wider, operands, in_kernel) SLEY_DEFINE_MATH_(T, name, operands, in_kernel)
#endif

SLEY_REDEFINE_MATH_(float, expf, exp, 1, sley_inline_expf_(sley_x_))
SLEY_DEFINE_MATH_(double, exp, 1, sley_inline_exp_(sley_x_))
SLEY_DEFINE_MATH_(float, exp2f, 1, sley_inline_exp2f_(sley_x_))
SLEY_DEFINE_MATH_(double, exp2, 1, sley_inline_exp2_(sley_x_))
SLEY_DEFINE_MATH_(float, logf, 1, sley_inline_logf_(sley_x_))
SLEY_DEFINE_MATH_(double, log, 1, sley_inline_log_(sley_x_))
SLEY_DEFINE_MATH_(float, log2f, 1, sley_inline_log2f_(sley_x_))
SLEY_DEFINE_MATH_(double, log2, 1, sley_inline_log2_(sley_x_))
SLEY_REDEFINE_MATH_(float, tanhf, tanh, 1, sley_inline_tanhf_(sley_x_))
SLEY_DEFINE_MATH_(float, erff, 1, sley_inline_erff_(sley_x_))
SLEY_REDEFINE_MATH_(float, powf, pow, 2, SLEY_POWER_(sley_inline_powf_))

#ifdef SLEY_HAS_VECTOR_MATH_
#define SLEY_OUT_OF_LINE_(name) sley_lane_##name##_
#define SLEY_DEFINE_BY_LANE_(T, name, operands, ordinary) \
    SLEY_DEFINE_MATH_(T, name, operands, SLEY_OUT_OF_LINE_(name) SLEY_OPERAND_NAMES_##operands)
SLEY_EACH_BASIC_FUNCTION_(SLEY_DEFINE_BY_LANE_)
SLEY_EACH_FURTHER_FUNCTION_(SLEY_DEFINE_BY_LANE_)
#else
#define SLEY_OUT_OF_LINE_(name) __builtin_##name
#endif

/* libmvec's sines can be just above 1. */
SLEY_INLINE_ float sley_within_one_(float sine)
{
    return sley_selectf_(__builtin_isgreater(__builtin_fabsf(sine), 1.0F), __builtin_copysignf(1.0F, sine), sine);
}

/* The library's are faster, but compilers vectorise no call that is under a condition. */
#define SLEY_SINE_(name, is_cosine) \
    (sley_fuses_() ? sley_sine_or_cosine_(sley_x_, is_cosine) : sley_within_one_(SLEY_OUT_OF_LINE_(name)(sley_x_)))
#define SLEY_DOUBLE_POWER_(x, y) (sley_fuses_() ? sley_inline_pow_(x, y) : SLEY_OUT_OF_LINE_(pow)(x, y))

SLEY_DEFINE_MATH_(float, sinf, 1, SLEY_SINE_(sinf, false))
SLEY_DEFINE_MATH_(float, cosf, 1, SLEY_SINE_(cosf, true))
SLEY_DEFINE_MATH_(double, pow, 2, SLEY_POWER_(SLEY_DOUBLE_POWER_))

/* gcc makes calls of fmin and fmax on x86-64, and gcc 12 can crash on them for aarch64. Which of two zeros they give
 * would be up to the compiler, too. */
#define SLEY_DEFINE_EXTREME_(T, name, select, beats)                                           \
    SLEY_INLINE_ T sley_inline_##name##_(T sley_x_, T sley_y_)                                 \
    {                                                                                          \
        return select((sley_x_ beats sley_y_) | __builtin_isnan(sley_y_), sley_x_, sley_y_);   \
    }                                                                                          \
    SLEY_DEFINE_MATH_(T, name, 2, sley_inline_##name##_(sley_x_, sley_y_))
SLEY_DEFINE_EXTREME_(float, fminf, sley_selectf_, <)
SLEY_DEFINE_EXTREME_(float, fmaxf, sley_selectf_, >)
SLEY_DEFINE_EXTREME_(double, fmin, sley_select_, <)
SLEY_DEFINE_EXTREME_(double, fmax, sley_select_, >)

/* These are as in src/compile/device/prelude, and are defined only where the C library has declared them. */
#ifdef SLEY_OWNS_SINCOS_
#ifdef __clang__ /* which has no built-in for it */
#define SLEY_LIBRARY_SINCOS_(f, x, sine, cosine) (*(sine) = __builtin_sin##f(x), *(cosine) = __builtin_cos##f(x))
#else
#define SLEY_LIBRARY_SINCOS_(f, x, sine, cosine) __builtin_sincos##f(x, sine, cosine)
#endif
#define SLEY_DEFINE_SINCOS_(T, f)                                                             \
    SLEY_INLINE_ONLY_ void(sincos##f)(T sley_x_, T *sley_sine_, T *sley_cosine_) SLEY_NO_THROW_ \
    {                                                                                         \
        int sley_mark_ = sley_in_kernel_;                                                     \
        if (__builtin_constant_p(sley_mark_)) {                                               \
            *sley_sine_ = SLEY_MATH_(sin##f)(sley_x_);                                        \
            *sley_cosine_ = SLEY_MATH_(cos##f)(sley_x_);                                      \
        } else {                                                                              \
            SLEY_LIBRARY_SINCOS_(f, sley_x_, sley_sine_, sley_cosine_);                     \
        }                                                                                     \
    }
SLEY_DEFINE_SINCOS_(float, f)
SLEY_DEFINE_SINCOS_(double, )
#endif

#ifdef SLEY_OWNS_COMPLEX_
#define SLEY_DEFINE_COMPLEX_(T, f, most_exponent)                                                                      \
    SLEY_INLINE_ T _Complex sley_inline_cexp##f##_(T sley_x_, T sley_y_)                                               \
    {                                                                                                                  \
        if (__builtin_isinf(sley_x_) && !__builtin_isfinite(sley_y_))                                                  \
            return sley_x_ < 0 ? __builtin_complex((T)0, __builtin_copysign##f(0, sley_y_))                            \
                               : __builtin_complex(sley_x_, sley_y_ - sley_y_);                                        \
        const bool sley_is_large_ = sley_x_ > (T)(SLEY_LN2_ * (most_exponent - 1));                                    \
        const T sley_power_ = SLEY_MATH_(exp##f)(sley_is_large_ ? sley_x_ / 2 : sley_x_);                              \
        const T sley_again_ = sley_is_large_ ? sley_power_ : 1;                                                        \
        const T sley_up_ = SLEY_MATH_(sin##f)(sley_y_) * sley_power_ * sley_again_;                                    \
        return __builtin_complex(SLEY_MATH_(cos##f)(sley_y_) * sley_power_ * sley_again_,                              \
                                 sley_y_ == 0 ? sley_y_ : sley_up_);                                                   \
    }                                                                                                                  \
    SLEY_DEFINE_CHOICE_(T, cabs##f, T _Complex, cabs##f, 1, SLEY_OUT_OF_LINE_(hypot##f)(__real__ sley_x_, __imag__ sley_x_)) \
    SLEY_DEFINE_CHOICE_(T, carg##f, T _Complex, carg##f, 1, SLEY_OUT_OF_LINE_(atan2##f)(__imag__ sley_x_, __real__ sley_x_)) \
    SLEY_DEFINE_CHOICE_(T _Complex, cexp##f, T _Complex, cexp##f, 1,                                                   \
                        sley_inline_cexp##f##_(__real__ sley_x_, __imag__ sley_x_))
SLEY_DEFINE_COMPLEX_(float, f, __FLT_MAX_EXP__)
SLEY_DEFINE_COMPLEX_(double, , __DBL_MAX_EXP__)
#endif

#ifdef __cplusplus
}
#endif
#endif
/* clang-format on */

#endif
