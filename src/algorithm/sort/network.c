#include "algorithm/sort/network.h"

#ifdef __x86_64__
#include "algorithm/sort/cpu.h"
#include "algorithm/sort/key_bytes.h"
#include "backend/cpu/cpu.h"

#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2")))

enum { LANES = 8, SHORTEST = LANES + 1, LONGEST = 8192, LONGEST_OF_SHORT_KEYS = 256, MOST_MOVES_FOR_EACH = 4 };

/* The network's order runs down each lane, and then on to the next, so that few of its stages cross lanes. */
typedef union tags {
    __m256i rows[LONGEST / LANES];
    uint32_t each[LONGEST];
} tags;

/* Orders each row with the one whose number differs by `partner`, of which `distance` is the highest bit. */
WITH_AVX2 static inline void exchange_rows(__m256i *rows, int count, int distance, int partner)
{
    for (int pair = 0; pair < count / 2; pair++) {
        const int low = pair + (pair & -distance), high = low ^ partner;
        const __m256i a = rows[low], b = rows[high];
        rows[low] = _mm256_min_epu32(a, b);
        rows[high] = _mm256_max_epu32(a, b);
    }
}

/* The same for lanes. It takes each row with the one as far from the end if `mirrors`, and else with itself. */
WITH_AVX2 static inline void exchange_lanes(__m256i *rows, int count, int distance, int partner, bool mirrors)
{
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m256i partners = _mm256_xor_si256(lanes, _mm256_set1_epi32(partner));
    const __m256i is_high =
        _mm256_cmpgt_epi32(_mm256_and_si256(lanes, _mm256_set1_epi32(distance)), _mm256_setzero_si256());
    for (int row = 0; row < (mirrors ? count / 2 : count); row++) {
        const int other = mirrors ? count - 1 - row : row;
        const __m256i a = rows[row], b = _mm256_permutevar8x32_epi32(rows[other], partners);
        const __m256i least = _mm256_min_epu32(a, b), most = _mm256_max_epu32(a, b);
        rows[row] = _mm256_blendv_epi8(least, most, is_high);
        if (mirrors)
            rows[other] = _mm256_permutevar8x32_epi32(_mm256_blendv_epi8(most, least, is_high), partners);
    }
}

/* The count is a power of two, and at least 2. */
WITH_AVX2 static void run_network(__m256i *rows, int count)
{
    for (int run = 1; run < count; run *= 2) {
        exchange_rows(rows, count, run, 2 * run - 1);
        for (int distance = run / 2; distance > 0; distance /= 2)
            exchange_rows(rows, count, distance, distance);
    }
    for (int run = 1; run < LANES; run *= 2) {
        exchange_lanes(rows, count, run, 2 * run - 1, true);
        for (int distance = run / 2; distance > 0; distance /= 2)
            exchange_lanes(rows, count, distance, distance, false);
        for (int distance = count / 2; distance > 0; distance /= 2)
            exchange_rows(rows, count, distance, distance);
    }
}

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

bool sly_sort_by_network(const sly_sides *sides, sley_index count)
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
    run_network(all.rows, (1 << position_bits) / LANES);
    if (!read_order(order, &all, keys, (int)count, position_bits))
        return false;
    for (int array = 0; array < sides->array_count; array++)
        SLY_FOR_SIZE(sides->size[array], permute, sides->memory[1][array], sides->memory[0][array], order, (int)count);
    sly_copy_across(sides, 1, (sly_range){0, count});
    return true;
}

#else
bool sly_sort_by_network(const sly_sides *sides, sley_index count)
{
    (void)sides, (void)count;
    return false;
}
#endif
