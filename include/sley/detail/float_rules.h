/* Refuses device code under flags that would break Sley's promises about numbers: that NaN wins a maximum, that a
 * launch has one result, and that SLEY_EXACT rounds alike everywhere. A file with no kernel may have any flags. */
#ifndef SLEY_DETAIL_FLOAT_RULES_H
#define SLEY_DETAIL_FLOAT_RULES_H

#include <sley/detail/host_flags.h>
#include <sley/detail/kernel_math.h>

#include <stdbool.h>

#pragma GCC system_header

#if defined(__FAST_MATH__)
#define SLEY_UNSAFE_FLAG_ "-ffast-math or -Ofast"
#elif defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#define SLEY_UNSAFE_FLAG_ "-ffinite-math-only"
#elif defined(__ASSOCIATIVE_MATH__)
#define SLEY_UNSAFE_FLAG_ "-funsafe-math-optimizations or -fassociative-math"
#elif defined(__RECIPROCAL_MATH__)
#define SLEY_UNSAFE_FLAG_ "-freciprocal-math"
#elif defined(__NO_SIGNED_ZEROS__)
#define SLEY_UNSAFE_FLAG_ "-fno-signed-zeros"
#elif defined(__x86_64__) && __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16
#define SLEY_UNSAFE_FLAG_ "-mfpmath=387"
#endif

#define SLEY_REFUSAL_(flag) "Sley's kernels can't be built with " flag ", which changes their results"

#ifdef SLEY_UNSAFE_FLAG_
#define SLEY_CHECK_FLAGS_ SLEY_STATIC_ASSERT_(0, SLEY_REFUSAL_(SLEY_UNSAFE_FLAG_) ": build this file without it");
#else
#define SLEY_CHECK_FLAGS_
#endif

/* A name that is no macro expands to itself. */
#define SLEY_EXPANDED_TEXT_(name) SLEY_TEXT_(name)
#define SLEY_IS_EXACT_NOW_ (sizeof SLEY_EXPANDED_TEXT_(SLEY_EXACT) != sizeof "SLEY_EXACT")

/* At file scope, for each kernel, operator, predicate and comparison. */
#define SLEY_CHECK_FLOAT_RULES_                                 \
    SLEY_CHECK_FLAGS_                                           \
    SLEY_STATIC_ASSERT_(SLEY_WAS_EXACT_ || !SLEY_IS_EXACT_NOW_, \
                        "SLEY_EXACT comes too late: define it before the first of Sley's headers");

/* clang has no macros for the parts of -ffast-math. Each lets it fold an expression that it otherwise can't, and a call
 * of an `error` function that survives the optimiser stops the build. */
#if defined(__clang__) && __clang_major__ >= 14 && defined(__OPTIMIZE__) && !defined(SLEY_UNSAFE_FLAG_)

/* clang-format off */
#define SLEY_DECLARE_REFUSAL_(name, flag) \
    SLEY_EXTERN_ __attribute__((error(SLEY_REFUSAL_(flag)), nothrow)) void sley_refuse_##name##_(void);
SLEY_DECLARE_REFUSAL_(no_nans, "-fno-honor-nans")
SLEY_DECLARE_REFUSAL_(no_infinities, "-fno-honor-infinities")
SLEY_DECLARE_REFUSAL_(reassociation, "-funsafe-math-optimizations or -fassociative-math")
SLEY_DECLARE_REFUSAL_(reciprocals, "-freciprocal-math")
SLEY_DECLARE_REFUSAL_(no_signed_zeros, "-fno-signed-zeros")
/* clang-format on */

SLEY_INLINE_ bool sley_is_folded_to_(float expression, float folded)
{
    const uint32_t difference = __builtin_bit_cast(uint32_t, expression) ^ __builtin_bit_cast(uint32_t, folded);
    return __builtin_constant_p(difference);
}

SLEY_INLINE_ void sley_check_relaxations_(void)
{
    const float unknown = __builtin_bit_cast(float, sley_in_kernel_);
    const int is_nan = unknown != unknown, is_infinite = unknown == __builtin_inff();
    if (sley_is_folded_to_((unknown + 3) + 5, unknown + 8))
        sley_refuse_reassociation_();
    else if (sley_is_folded_to_(unknown / 3, unknown * (1.0F / 3)))
        sley_refuse_reciprocals_();
    else if (sley_is_folded_to_(unknown + 0.0F, unknown))
        sley_refuse_no_signed_zeros_();
    else if (__builtin_constant_p(is_nan))
        sley_refuse_no_nans_();
    else if (__builtin_constant_p(is_infinite))
        sley_refuse_no_infinities_();
}

/* A statement, for a function that is emitted only if the device code is used. */
#define SLEY_CHECK_RELAXATIONS_ sley_check_relaxations_();
#else
#define SLEY_CHECK_RELAXATIONS_
#endif

/* Which multiply-adds clang fuses depends on its version and its flags, and shows only in the machine code. So the
 * library tries this function. Generated code must round as the loops do, and -ffp-contract=fast overrides the pragma
 * of SLEY_EXACT. */
#ifdef __clang__
/* Not so at -O1, where kernel_math.h's functions therefore stay the C library's. */
SLEY_INLINE_ int sley_knows_mark_(void)
{
    const int mark = sley_in_kernel_;
    return __builtin_constant_p(mark);
}

#ifdef __x86_64__
__attribute__((target("fma")))
#endif
SLEY_UNUSED_ static inline int
sley_find_fusions_(const float *x)
{
    const float product = x[4] * x[5];
    return (sley_in_kernel_ == 1 && !sley_knows_mark_() ? SLEY_HAS_LIBRARY_MATH_ : 0) |
           (x[0] * x[1] - x[6] != 0 ? SLEY_FUSES_PRODUCTS_ : 0) |
           (-(x[2] * x[3]) + x[7] != 0 ? SLEY_FUSES_NEGATED_ : 0) | (product - x[8] != 0 ? SLEY_FUSES_ANYTHING_ : 0);
}
#define SLEY_FUSION_PROBE_ sley_find_fusions_
#else
#define SLEY_FUSION_PROBE_ 0
#endif

/* Likewise, a complex quotient depends on the flags and on the compiler's library. It is given 1, 12 and 7, each times
 * a power of two whose square overflows. */
#ifndef __cplusplus
SLEY_UNUSED_ static inline int sley_find_division_(const float *sley_x_)
{
    const float _Complex sley_z_ = __builtin_complex(sley_x_[0], sley_x_[0]);
    const float _Complex sley_w_ = __builtin_complex(sley_x_[1], sley_x_[2]);
    const double sley_wide_ = __real__((double _Complex)sley_z_ / (double _Complex)sley_w_);
    return (sley_wide_ == SLEY_DOUBLE_(0x1.933bb06a1d2e6p-4) ? SLEY_DIVIDES_BY_SMITH_ : 0) |
           (__real__(sley_z_ / sley_w_) == 0x1.933bbp-4F ? SLEY_DIVIDES_IN_DOUBLES_ : 0);
}
#define SLEY_DIVISION_PROBE_ sley_find_division_
#else
#define SLEY_DIVISION_PROBE_ 0
#endif

#endif
