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

/* The elements that follow each step along an axis. */
static inline sley_index count_after(sley_extent extent, int axis)
{
    sley_index count = 1;
    while (++axis < extent.rank)
        count *= extent.size[axis];
    return count;
}

/* For each element after a sort along an axis, the row-major number that it had. */
static inline int32_t *expected_order_along(sley_type type, const char *keys, sley_extent extent, int axis,
                                            sley_order order)
{
    const sley_index count = count_after(extent, -1), length = extent.size[axis], step = count_after(extent, axis);
    int32_t *const numbers = allocate(count * 4 + 1);
    char *const line = allocate(length * type.size + 1);
    for (sley_index each = 0; each * length < count; each++) {
        const sley_index first = each / step * step * length + each % step;
        for (sley_index k = 0; k < length; k++)
            memcpy(line + k * type.size, keys + (first + k * step) * type.size, type.size);
        int32_t *const positions = expected_order(type, line, length, order);
        for (sley_index k = 0; k < length; k++)
            numbers[first + k * step] = (int32_t)(first + positions[k] * step);
        free(positions);
    }
    free(line);
    return numbers;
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

/* These fill a view, and return a copy for the caller to free. */
static inline char *fill_with_keys(sley_array keys, spread kind)
{
    char *const given = random_keys(keys.type, sley_count(keys), kind);
    assert_ok(sley_upload(keys, (const void *)given, sley_count(keys)));
    return given;
}

static inline char *fill_with_bytes(sley_array values)
{
    char *const given = allocate(sley_count(values) * values.type.size + 1);
    random_bytes(given, (size_t)sley_count(values) * values.type.size);
    assert_ok(sley_upload(values, (const void *)given, sley_count(values)));
    return given;
}

/* Each form of a kernel takes a second to compile for these. */
static inline bool is_slow_to_compile(void)
{
    return (on_pocl() || on("check")) && !getenv("SLEY_TEST_EVERY_FORM");
}

static inline sley_type key_type(sley_scalar scalar)
{
    const sley_type types[] = {
        [SLEY_BOOL] = sley_type_of(bool),       [SLEY_INT8] = sley_type_of(int8_t),
        [SLEY_UINT8] = sley_type_of(uint8_t),   [SLEY_INT16] = sley_type_of(int16_t),
        [SLEY_UINT16] = sley_type_of(uint16_t), [SLEY_INT32] = sley_type_of(int32_t),
        [SLEY_UINT32] = sley_type_of(uint32_t), [SLEY_INT64] = sley_type_of(int64_t),
        [SLEY_UINT64] = sley_type_of(uint64_t), [SLEY_FLOAT16] = {2, 2, SLEY_FLOAT16, .lanes = 1},
        [SLEY_FLOAT32] = sley_type_of(float),   [SLEY_FLOAT64] = sley_type_of(double)};
    return types[scalar];
}

/* The positions, of either type, are those along an axis of the elements with these row-major numbers. */
static inline void assert_positions(sley_array positions, const int32_t *numbers, sley_index step, sley_index length)
{
    const sley_index count = sley_count(positions);
    void *const got = allocate(count * 8 + 1);
    assert_ok(sley_download(got, count, positions));
    for (sley_index k = 0; k < count; k++) {
        const sley_index found = positions.type.size == 4 ? ((const int32_t *)got)[k] : ((const int64_t *)got)[k];
        if (found != numbers[k] / step % length)
            fail_msg("position %jd of %jd is %jd, not %jd", k, count, found, numbers[k] / step % length);
    }
    free(got);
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
