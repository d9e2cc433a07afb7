/* sin, cos and atan of doubles, for a CPU with fused multiply-adds. They have no branch or table, so one algorithm
 * serves scalars and every width of vector. The polynomials are minimax fits of the relative error, by Remez's
 * exchange. */
#ifndef SLY_BACKEND_CPU_TRIGONOMETRY_H
#define SLY_BACKEND_CPU_TRIGONOMETRY_H

#include <stdint.h>
#include <string.h>

#define SLY_TRIGONOMETRIC static inline __attribute__((always_inline))

/* Adding it rounds to an integer, and leaves that in the low bits. */
static const double sly_rounder = 0x1.8p52;

static const double sly_pi[] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109};

SLY_TRIGONOMETRIC uint64_t sly_bits_of_double(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

SLY_TRIGONOMETRIC double sly_double_of_bits(uint64_t bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Negated if the top bit of `sign` is set. */
SLY_TRIGONOMETRIC double sly_with_flipped_sign(double x, uint64_t sign)
{
    return sly_double_of_bits(sly_bits_of_double(x) ^ (sign & (uint64_t)1 << 63));
}

/* The sine of angle - count * pi, which is within a right angle of 0. This is Cody and Waite's reduction. */
SLY_TRIGONOMETRIC double sly_reduced_sine(double angle, double count)
{
    double x = __builtin_fma(count, -sly_pi[0], angle);
    x = __builtin_fma(count, -sly_pi[1], x);
    x = __builtin_fma(count, -sly_pi[2], x);
    const double x2 = x * x, x4 = x2 * x2;
    double p = __builtin_fma(x2, 0x1.8829920bcedcbp-49, -0x1.ae431cfb4d1cfp-41);
    p = __builtin_fma(p, x4, __builtin_fma(x2, 0x1.6123cb26b4b83p-33, -0x1.ae6454cb4e55ep-26));
    p = __builtin_fma(p, x4, __builtin_fma(x2, 0x1.71de3a5287b44p-19, -0x1.a01a01a0148bap-13));
    p = __builtin_fma(p, x2, 0x1.11111111110c1p-7);
    p = __builtin_fma(p, x2, -0x1.5555555555555p-3);
    /* Rounding can give the double after 1, though none beyond it. */
    const uint64_t bits = sly_bits_of_double(__builtin_fma(x * x2, p, x));
    return sly_double_of_bits(bits - (bits << 1 == sly_bits_of_double(0x1.0000000000001p0) << 1));
}

/* Each function holds for operands whose magnitude is below its limit. */
static const double sly_sin_limit = 0x1p30, sly_cos_limit = 0x1p30, sly_atan_limit = 0x1p1000;

SLY_TRIGONOMETRIC double sly_sin(double x)
{
    const double angle = __builtin_fabs(x), shifted = __builtin_fma(angle, 1 / sly_pi[0], sly_rounder);
    return sly_with_flipped_sign(sly_reduced_sine(angle, shifted - sly_rounder),
                                 sly_bits_of_double(x) ^ sly_bits_of_double(shifted) << 63);
}

SLY_TRIGONOMETRIC double sly_cos(double x)
{
    const double angle = __builtin_fabs(x), shifted = __builtin_fma(angle, 1 / sly_pi[0], 0.5) + sly_rounder;
    return sly_with_flipped_sign(sly_reduced_sine(angle, shifted - sly_rounder - 0.5), sly_bits_of_double(shifted)
                                                                                           << 63);
}

/* Turns the point (1, x) back by 0, 1 or 2 eighths of a circle, to within a sixteenth of the axis. */
SLY_TRIGONOMETRIC double sly_atan(double x)
{
    const double slope = __builtin_fabs(x);
    const double across = slope > 0x1.3504f333f9de6p+1 ? 0 : 1, up = slope > 0x1.a827999fcef32p-2 ? 1 : 0;
    const double eighths = up + (1 - across);
    const double t = __builtin_fma(across, slope, -up) / __builtin_fma(up, slope, across), t2 = t * t, t4 = t2 * t2;
    double p = __builtin_fma(t2, -0x1.2596f57d1796dp-6, 0x1.37ea6c312fcf6p-5);
    p = __builtin_fma(p, t4, __builtin_fma(t2, -0x1.9cdb10472e65bp-5, 0x1.df112b2ba6875p-5));
    p = __builtin_fma(p, t4, __builtin_fma(t2, -0x1.10ebd99518688p-4, 0x1.3b111c0c421e9p-4));
    p = __builtin_fma(p, t4, __builtin_fma(t2, -0x1.745cf9064c8d4p-4, 0x1.c71c70e77907ep-4));
    p = __builtin_fma(p, t4, __builtin_fma(t2, -0x1.24924922b0bb4p-3, 0x1.99999999958dcp-3));
    p = __builtin_fma(p, t2, -0x1.555555555553dp-2);
    const double rest = t + __builtin_fma(t * t2, p, eighths * (sly_pi[1] / 4));
    return sly_with_flipped_sign(__builtin_fma(eighths, sly_pi[0] / 4, rest), sly_bits_of_double(x));
}

#endif
