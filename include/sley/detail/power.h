/* Kernels' powers on the CPU, by the methods of exp_log.h. */
#ifndef SLEY_DETAIL_POWER_H
#define SLEY_DETAIL_POWER_H

#include <sley/detail/exp_log.h>

#pragma GCC system_header

/* exp(y log x) for x >= 0. In doubles, short polynomials keep all the bits of a float. */
SLEY_INLINE_ float sley_power_of_magnitude_(float x, float y)
{
    SLEY_UNFUSED_
    double f;
    const double exponent = sley_split_scaled_(x, 0, &f) + sley_special_logf_(x), s = f / (2 + f), s2 = s * s;
    double p = SLEY_DOUBLE_(0x1.ddd00b001665ap-3);
    p = sley_mad_(p, s2, SLEY_DOUBLE_(0x1.245c3dda4c5adp-2));
    p = sley_mad_(p, s2, SLEY_DOUBLE_(0x1.9999eb6a4a96cp-2));
    p = sley_mad_(p, s2, SLEY_DOUBLE_(0x1.5555554bb0b30p-1));
    p = sley_mad_(p, s2, SLEY_DOUBLE_(2.0));
    const double t = y * sley_mad_(exponent, SLEY_LN2_, s * p);

    const double shift = SLEY_ROUNDER_ + 1023, shifted = sley_mad_(t, SLEY_LOG2E_, shift);
    const double r = sley_mad_(shifted - shift, -SLEY_LN2_, t), r2 = r * r;
    double even = SLEY_DOUBLE_(0x1.a1132015ba37ep-16);
    even = sley_mad_(even, r2, SLEY_DOUBLE_(0x1.6c16858b7acb9p-10));
    even = sley_mad_(even, r2, SLEY_DOUBLE_(0x1.5555555c87148p-5));
    even = sley_mad_(even, r2, SLEY_DOUBLE_(0.5));
    double odd = SLEY_DOUBLE_(0x1.a15179d80ae96p-13);
    odd = sley_mad_(odd, r2, SLEY_DOUBLE_(0x1.1110c632a3088p-7));
    odd = sley_mad_(odd, r2, SLEY_DOUBLE_(0x1.55555567532adp-3));
    const double q = sley_mad_(sley_mad_(odd, r, even), r2, r + 1);
    const float result = (float)(q * sley_double_from_(sley_double_bits_(shifted) << 52));
    return sley_selectf_((float)t < -110, 0, sley_selectf_((float)t > 90, __builtin_inff(), result));
}

SLEY_INLINE_ float sley_inline_powf_(float x, float y)
{
    const float size = __builtin_fabsf(x);
    const float small_y = sley_selectf_(__builtin_fabsf(y) < 0x1p24F, y, 0); /* the others are even */
    const int32_t whole_y = (int32_t)small_y;
    const bool is_one = (y == 0) | (x == 1) | ((x == -1) & (y == y));
    const bool is_nan = (x < 0) & (size < __builtin_inff()) & ((float)whole_y != small_y);
    const uint32_t is_odd = (uint32_t)whole_y & ((float)whole_y == small_y);
    const float magnitude = sley_selectf_(is_one, 1, sley_power_of_magnitude_(size, y));
    return sley_float_from_(sley_float_bits_(magnitude) | (sley_float_bits_(x) & is_odd << 31) | (0U - is_nan));
}

/* log(x) for x >= 0, as the result plus *tail, to about 64 bits. Each name that ends in _tail has the rounding error of
 * its namesake. */
SLEY_INLINE_ double sley_precise_log_(double x, double *tail)
{
    SLEY_UNFUSED_
    double f;
    const double n = sley_split_for_log_(x, &f), divisor = 2 + f, divisor_tail = f - (divisor - 2);
    const double inverse = 1 / divisor, s = f * inverse;
    const double s_tail = __builtin_fma(-s, divisor_tail, __builtin_fma(-s, divisor, f)) * inverse;
    const double s2 = s * s, s3 = s2 * s,
                 s3_tail = __builtin_fma(__builtin_fma(s, s, -s2), s, __builtin_fma(s2, s, -s3));

    const double s4 = s2 * s2;
    double odd = SLEY_DOUBLE_(0x1.e0499f72e39b9p-4), even = SLEY_DOUBLE_(0x1.df7a2eafecf14p-4);
    odd = __builtin_fma(odd, s4, SLEY_DOUBLE_(0x1.1118d458653bcp-3));
    even = __builtin_fma(even, s4, SLEY_DOUBLE_(0x1.3b1395976d2f0p-3));
    odd = __builtin_fma(odd, s4, SLEY_DOUBLE_(0x1.745d177b22bcfp-3));
    even = __builtin_fma(even, s4, SLEY_DOUBLE_(0x1.c71c71c6ea01fp-3));
    odd = __builtin_fma(odd, s4, SLEY_DOUBLE_(0x1.2492492492524p-2));
    even = __builtin_fma(even, s4, SLEY_DOUBLE_(0x1.999999999999ap-2));
    const double two_thirds = SLEY_DOUBLE_(0x1.5555555555555p-1), two_thirds_tail = SLEY_DOUBLE_(0x1.5555555555555p-55);
    const double rest = __builtin_fma(odd, s2, even), p = __builtin_fma(rest, s2, two_thirds);
    const double p_tail = __builtin_fma(rest, s2, two_thirds - p) + two_thirds_tail;

    /* n log 2 + 2s + s^3 p, in which each term outweighs the next. */
    const double whole = n * SLEY_LN2_HEAD_, partial = __builtin_fma(2, s, whole), sum = __builtin_fma(s3, p, partial);
    const double sum_tail = __builtin_fma(2, s, whole - partial) + __builtin_fma(s3, p, partial - sum);
    const double from_s = 2 * __builtin_fma(s_tail, s2 + s4, s_tail);
    *tail = __builtin_fma(n, SLEY_LN2_TAIL_, __builtin_fma(s3, p_tail, __builtin_fma(s3_tail, p, sum_tail + from_s)));
    return sum + sley_special_log_(x);
}

/* For a CPU with fused multiply-adds. */
SLEY_INLINE_ double sley_inline_pow_(double x, double y)
{
    SLEY_UNFUSED_
    double log_tail;
    const double size = __builtin_fabs(x), logarithm = sley_precise_log_(size, &log_tail), t = y * logarithm;
    const double excess = __builtin_fma(-y, log_tail, __builtin_fma(-y, logarithm, t));
    const bool is_whole = __builtin_rint(y) == y, is_odd = is_whole & (2 * __builtin_rint(y / 2) != y);
    const bool is_one = (y == 0) | (x == 1) | ((x == -1) & (y == y));
    const bool is_nan = (x < 0) & (size < __builtin_inf()) & !is_whole;
    const double magnitude = sley_select_(is_one, 1, sley_exp_of_difference_(t, excess));
    const uint64_t sign = sley_double_bits_(x) & (uint64_t)is_odd << 63;
    return sley_double_from_(sley_double_bits_(magnitude) | sign | ((uint64_t)0 - is_nan));
}

#endif
