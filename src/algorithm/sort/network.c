#include "algorithm/sort/network.h"

#ifdef __x86_64__
#include "algorithm/sort/bitonic.h"
#include "algorithm/sort/cpu.h"
#include "algorithm/sort/key_bytes.h"
#include "backend/cpu/cpu.h"

#define WITH_AVX2 __attribute__((target("avx2")))

enum { LANES = SLY_BITONIC_LANES, SHORTEST = LANES + 1, LONGEST = SLY_LONGEST_NETWORK };
enum { LONGEST_OF_SHORT_KEYS = 256, MOST_MOVES_FOR_EACH = 4 };

typedef union tags {
    _Alignas(32) uint32_t rows[LONGEST / LANES][LANES];
    uint32_t each[LONGEST];
} tags;

typedef uint32_t __attribute__((may_alias)) bare_key;

/* Fills 2^position_bits tags; those past the keys come last. */
WITH_AVX2 SLEY_VECTORIZED_ static void make_tags(uint32_t *restrict each, const uint64_t *keys, int count,
                                                 int position_bits)
{
    uint64_t differing = 1;
    for (int k = 0; k < count; k++)
        differing |= keys[k] ^ keys[0];
    const int shift = (int)sly_max(32 - __builtin_clzll(differing) + position_bits, 0);
    for (int k = 0; k < count; k++)
        each[k] = (uint32_t)(keys[k] >> shift) << position_bits | (uint32_t)k;
    memset(each + count, 0xff, (size_t)((1 << position_bits) - count) * sizeof *each);
}

/* Reads the positions out of the sorted tags, and inserts each by its whole key. Returns false if that takes long. */
static bool read_order(uint16_t *order, const tags *sorted, const uint64_t *keys, int count, int position_bits)
{
    const int rows = (1 << position_bits) / LANES;
    int moves_left = MOST_MOVES_FOR_EACH * count;
    uint64_t greatest = 0;
    for (int lane = 0, k = 0; k < count; lane++) {
        for (int row = 0; row < rows && k < count; row++, k++) {
            const uint16_t position = (uint16_t)(sorted->each[row * LANES + lane] & ((1U << position_bits) - 1));
            const uint64_t key = keys[position];
            if (key >= greatest) {
                greatest = key;
                order[k] = position;
                continue;
            }
            int at = k;
            for (; at > 0 && keys[order[at - 1]] > key; at--)
                order[at] = order[at - 1];
            order[at] = position;
            moves_left -= k - at;
            if (moves_left < 0)
                return false;
        }
    }
    return true;
}

SLEY_INLINE_ void permute(char *restrict to, const char *from, const uint16_t *order, int count, sley_index size)
{
#pragma GCC unroll 4
    for (int k = 0; k < count; k++)
        memcpy(to + k * size, from + order[k] * size, (size_t)size);
}

bool sly_sort_by_tags(const sly_sides *sides, sley_index count)
{
    const sley_index size = sides->size[SLY_KEYS];
    if (count < SHORTEST || count > (size >= 4 ? LONGEST : LONGEST_OF_SHORT_KEYS) ||
        sly_cpu_best_loop() <= SLEY_LOOP_DENSE_)
        return false;
    uint64_t keys[LONGEST];
    uint16_t order[LONGEST];
    tags all;
    const int position_bits = sly_log2(count - 1) + 1;
    sly_find_keys(keys, sides->memory[0][SLY_KEYS], count, size, &sides->order);
    make_tags(all.each, keys, (int)count, position_bits);
    sly_sort_bitonic(all.rows, (1 << position_bits) / LANES);
    if (!read_order(order, &all, keys, (int)count, position_bits))
        return false;
    for (int array = 0; array < sides->array_count; array++)
        SLY_FOR_SIZE(sides->size[array], permute, sides->memory[1][array], sides->memory[0][array], order, (int)count);
    sly_copy_across(sides, 1, (sly_range){0, count});
    return true;
}

bool sly_has_bare_keys(const sly_sides *sides)
{
    return sides->array_count == 1 && sides->size[SLY_KEYS] == 4 && sly_cpu_best_loop() > SLEY_LOOP_DENSE_;
}

/* A negative float's other bits are inverted too, and then the sign of any float. */
WITH_AVX2 SLEY_VECTORIZED_ static bool rank_keys(uint32_t *restrict ranks, const bare_key *keys, int count, int padded,
                                                 const sly_key_order *order)
{
    const uint32_t sign = 1U << 31, flip = (uint32_t)order->flip, reals = order->infinity ? UINT32_MAX : 0;
    const uint32_t infinity = (uint32_t)order->infinity;
    uint32_t has_twins = 0;
    for (int k = 0; k < count; k++) {
        const uint32_t flipped = keys[k] ^ flip;
        has_twins |= (keys[k] == sign) | ((keys[k] & ~sign) > infinity);
        ranks[k] = flipped ^ ((-(flipped >> 31) | sign) & reals);
    }
    for (int k = count; k < padded; k++)
        ranks[k] = UINT32_MAX;
    return !(has_twins & reals);
}

WITH_AVX2 SLEY_VECTORIZED_ static void restore_keys(bare_key *restrict keys, const uint32_t *ranks, int count,
                                                    int rows_log, const sly_key_order *order)
{
    const uint32_t sign = 1U << 31, flip = (uint32_t)order->flip, reals = order->infinity ? UINT32_MAX : 0;
    const int last_row = (1 << rows_log) - 1;
    for (int k = 0; k < count; k++) {
        const uint32_t rank = ranks[(k & last_row) * LANES + (k >> rows_log)];
        keys[k] = rank ^ ((((rank >> 31) - 1) | sign) & reals) ^ flip;
    }
}

bool sly_sort_bare_keys(const sly_sides *sides, int side, sly_range numbers)
{
    const sley_index count = numbers.end - numbers.begin;
    if (count < SHORTEST || count > LONGEST || !sly_has_bare_keys(sides))
        return false;
    const int rows_log = sly_log2((count - 1) / LANES) + 1;
    tags all;
    if (!rank_keys(all.each, (const bare_key *)sides->memory[side][SLY_KEYS] + numbers.begin, (int)count,
                   LANES << rows_log, &sides->order))
        return false;
    sly_sort_bitonic(all.rows, 1 << rows_log);
    restore_keys((bare_key *)sides->memory[0][SLY_KEYS] + numbers.begin, all.each, (int)count, rows_log, &sides->order);
    return true;
}

#else
bool sly_has_bare_keys(const sly_sides *sides)
{
    (void)sides;
    return false;
}

bool sly_sort_bare_keys(const sly_sides *sides, int side, sly_range numbers)
{
    (void)sides, (void)side, (void)numbers;
    return false;
}

bool sly_sort_by_tags(const sly_sides *sides, sley_index count)
{
    (void)sides, (void)count;
    return false;
}
#endif
