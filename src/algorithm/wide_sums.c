#include "algorithm/wide_sums.h"

#include "backend/cpu/cpu.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDE __attribute__((target("avx2")))
#define WIDE_INLINE __attribute__((target("avx2"), always_inline)) static inline

WIDE_INLINE __m256 add(sley_scalar scalar, __m256 a, __m256 b)
{
    return scalar == SLEY_FLOAT32   ? _mm256_add_ps(a, b)
           : scalar == SLEY_FLOAT64 ? (__m256)((__m256d)a + (__m256d)b)
           : scalar == SLEY_UINT32  ? (__m256)_mm256_add_epi32((__m256i)a, (__m256i)b)
                                    : (__m256)_mm256_add_epi64((__m256i)a, (__m256i)b);
}

/* These add neighbours of 4, 8 and 16 bytes. The first two work in each half of the vectors alone. */
WIDE_INLINE __m256 add_words(sley_scalar scalar, __m256 a, __m256 b)
{
    return add(scalar, _mm256_shuffle_ps(a, b, 0x88), _mm256_shuffle_ps(a, b, 0xdd));
}

WIDE_INLINE __m256 add_longs(sley_scalar scalar, __m256 a, __m256 b)
{
    return add(scalar, _mm256_shuffle_ps(a, b, 0x44), _mm256_shuffle_ps(a, b, 0xee));
}

WIDE_INLINE __m256 add_halves(sley_scalar scalar, __m256 a, __m256 b)
{
    return add(scalar, _mm256_permute2f128_ps(a, b, 0x20), _mm256_permute2f128_ps(a, b, 0x31));
}

WIDE_INLINE sley_index sum_eights(sley_scalar as, void *to, const void *from, sley_index count)
{
    typedef float loose __attribute__((vector_size(32), aligned(1), may_alias));
    const sley_index lanes = as == SLEY_FLOAT32 || as == SLEY_UINT32 ? 8 : 4;
    const loose *v = from;
    for (sley_index k = 0; k < count / lanes; k++, v += 8)
        ((loose *)to)[k] = lanes == 8
                               ? add_halves(as, add_words(as, add_words(as, v[0], v[1]), add_words(as, v[2], v[3])),
                                            add_words(as, add_words(as, v[4], v[5]), add_words(as, v[6], v[7])))
                               : add(as, add_halves(as, add_longs(as, v[0], v[2]), add_longs(as, v[4], v[6])),
                                     add_halves(as, add_longs(as, v[1], v[3]), add_longs(as, v[5], v[7])));
    return count / lanes * lanes;
}

WIDE static sley_index sum_with_avx2(sley_scalar scalar, void *to, const void *from, sley_index count)
{
    return scalar == SLEY_FLOAT32   ? sum_eights(SLEY_FLOAT32, to, from, count)
           : scalar == SLEY_FLOAT64 ? sum_eights(SLEY_FLOAT64, to, from, count)
           : scalar == SLEY_UINT32  ? sum_eights(SLEY_UINT32, to, from, count)
                                    : sum_eights(SLEY_UINT64, to, from, count);
}

#define WIDEST_INLINE __attribute__((target("avx512f"), always_inline)) static inline

/* Adds the neighbours in two vectors, and keeps them in order. */
WIDEST_INLINE __m512i add_pairs(sley_scalar scalar, __m512i a, __m512i b)
{
    const bool are_words = scalar == SLEY_FLOAT32 || scalar == SLEY_UINT32;
    const __m512i evens = are_words ? _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
                                    : _mm512_setr_epi32(0, 1, 4, 5, 8, 9, 12, 13, 16, 17, 20, 21, 24, 25, 28, 29);
    const __m512i left = _mm512_permutex2var_epi32(a, evens, b);
    const __m512i right =
        _mm512_permutex2var_epi32(a, _mm512_add_epi32(evens, _mm512_set1_epi32(are_words ? 1 : 2)), b);
    return scalar == SLEY_FLOAT32   ? (__m512i)_mm512_add_ps((__m512)left, (__m512)right)
           : scalar == SLEY_FLOAT64 ? (__m512i)_mm512_add_pd((__m512d)left, (__m512d)right)
           : scalar == SLEY_UINT32  ? _mm512_add_epi32(left, right)
                                    : _mm512_add_epi64(left, right);
}

WIDEST_INLINE sley_index sum_eights_of_lines(sley_scalar as, char *to, const char *from, sley_index count)
{
    const sley_index lanes = as == SLEY_FLOAT32 || as == SLEY_UINT32 ? 16 : 8;
    for (sley_index k = 0; k < count / lanes; k++) {
        __m512i v[8];
#pragma GCC unroll 8
        for (int line = 0; line < 8; line++) { /* each once and in order, which the hardware's prefetcher needs */
            v[line] = _mm512_loadu_si512(from + 64 * (8 * k + line));
            __asm__ volatile("" : "+v"(v[line]));
        }
        _mm512_storeu_si512(to + 64 * k,
                            add_pairs(as, add_pairs(as, add_pairs(as, v[0], v[1]), add_pairs(as, v[2], v[3])),
                                      add_pairs(as, add_pairs(as, v[4], v[5]), add_pairs(as, v[6], v[7]))));
    }
    return count / lanes * lanes;
}

__attribute__((target("avx512f"))) static sley_index sum_with_avx512(sley_scalar scalar, void *to, const void *from,
                                                                     sley_index count)
{
    return scalar == SLEY_FLOAT32   ? sum_eights_of_lines(SLEY_FLOAT32, to, from, count)
           : scalar == SLEY_FLOAT64 ? sum_eights_of_lines(SLEY_FLOAT64, to, from, count)
           : scalar == SLEY_UINT32  ? sum_eights_of_lines(SLEY_UINT32, to, from, count)
                                    : sum_eights_of_lines(SLEY_UINT64, to, from, count);
}
#endif

sley_index sly_sum_eights_widely(sley_scalar scalar, void *to, const void *from, sley_index count)
{
#ifdef __x86_64__
    const int loop = sly_cpu_best_loop();
    if (count % 16 == 0 && loop == SLEY_LOOP_AVX512_)
        return sum_with_avx512(scalar, to, from, count);
    if (loop > SLEY_LOOP_DENSE_)
        return sum_with_avx2(scalar, to, from, count);
#endif
    (void)scalar, (void)to, (void)from, (void)count;
    return 0;
}
