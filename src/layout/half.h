/* IEEE half precision, which C11 lacks. Both ways are without branches or tables, so that loops over them vectorise. */
#ifndef SLY_LAYOUT_HALF_H
#define SLY_LAYOUT_HALF_H

#include <stdint.h>
#include <string.h>

enum { SLY_HALF_SIGN = 0x8000, SLY_HALF_INFINITY = 0x7c00, SLY_HALF_NAN = 0x7e00, SLY_HALF_FRACTION_BITS = 10 };

static inline float sly_from_half(uint16_t half)
{
    const uint32_t magnitude = half & (SLY_HALF_SIGN - 1U), exponent_bias = (127U - 15) << 23;
    const float tiny = (float)(int32_t)magnitude * 0x1p-24F;
    uint32_t bits;
    memcpy(&bits, &tiny, sizeof bits);
    if (magnitude >= 1U << SLY_HALF_FRACTION_BITS)
        bits = (magnitude << 13) + (magnitude >= SLY_HALF_INFINITY ? 2 * exponent_bias : exponent_bias);
    bits |= (uint32_t)(half & SLY_HALF_SIGN) << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Adding a power of two whose last place is the half's makes the processor do the rounding, and leaves the magnitude
 * in the low bits, in units of that place. A carry out of the fraction then raises the exponent by itself. */
static inline uint16_t sly_to_half(double value)
{
    const int64_t lowest = 1023 - 14;
    const double magnitude = __builtin_fabs(value);
    int64_t bits, rounded;
    memcpy(&bits, &value, sizeof bits);
    const int64_t own = (int64_t)((uint64_t)bits >> 52 & 0x7ff), exponent = own > lowest ? own : lowest;
    const uint64_t anchor_bits = (uint64_t)(exponent + 52 - SLY_HALF_FRACTION_BITS) << 52;
    double sum;
    memcpy(&sum, &anchor_bits, sizeof sum);
    sum += magnitude;
    memcpy(&rounded, &sum, sizeof rounded);
    const int64_t finite = ((exponent - lowest) << SLY_HALF_FRACTION_BITS) + (rounded & 0xfff);
    const int64_t special = __builtin_isnan(value) ? SLY_HALF_NAN : SLY_HALF_INFINITY;
    const int64_t half = magnitude < 65520 ? finite : special;
    return (uint16_t)(half | (bits < 0 ? SLY_HALF_SIGN : 0));
}

#endif
