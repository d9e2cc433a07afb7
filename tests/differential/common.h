/* What every generated program calls. */
#ifndef TESTS_DIFFERENTIAL_COMMON_H
#define TESTS_DIFFERENTIAL_COMMON_H
#define SLEY_EXACT
#include <sley/sley.h>
SLEY_SOURCE(common)

#include <limits.h>
#include <math.h>
#include <string.h>

typedef long long llong;

/* Devices differ in the bits of a NaN. */
static inline uint64_t bits_of(double real)
{
    uint64_t bits = 1;
    if (!isnan(real))
        memcpy(&bits, &real, sizeof bits);
    return bits;
}

static inline uint64_t same_bits(uint64_t integer)
{
    return integer;
}

static inline void mix(uint64_t *sum, uint64_t bits)
{
    *sum = (*sum ^ *sum >> 29 ^ bits) * 0x9e3779b97f4a7c15U + 1;
}

/* Adds a number to the function's hash. */
#define NOTE(...) \
    mix(&sum, _Generic((__VA_ARGS__), float : bits_of, double : bits_of, default : same_bits)(__VA_ARGS__))

/* These give reals that an int, and any integer of a byte, can hold. */
static inline int whole(double real)
{
    return fabs(real) < 1e9 ? (int)real : 7;
}

static inline float small(double real)
{
    return real > -1 && real < 127 ? (float)real : 3.5F;
}

static inline const void *either(unsigned which, const void *first, const void *second)
{
    return which & 1 ? first : second;
}

#endif
