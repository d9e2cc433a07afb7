/* Kernels' sinf and cosf on a CPU with fused multiply-adds. As in exp_log.h they have no call or table, yet they
 * reduce every float's angle accurately. */
#ifndef SLEY_DETAIL_SIN_COS_H
#define SLEY_DETAIL_SIN_COS_H

#include <sley/detail/exp_log.h>

#pragma GCC system_header

/* These two take a magnitude, and give an angle with the wanted sine that is within a right angle of 0, or nearly. This
 * is Cody and Waite's reduction. */
SLEY_INLINE_ float sley_reduce_small_angle_(float x, bool is_cosine)
{
    SLEY_UNFUSED_
    const float shifted = is_cosine ? __builtin_fmaf(x, 0x1.45f306p-2F, 0.5F) + SLEY_ROUNDER_F_
                                    : __builtin_fmaf(x, 0x1.45f306p-2F, SLEY_ROUNDER_F_);
    const float count = is_cosine ? shifted - SLEY_ROUNDER_F_ - 0.5F : shifted - SLEY_ROUNDER_F_;
    x = __builtin_fmaf(count, -0x1.921fb6p1F, x);
    x = __builtin_fmaf(count, 0x1.777a5cp-24F, x);
    x = __builtin_fmaf(count, 0x1.ee59dap-49F, x);
    return sley_float_from_(sley_float_bits_(x) ^ sley_float_bits_(shifted) << 31);
}

/* In doubles it removes at most 51 bits, and a float may have 128. So two rounds come first, each by a double that is
 * within 2^-53 of a multiple of 2 pi. Their remainders are exact, and their shortfalls are added last. */
SLEY_INLINE_ float sley_reduce_any_angle_(float angle, bool is_cosine)
{
    SLEY_UNFUSED_
    const double huge = SLEY_DOUBLE_(0x1.e0664dbedfec5p84), huge_tail = SLEY_DOUBLE_(0x1.c0de77c1ccc58p-54);
    const double large = SLEY_DOUBLE_(0x1.065c829d6873p41), large_tail = SLEY_DOUBLE_(0x1.14e87fd83e16cp-54);
    const double pi = SLEY_DOUBLE_(0x1.921fb54442d18p1), pi_tail = SLEY_DOUBLE_(0x1.1a62633145c07p-53);
    double x = angle;
    const double huge_count = __builtin_fma(x, 1 / huge, SLEY_ROUNDER_) - SLEY_ROUNDER_;
    x = __builtin_fma(huge_count, -huge, x);
    const double large_count = __builtin_fma(x, 1 / large, SLEY_ROUNDER_) - SLEY_ROUNDER_;
    x = __builtin_fma(large_count, -large, x);
    const double shifted =
        is_cosine ? __builtin_fma(x, 1 / pi, 0.5) + SLEY_ROUNDER_ : __builtin_fma(x, 1 / pi, SLEY_ROUNDER_);
    const double count = is_cosine ? shifted - SLEY_ROUNDER_ - 0.5 : shifted - SLEY_ROUNDER_;
    x = __builtin_fma(count, -pi, x);
    x = __builtin_fma(huge_count, -huge_tail, x);
    x = __builtin_fma(large_count, -large_tail, x);
    x = __builtin_fma(count, -pi_tail, x);
    return (float)sley_double_from_(sley_double_bits_(x) ^ sley_double_bits_(shifted) << 63);
}

/* The polynomial is a minimax fit, with its last bits chosen so that it is never above 1. */
SLEY_INLINE_ float sley_sine_or_cosine_(float angle, bool is_cosine)
{
    SLEY_UNFUSED_
    const uint32_t sign = sley_float_bits_(angle) & 0x80000000U;
    const float magnitude = sley_float_from_(sley_float_bits_(angle) ^ sign);
    const bool is_small = magnitude < 0x1p17F;
    float x = sley_reduce_small_angle_(magnitude, is_cosine);
#ifdef SLEY_SKIPS_BRANCHES_
    if (!is_small)
        x = sley_reduce_any_angle_(magnitude, is_cosine);
#else
    x = sley_selectf_(is_small, x, sley_reduce_any_angle_(magnitude, is_cosine));
#endif
    const float x2 = x * x;
    float p = __builtin_fmaf(0x1.5d4f12p-19F, x2, -0x1.9f6abp-13F);
    p = __builtin_fmaf(p, x2, 0x1.110ec8p-7F);
    p = __builtin_fmaf(p, x2, -0x1.55554cp-3F);
    return sley_float_from_(sley_float_bits_(__builtin_fmaf(x * x2, p, x)) ^ (is_cosine ? 0 : sign));
}

#endif
