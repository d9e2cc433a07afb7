/* Numbers as unsigned keys that are in the order of sorting. device/keys.h does the same. */
#ifndef SLY_ALGORITHM_KEYS_H
#define SLY_ALGORITHM_KEYS_H

#include "layout/type.h"

typedef struct sly_key_order {
    uint64_t flip;     /* of the number's bits, first of all */
    uint64_t infinity; /* its bits; 0 for integers */
    uint64_t nan;      /* its key */
    uint64_t sign;
} sly_key_order;

/* NaN is the last key or, if it `wins`, the first. */
static inline sly_key_order sly_key_order_of(sley_type type, bool descends, bool nan_wins)
{
    const sly_family family = sly_scalar_family((sley_scalar)type.scalar);
    const uint64_t sign = (uint64_t)1 << (8 * type.size - 1), all = 2 * sign - 1;
    if (family != SLY_REAL)
        return (sly_key_order){(family == SLY_SIGNED ? sign : 0) ^ (descends ? all : 0), 0, 0, sign};
    static const uint64_t infinities[] = {[2] = 0x7c00, [4] = 0x7f800000, [8] = 0x7ff0000000000000};
    return (sly_key_order){descends ? sign : 0, infinities[type.size], nan_wins ? 0 : all, sign};
}

static inline uint64_t sly_key_of(uint64_t bits, const sly_key_order *order)
{
    const uint64_t flipped = bits ^ order->flip, magnitude = bits & (order->sign - 1);
    const uint64_t negative = flipped & order->sign ? UINT64_MAX : 0;
    const uint64_t real = order->sign + ((magnitude ^ negative) - negative);
    const uint64_t real_or_nan = magnitude > order->infinity ? order->nan : real;
    return order->infinity ? real_or_nan : flipped;
}

/* The bits of number k, of 1, 2, 4 or 8 bytes. */
static inline uint64_t sly_bits_at(const void *numbers, sley_index k, sley_index size)
{
    typedef uint16_t __attribute__((may_alias)) two;
    typedef uint32_t __attribute__((may_alias)) four;
    typedef uint64_t __attribute__((may_alias)) eight;
    switch (size) {
    case 1:
        return ((const uint8_t *)numbers)[k];
    case 2:
        return ((const two *)numbers)[k];
    case 4:
        return ((const four *)numbers)[k];
    default:
        return ((const eight *)numbers)[k];
    }
}

#endif
