/* Kernels' sinf and cosf on a CPU with fused multiply-adds. As in exp_log.h they have no branch, call or table, yet
 * they reduce every float's angle accurately. */
#ifndef SLEY_DETAIL_SIN_COS_H
#define SLEY_DETAIL_SIN_COS_H

#include <sley/detail/exp_log.h>

#pragma GCC system_header

/* Cody and Waite's reduction removes at most 51 bits, and a float may have 128. So two rounds come first, each by a
 * double that is within 2^-53 of a multiple of 2 pi. Their remainders are exact, and their shortfalls are added last.
 */
SLEY_INLINE_ float sley_sine_or_cosine_(float angle, bool is_cosine)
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
    x = sley_double_from_(sley_double_bits_(x) ^ sley_double_bits_(shifted) << 63);

    const double x2 = x * x;
    double p = SLEY_DOUBLE_(0x1.613d8c6339583p-19);
    p = __builtin_fma(p, x2, SLEY_DOUBLE_(-0x1.9fb1a3ed16666p-13));
    p = __builtin_fma(p, x2, SLEY_DOUBLE_(0x1.11103e91a580ap-7));
    p = __builtin_fma(p, x2, SLEY_DOUBLE_(-0x1.5555544b63b51p-3));
    return (float)(x * __builtin_fma(p, x2, 1));
}

#endif
