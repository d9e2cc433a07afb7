#include "algorithm/wide_sums.h"

#ifdef __x86_64__
#include <immintrin.h>

/* The hardware's prefetcher needs each vector to be loaded once, and in order. */
#define KEEP_IN_ORDER(vector) __asm__ volatile("" : "+v"(vector))

#define WIDE_INLINE __attribute__((target("avx2"), always_inline)) static inline

WIDE_INLINE __m256 add(sley_scalar scalar, __m256 a, __m256 b)
{
    switch (scalar) {
    case SLEY_FLOAT32:
        return _mm256_add_ps(a, b);
    case SLEY_FLOAT64:
        return (__m256)((__m256d)a + (__m256d)b);
    case SLEY_UINT32:
        return (__m256)_mm256_add_epi32((__m256i)a, (__m256i)b);
    default:
        return (__m256)_mm256_add_epi64((__m256i)a, (__m256i)b);
    }
}

/* These add neighbours of 4, 8 and 16 bytes. The first two work in each half of the vectors alone. */
WIDE_INLINE __m256 add_4_bytes(sley_scalar scalar, __m256 a, __m256 b)
{
    return add(scalar, _mm256_shuffle_ps(a, b, 0x88), _mm256_shuffle_ps(a, b, 0xdd));
}

WIDE_INLINE __m256 add_8_bytes(sley_scalar scalar, __m256 a, __m256 b)
{
    return add(scalar, _mm256_shuffle_ps(a, b, 0x44), _mm256_shuffle_ps(a, b, 0xee));
}

WIDE_INLINE __m256 add_16_bytes(sley_scalar scalar, __m256 a, __m256 b)
{
    return add(scalar, _mm256_permute2f128_ps(a, b, 0x20), _mm256_permute2f128_ps(a, b, 0x31));
}

WIDE_INLINE sley_index sum_eights(sley_scalar as, void *to, const void *from, sley_index count)
{
    typedef float loose __attribute__((vector_size(32), aligned(1), may_alias));
    const sley_index lanes = as == SLEY_FLOAT32 || as == SLEY_UINT32 ? 8 : 4;
    for (sley_index k = 0; k < count / lanes; k++) {
        __m256 v[8];
#pragma GCC unroll 8
        for (int n = 0; n < 8; n++) {
            v[n] = ((const loose *)from)[8 * k + n];
            KEEP_IN_ORDER(v[n]);
        }
        ((loose *)to)[k] =
            lanes == 8 ? add_16_bytes(as, add_4_bytes(as, add_4_bytes(as, v[0], v[1]), add_4_bytes(as, v[2], v[3])),
                                      add_4_bytes(as, add_4_bytes(as, v[4], v[5]), add_4_bytes(as, v[6], v[7])))
                       : add(as, add_16_bytes(as, add_8_bytes(as, v[0], v[2]), add_8_bytes(as, v[4], v[6])),
                             add_16_bytes(as, add_8_bytes(as, v[1], v[3]), add_8_bytes(as, v[5], v[7])));
    }
    return count / lanes * lanes;
}

#define WIDEST_INLINE __attribute__((target("avx512f"), always_inline)) static inline

/* Adds the neighbours in two vectors, and keeps them in order. */
WIDEST_INLINE __m512i add_pairs(sley_scalar scalar, __m512i a, __m512i b)
{
    const bool are_4_bytes = scalar == SLEY_FLOAT32 || scalar == SLEY_UINT32;
    const __m512i evens = are_4_bytes ? _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
                                      : _mm512_setr_epi32(0, 1, 4, 5, 8, 9, 12, 13, 16, 17, 20, 21, 24, 25, 28, 29);
    const __m512i left = _mm512_permutex2var_epi32(a, evens, b);
    const __m512i right =
        _mm512_permutex2var_epi32(a, _mm512_add_epi32(evens, _mm512_set1_epi32(are_4_bytes ? 1 : 2)), b);
    switch (scalar) {
    case SLEY_FLOAT32:
        return (__m512i)_mm512_add_ps((__m512)left, (__m512)right);
    case SLEY_FLOAT64:
        return (__m512i)_mm512_add_pd((__m512d)left, (__m512d)right);
    case SLEY_UINT32:
        return _mm512_add_epi32(left, right);
    default:
        return _mm512_add_epi64(left, right);
    }
}

WIDEST_INLINE sley_index sum_eights_of_lines(sley_scalar as, char *to, const char *from, sley_index count)
{
    const sley_index lanes = as == SLEY_FLOAT32 || as == SLEY_UINT32 ? 16 : 8;
    for (sley_index k = 0; k < count / lanes; k++) {
        __m512i v[8];
#pragma GCC unroll 8
        for (int line = 0; line < 8; line++) {
            v[line] = _mm512_loadu_si512(from + 64 * (8 * k + line));
            KEEP_IN_ORDER(v[line]);
        }
        _mm512_storeu_si512(to + 64 * k,
                            add_pairs(as, add_pairs(as, add_pairs(as, v[0], v[1]), add_pairs(as, v[2], v[3])),
                                      add_pairs(as, add_pairs(as, v[4], v[5]), add_pairs(as, v[6], v[7]))));
    }
    return count / lanes * lanes;
}

/* What doesn't fill a vector goes to the next narrower loop. */
#define DEFINE_EIGHTS(T, scalar)                                                                                   \
    __attribute__((target("avx2"))) void sly_avx2_eights_of_##T(void *to, const void *from, sley_index count)      \
    {                                                                                                              \
        for (sley_index k = sum_eights(scalar, to, from, count); k < count; k++) {                                 \
            const T *const v = (const T *)from + 8 * k;                                                            \
            ((T *)to)[k] = ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]));                      \
        }                                                                                                          \
    }                                                                                                              \
    __attribute__((target("avx512f"))) void sly_avx512_eights_of_##T(void *to, const void *from, sley_index count) \
    {                                                                                                              \
        const sley_index done = sum_eights_of_lines(scalar, to, from, count);                                      \
        if (done < count)                                                                                          \
            sly_avx2_eights_of_##T((T *)to + done, (const T *)from + 8 * done, count - done);                      \
    }

DEFINE_EIGHTS(uint32_t, SLEY_UINT32)
DEFINE_EIGHTS(uint64_t, SLEY_UINT64)
DEFINE_EIGHTS(float, SLEY_FLOAT32)
DEFINE_EIGHTS(double, SLEY_FLOAT64)
#endif
