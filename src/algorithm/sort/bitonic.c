#include "algorithm/sort/bitonic.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stdbool.h>

#define WITH_AVX2 __attribute__((target("avx2")))
#define AVX2_INLINE __attribute__((target("avx2"), always_inline)) static inline

enum { HELD = 8 }; /* the rows that go through three stages in registers */

AVX2_INLINE void exchange(__m256i *low, __m256i *high)
{
    const __m256i a = *low, b = *high;
    *low = _mm256_min_epu32(a, b);
    *high = _mm256_max_epu32(a, b);
}

/* Orders each row with the one whose number differs by `partner`, of which `distance` is the highest bit. */
AVX2_INLINE void exchange_rows(__m256i *rows, int count, int distance, int partner)
{
#pragma GCC unroll 4
    for (int pair = 0; pair < count / 2; pair++) {
        const int low = pair + (pair & -distance);
        exchange(&rows[low], &rows[low ^ partner]);
    }
}

/* The same for lanes. It takes each row with the one as far from the end if `mirrors`, and else with itself. */
AVX2_INLINE void exchange_lanes(__m256i *rows, int count, int distance, int partner, bool mirrors)
{
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m256i partners = _mm256_xor_si256(lanes, _mm256_set1_epi32(partner));
    const __m256i is_high =
        _mm256_cmpgt_epi32(_mm256_and_si256(lanes, _mm256_set1_epi32(distance)), _mm256_setzero_si256());
    const int taken = mirrors ? count / 2 : count;
#pragma GCC unroll 4
    for (int row = 0; row < taken; row++) {
        const int other = mirrors ? count - 1 - row : row;
        const __m256i a = rows[row], b = _mm256_permutevar8x32_epi32(rows[other], partners);
        const __m256i least = _mm256_min_epu32(a, b), most = _mm256_max_epu32(a, b);
        rows[row] = _mm256_blendv_epi8(least, most, is_high);
        if (mirrors)
            rows[other] = _mm256_permutevar8x32_epi32(_mm256_blendv_epi8(most, least, is_high), partners);
    }
}

/* The stages of a merge from `distance` down, for at most HELD rows. The first may be mirrored. */
AVX2_INLINE void merge_held(__m256i *held, int count, int distance, bool mirrors)
{
    exchange_rows(held, count, distance, mirrors ? 2 * distance - 1 : distance);
    if (distance >= 4)
        exchange_rows(held, count, 2, 2);
    if (distance >= 2)
        exchange_rows(held, count, 1, 1);
}

/* Takes `taken` rows at a time, which lie `apart`, through all the stages between them. Where the first is mirrored,
 * the later half of them are counted from the other end of their stretches. */
AVX2_INLINE void merge_apart(__m256i *rows, int count, int taken, int apart, bool mirrors)
{
    for (int group = 0; group < count / taken; group++) {
        const int within = group & (apart - 1), start = (group - within) * taken;
        __m256i *const low = rows + start + within, *const high = mirrors ? rows + start + apart - 1 - within : low;
        __m256i held[HELD];
#pragma GCC unroll 8
        for (long k = 0; k < taken; k++)
            held[k] = (k < taken / 2 ? low : high)[k * apart];
        merge_held(held, taken, taken / 2, mirrors);
#pragma GCC unroll 8
        for (long k = 0; k < taken; k++)
            (k < taken / 2 ? low : high)[k * apart] = held[k];
    }
}

/* All the stages that merge runs of `length` rows, three in each pass. */
AVX2_INLINE void merge_runs(__m256i *rows, int count, int length, bool mirrors)
{
    merge_apart(rows, count, HELD, length / HELD, mirrors);
    for (length /= HELD; length >= HELD; length /= HELD)
        merge_apart(rows, count, HELD, length / HELD, false);
    if (length == 4)
        merge_apart(rows, count, 4, 1, false);
    else if (length == 2)
        merge_apart(rows, count, 2, 1, false);
}

AVX2_INLINE void sort_lanes_of_held(__m256i *held, int count)
{
    merge_held(held, count, 1, true);
    if (count >= 4)
        merge_held(held, count, 2, true);
    if (count >= 8)
        merge_held(held, count, 4, true);
}

AVX2_INLINE void merge_lanes(__m256i *rows, int count, int run)
{
    exchange_lanes(rows, count, run, 2 * run - 1, true);
    if (run >= 4)
        exchange_lanes(rows, count, 2, 2, false);
    if (run >= 2)
        exchange_lanes(rows, count, 1, 1, false);
}

AVX2_INLINE void sort_few(__m256i *rows, int count)
{
    sort_lanes_of_held(rows, count);
#pragma GCC unroll 3
    for (int level = 0; level < 3; level++) {
        merge_lanes(rows, count, 1 << level);
        merge_held(rows, count, count / 2, false);
    }
}

WITH_AVX2 static void sort_many(__m256i *rows, int count)
{
    for (int first = 0; first < count; first += HELD)
        sort_lanes_of_held(rows + first, HELD);
    for (int length = 2 * HELD; length <= count; length *= 2)
        merge_runs(rows, count, length, true);
    for (int run = 1; run < SLY_BITONIC_LANES; run *= 2) {
        merge_lanes(rows, count, run);
        merge_runs(rows, count, count, false);
    }
}

WITH_AVX2 void sly_sort_bitonic(uint32_t (*rows)[SLY_BITONIC_LANES], int count)
{
    __m256i *const vectors = (void *)rows;
    if (count == 2)
        sort_few(vectors, 2);
    else if (count == 4)
        sort_few(vectors, 4);
    else
        sort_many(vectors, count);
}
#endif
