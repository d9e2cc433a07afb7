/* Kernels' exponentials and logarithms on the CPU, and the functions that are made from them. They are plain arithmetic
 * with no call or table, so gcc and clang vectorise them anywhere, under a condition too, and a vector loop gives the
 * bits of a scalar one. They have C's special values. The polynomials are Chebyshev fits. */
#ifndef SLEY_DETAIL_EXP_LOG_H
#define SLEY_DETAIL_EXP_LOG_H

#include <sley/detail/macros.h>

#include <stdbool.h>
#include <stdint.h>

#pragma GCC system_header

#ifdef __clang__
#define SLEY_UNFUSED_ _Pragma("clang fp contract(off)")
#else
#define SLEY_UNFUSED_ /* host_loop.h sees to that */
#endif

/* Always 1. Loops that are built for a CPU with fused multiply-adds run under a test of it: see kernel_math.h. */
SLEY_API_ const int sley_can_fuse_;

SLEY_INLINE_ bool sley_fuses_(void)
{
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
    return true;
#else
    int mark = sley_can_fuse_;
    return __builtin_constant_p(mark);
#endif
}

SLEY_INLINE_ float sley_madf_(float a, float b, float c)
{
    SLEY_UNFUSED_
    return sley_fuses_() ? __builtin_fmaf(a, b, c) : a * b + c;
}

SLEY_INLINE_ double sley_mad_(double a, double b, double c)
{
    SLEY_UNFUSED_
    return sley_fuses_() ? __builtin_fma(a, b, c) : a * b + c;
}

#define SLEY_DEFINE_BIT_CAST_(function, To, From) \
    SLEY_INLINE_ To function(From from)           \
    {                                             \
        To to;                                    \
        __builtin_memcpy(&to, &from, sizeof to);  \
        return to;                                \
    }
SLEY_DEFINE_BIT_CAST_(sley_float_bits_, uint32_t, float)
SLEY_DEFINE_BIT_CAST_(sley_float_from_, float, uint32_t)
SLEY_DEFINE_BIT_CAST_(sley_double_bits_, uint64_t, double)
SLEY_DEFINE_BIT_CAST_(sley_double_from_, double, uint64_t)

/* As ?:, but with no branch: gcc would merge these with the program's own, until it could no longer vectorise them. */
SLEY_INLINE_ float sley_selectf_(bool condition, float yes, float no)
{
    const uint32_t mask = 0U - condition;
    return sley_float_from_((sley_float_bits_(yes) & mask) | (sley_float_bits_(no) & ~mask));
}

SLEY_INLINE_ double sley_select_(bool condition, double yes, double no)
{
    const uint64_t mask = (uint64_t)0 - condition;
    return sley_double_from_((sley_double_bits_(yes) & mask) | (sley_double_bits_(no) & ~mask));
}

/* The suffix keeps a constant a double under -fsingle-precision-constant. */
#define SLEY_DOUBLE_(constant) ((double)constant##L)

/* Adding these rounds a small enough number to an integer, and leaves that in the low bits. */
#define SLEY_ROUNDER_F_ 0x1.8p23F
#define SLEY_ROUNDER_ SLEY_DOUBLE_(0x1.8p52)

/* log 2 in two parts. The first is short, so its product with an exponent is exact. */
#define SLEY_LN2_HEAD_F_ 0x1.62e4p-1F
#define SLEY_LN2_TAIL_F_ 0x1.7f7d1cp-20F
#define SLEY_LN2_HEAD_ SLEY_DOUBLE_(0x1.62e42fefa3p-1)
#define SLEY_LN2_TAIL_ SLEY_DOUBLE_(0x1.3de6af278ece6p-42)
#define SLEY_LN2_ SLEY_DOUBLE_(0x1.62e42fefa39efp-1)
#define SLEY_LOG2E_ SLEY_DOUBLE_(0x1.71547652b82fep0)

/* By Estrin's scheme, whose chain of dependent steps is shorter than Horner's. */
SLEY_INLINE_ float sley_cubicf_(float x, float x2, float c0, float c1, float c2, float c3)
{
    return sley_madf_(sley_madf_(c3, x, c2), x2, sley_madf_(c1, x, c0));
}

