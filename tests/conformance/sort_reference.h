/* Keys to sort, and the order that a stable sort must give them. */
#ifndef TESTS_SORT_REFERENCE_H
#define TESTS_SORT_REFERENCE_H

#include "support.h"

#include <math.h>
#include <stdlib.h>

typedef enum spread { RANDOM, FEW_VALUES, ONE_BYTE, SKEWED, CONSTANT, SORTED, SPREADS } spread;

typedef struct entry {
    long double key; /* which holds any 64-bit integer */
    int32_t position;
} entry;

static inline long double number_of(sley_type type, uint64_t bits)
{
    const int spare = 64 - 8 * (int)type.size, exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const union {
        uint64_t bits;
        float narrow;
        double wide;
    } as = {bits};
    switch (type.scalar) {
    case SLEY_FLOAT16:
        return (bits >> 15 ? -1 : 1) * (exponent == 31 ? (fraction ? NAN : INFINITY)
                                        : exponent     ? ldexpf((float)(1024 + fraction), exponent - 1)
                                                       : (float)fraction);
    case SLEY_FLOAT32:
        return as.narrow;
    case SLEY_FLOAT64:
        return as.wide;
    default:
        return type.scalar % 2 == 0 ? (long double)((int64_t)(bits << spare) >> spare) : (long double)bits;
    }
}

static inline int compare(const void *left, const void *right)
{
    const entry *const a = left, *const b = right;
    if (!isnan(a->key) != !isnan(b->key))
        return isnan(a->key) ? 1 : -1;
    return a->key < b->key ? -1 : a->key > b->key ? 1 : a->position < b->position ? -1 : 1;
}

static inline int32_t *expected_order(sley_type type, const char *keys, sley_index count, sley_order order)
{
    entry *const entries = allocate(count * (sley_index)sizeof *entries + 1);
    int32_t *const positions = allocate(count * 4 + 1);
    for (int32_t k = 0; k < count; k++) {
        uint64_t bits = 0;
        memcpy(&bits, keys + (size_t)k * type.size, type.size);
        entries[k] = (entry){(order == SLEY_DESCENDING ? -1 : 1) * number_of(type, bits), k};
    }
    qsort(entries, (size_t)count, sizeof *entries, compare);
    for (sley_index k = 0; k < count; k++)
        positions[k] = entries[k].position;
    free(entries);
    return positions;
}

/* As reals, the few values are both zeros, both infinities, NaN of both signs and the smallest numbers. */
static inline uint64_t random_key(sley_type type, spread kind, sley_index k)
{
    const uint64_t sign = (uint64_t)1 << (8 * type.size - 1);
    const uint64_t infinity = type.size == 2 ? 0x7c00 : type.size == 4 ? 0x7f800000 : 0x7ff0000000000000;
    uint64_t bits;
    random_bytes(&bits, sizeof bits);
    switch (kind) {
    case FEW_VALUES:
        return (bits & sign) | (const uint64_t[]){0, 1, infinity, infinity + 1, sign - 1}[bits % 5];
    case ONE_BYTE:
        return bits & (uint64_t)0xff << 8 * (type.size / 2);
    case SKEWED:
        return bits >> random_below(64) >> (bits % 4 ? 56 : 0);
    case CONSTANT:
        return 0x0123456789abcdef;
    case SORTED:
        return (uint64_t)k;
    default:
        return bits;
    }
}

static inline char *random_keys(sley_type type, sley_index count, spread kind)
{
    char *const keys = allocate(count * type.size + 1);
    for (sley_index k = 0; k < count; k++)
        memcpy(keys + k * type.size,
               &(uint64_t){random_key(type, kind, k) & (type.scalar == SLEY_BOOL ? 1 : UINT64_MAX)}, type.size);
    return keys;
}

static inline void assert_moved_in_order(sley_array sorted, const char *given, const int32_t *order)
{
    const sley_index count = sley_count(sorted), size = sorted.type.size;
    char *const got = allocate(count * size + 1);
    assert_ok(sley_download((void *)got, count, sorted));
    for (sley_index k = 0; k < count; k++)
        if (memcmp(got + k * size, given + order[k] * size, (size_t)size) != 0)
            fail_msg("element %ld of %ld, of %s, is not the one from %d", k, count, sley_type_name(sorted.type),
                     order[k]);
    free(got);
}

#endif