SLEY_INLINE_ float sley_exp_remainder_(float x, float n)
{
    return sley_madf_(n, -SLEY_LN2_TAIL_F_, sley_madf_(n, -SLEY_LN2_HEAD_F_, x));
}

/* (exp(r) - 1 - r) / r^2, for |r| up to half of log 2. */
SLEY_INLINE_ float sley_exp_series_(float r)
{
    const float r2 = r * r, high = sley_madf_(0x1.120b6ep-7F, r, 0x1.55551ap-5F);
    return sley_madf_(sley_madf_(0x1.6d110ap-10F, r2, high), r2, sley_madf_(0x1.5554dcp-3F, r, 0.5F));
}

/* 2^n exp(r), where `shifted` is n plus the shift. That has two exponents' biases, as 2^n comes in two factors, so that
 * the last product overflows or underflows as it should. */
#define SLEY_EXP_SHIFT_F_ (SLEY_ROUNDER_F_ + 2 * 127)
#define SLEY_EXP_SHIFT_ (SLEY_ROUNDER_ + 2 * 1023)

SLEY_INLINE_ float sley_scaled_expf_(float shifted, float r)
{
    SLEY_UNFUSED_
    const float p = sley_madf_(sley_exp_series_(r), r * r, r) + 1;
    const uint32_t both = sley_float_bits_(shifted) << 23, first = sley_float_bits_(shifted) >> 1 << 23;
    return p * sley_float_from_(first) * sley_float_from_(both - first);
}

SLEY_INLINE_ double sley_scaled_exp_(double shifted, double r)
{
    SLEY_UNFUSED_
    const double r2 = r * r;
    double odd = SLEY_DOUBLE_(0x1.af38a9b0ec855p-26);
    odd = sley_mad_(odd, r2, SLEY_DOUBLE_(0x1.71de0dae63bb3p-19));
    odd = sley_mad_(odd, r2, SLEY_DOUBLE_(0x1.a01a01a7c41d5p-13));
    odd = sley_mad_(odd, r2, SLEY_DOUBLE_(0x1.11111111109b3p-7));
    odd = sley_mad_(odd, r2, SLEY_DOUBLE_(0x1.5555555555556p-3));
    double even = SLEY_DOUBLE_(0x1.289185613a3d6p-22);
    even = sley_mad_(even, r2, SLEY_DOUBLE_(0x1.a019b90d2ae7ap-16));
    even = sley_mad_(even, r2, SLEY_DOUBLE_(0x1.6c16c1788bd90p-10));
    even = sley_mad_(even, r2, SLEY_DOUBLE_(0x1.5555555553d63p-5));
    even = sley_mad_(even, r2, SLEY_DOUBLE_(0x1.0000000000001p-1));
    const double p = sley_mad_(sley_mad_(odd, r, even), r2, r) + 1;
    const uint64_t both = sley_double_bits_(shifted) << 52, first = sley_double_bits_(shifted) >> 1 << 52;
    return p * sley_double_from_(first) * sley_double_from_(both - first);
}

/* exp(x) = 2^n exp(r), where r = x - n log 2. */
SLEY_INLINE_ float sley_inline_expf_(float x)
{
    const float shifted = sley_madf_(x, 0x1.715476p0F, SLEY_EXP_SHIFT_F_);
    const float result = sley_scaled_expf_(shifted, sley_exp_remainder_(x, shifted - SLEY_EXP_SHIFT_F_));
    return sley_selectf_(x < -104, 0, sley_selectf_(x > 89, __builtin_inff(), result));
}

SLEY_INLINE_ float sley_inline_exp2f_(float x)
{
    const float shifted = x + SLEY_EXP_SHIFT_F_;
    const float result = sley_scaled_expf_(shifted, (x - (shifted - SLEY_EXP_SHIFT_F_)) * 0x1.62e43p-1F);
    return sley_selectf_(x < -151, 0, sley_selectf_(x > 128, __builtin_inff(), result));
}

/* exp(x - small). */
SLEY_INLINE_ double sley_exp_of_difference_(double x, double small)
{
    const double shifted = sley_mad_(x, SLEY_LOG2E_, SLEY_EXP_SHIFT_), n = shifted - SLEY_EXP_SHIFT_;
    const double r = sley_mad_(n, -SLEY_LN2_TAIL_, sley_mad_(n, -SLEY_LN2_HEAD_, x) - small);
    return sley_select_(x < -746, 0, sley_select_(x > 710, __builtin_inf(), sley_scaled_exp_(shifted, r)));
}

SLEY_INLINE_ double sley_inline_exp_(double x)
{
    return sley_exp_of_difference_(x, 0);
}

SLEY_INLINE_ double sley_inline_exp2_(double x)
{
    const double shifted = x + SLEY_EXP_SHIFT_;
    const double result = sley_scaled_exp_(shifted, (x - (shifted - SLEY_EXP_SHIFT_)) * SLEY_LN2_);
    return sley_select_(x < -1076, 0, sley_select_(x > 1024, __builtin_inf(), result));
}

/* exp(x) - 1, for x between -80 and 80. */
SLEY_INLINE_ float sley_small_expm1f_(float x)
{
    SLEY_UNFUSED_
    const float shift = SLEY_ROUNDER_F_ + 127, shifted = sley_madf_(x, 0x1.715476p0F, shift);
    const float r = sley_exp_remainder_(x, shifted - shift), power = sley_float_from_(sley_float_bits_(shifted) << 23);
    return sley_madf_(power, sley_madf_(sley_exp_series_(r), r * r, r), power - 1);
}

SLEY_INLINE_ float sley_inline_tanhf_(float x)
{
    SLEY_UNFUSED_
    const float size = __builtin_fabsf(x), grown = sley_small_expm1f_(2 * size);
    return __builtin_copysignf(sley_selectf_(size > 10, 1, grown / (grown + 2)), x);
}

/* erf(x) = 1 - exp(x p(x) - x) for x from 0 to 4. The fit of p is minimax, for the relative error of the result. */
SLEY_INLINE_ float sley_inline_erff_(float x)
{
    SLEY_UNFUSED_
    const float size = __builtin_fabsf(x);
    const float x2 = size * size, x4 = x2 * x2;
    const float low = sley_cubicf_(size, x2, -0x1.06ebaap-3F, -0x1.45f2e0p-1F, -0x1.a504acp-4F, 0x1.3a8db8p-6F);
    const float high = sley_cubicf_(size, x2, 0x1.f87c24p-15F, -0x1.96f42ep-10F, 0x1.271df4p-11F, -0x1.936ad2p-14F);
    const float p = sley_madf_(sley_madf_(0x1.bf965ep-18F, x4, high), x4, low);
    return __builtin_copysignf(sley_selectf_(size > 4, 1, sley_small_expm1f_(sley_madf_(p, size, -size))), x);
}

/* The logarithm of x if that is infinite or NaN, and else 0. Adding this is quicker than selecting among results. */
SLEY_INLINE_ float sley_special_logf_(float x)
{
    const uint32_t infinity = 0x7f800000, sign = 0x80000000;
    return sley_float_from_(((0U - (x == __builtin_inff())) & infinity) | ((0U - (x == 0)) & (sign | infinity)) |
                            (0U - !(x >= 0)));
}

SLEY_INLINE_ double sley_special_log_(double x)
{
    const uint64_t none = 0, infinity = 0x7ff0000000000000, sign = 0x8000000000000000;
    return sley_double_from_(((none - (x == __builtin_inf())) & infinity) | ((none - (x == 0)) & (sign | infinity)) |
                             (none - !(x >= 0)));
}

/* These give n and set *f, where x = 2^n (1 + f), and 1 + f is between sqrt(1/2) and sqrt(2). Both are finite for any
 * x.
 */
SLEY_INLINE_ float sley_split_for_logf_(float x, float *f)
{
    const uint32_t root_of_half = 0x3f3504f3, least_normal = 0x800000, given = sley_float_bits_(x);
    /* A denormal is its bits, as an integer, times 2^-149. For any other number the terms in `low` cancel. */
    const uint32_t low = given < least_normal ? given : least_normal;
    const uint32_t bits = given - low + sley_float_bits_((float)(int32_t)low) - (149U << 23) - root_of_half;
    *f = sley_float_from_((bits & 0x7fffff) + root_of_half) - 1;
    return (float)((int32_t)bits >> 23);
}

/* A denormal has been multiplied by the power of two whose exponent is in the top 12 bits of `scale`. */
SLEY_INLINE_ double sley_split_scaled_(double x, uint64_t scale, double *f)
{
    const uint64_t bias = 0x7ff0000000000000, root_of_half = 0x3fe6a09e667f3bcd;
    const uint64_t bits = sley_double_bits_(x) + (bias - root_of_half) - scale;
    *f = sley_double_from_((bits & 0xfffffffffffff) + root_of_half) - 1;
    return sley_double_from_(bits >> 52 | 0x4330000000000000) - ((double)0x1p52 + 2047);
}

SLEY_INLINE_ double sley_split_for_log_(double x, double *f)
{
    const uint64_t one = 0x3ff0000000000000;
    const uint64_t scale = ((uint64_t)0 - (x < SLEY_DOUBLE_(0x1p-1022))) & (uint64_t)52 << 52;
    return sley_split_scaled_(x * sley_double_from_(one + scale), scale, f);
}

/* log(1 + f) + small. With s = f / (2 + f), the logarithm is 2 atanh(s) = 2s + s^3 p(s^2), and 2s = f - sf keeps the
 * rounding of s out of the leading term. */
SLEY_INLINE_ float sley_log_seriesf_(float f, float small)
{
    SLEY_UNFUSED_
    const float s = f / (2 + f), s2 = s * s;
    const float p = sley_madf_(sley_madf_(-0x1.2ee69cp-2F, s2, -0x1.997c2ep-2F), s2, -0x1.55555cp-1F);
    return f - sley_madf_(s, sley_madf_(s2, p, f), -small);
}

SLEY_INLINE_ double sley_log_series_(double f, double small)
{
    SLEY_UNFUSED_
    const double s = f / (2 + f), s2 = s * s;
    double p = SLEY_DOUBLE_(0x1.2b59b713616c9p-3);
    p = sley_mad_(p, s2, SLEY_DOUBLE_(0x1.39fe42e9740a7p-3));
    p = sley_mad_(p, s2, SLEY_DOUBLE_(0x1.7462b58e46ebep-3));
    p = sley_mad_(p, s2, SLEY_DOUBLE_(0x1.c71c62e26208bp-3));
    p = sley_mad_(p, s2, SLEY_DOUBLE_(0x1.2492492df3ba9p-2));
    p = sley_mad_(p, s2, SLEY_DOUBLE_(0x1.99999999952ccp-2));
    p = sley_mad_(p, s2, SLEY_DOUBLE_(0x1.5555555555558p-1));
    return f - sley_mad_(s, sley_mad_(-s2, p, f), -small);
}

SLEY_INLINE_ float sley_inline_logf_(float x)
{
    float f;
    const float n = sley_split_for_logf_(x, &f);
    return sley_madf_(n + sley_special_logf_(x), SLEY_LN2_HEAD_F_, sley_log_seriesf_(f, n * SLEY_LN2_TAIL_F_));
}

SLEY_INLINE_ float sley_inline_log2f_(float x)
{
    float f;
    const float n = sley_split_for_logf_(x, &f);
    return sley_madf_(sley_log_seriesf_(f, 0), 0x1.715476p0F, n + sley_special_logf_(x));
}

SLEY_INLINE_ double sley_inline_log_(double x)
{
    double f;
    const double n = sley_split_for_log_(x, &f);
    return sley_mad_(n + sley_special_log_(x), SLEY_LN2_HEAD_, sley_log_series_(f, n * SLEY_LN2_TAIL_));
}

SLEY_INLINE_ double sley_inline_log2_(double x)
{
    double f;
    const double n = sley_split_for_log_(x, &f);
    return sley_mad_(sley_log_series_(f, 0), SLEY_LOG2E_, n + sley_special_log_(x));
}

#endif
