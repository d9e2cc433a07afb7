/* The math functions for vectors of 256 bits. Nothing here may run on a CPU without AVX. */
#include "backend/cpu/vector_forms.h"

#ifdef SLY_HAS_VECTOR_FORMS

__m128 sly_pad_128_to_256(const sly_vector_forms *math, __m128 x, __m128 y)
{
    const __m128 padding = math->padding.lanes;
    return _mm256_castps256_ps128(math->avx2(_mm256_set_m128(padding, x), _mm256_set_m128(padding, y)));
}

__attribute__((noinline)) static __m256 evaluate_halves(const sly_vector_forms *math, __m256 x, __m256 y)
{
    return _mm256_set_m128(math->sse(_mm256_extractf128_ps(x, 1), _mm256_extractf128_ps(y, 1)),
                           math->sse(_mm256_castps256_ps128(x), _mm256_castps256_ps128(y)));
}

static inline __m256 evaluate(const sly_vector_forms *math, __m256 x, __m256 y)
{
    if (__builtin_cpu_supports("avx512f"))
        return sly_pad_256_to_512(math, x, y);
    if (__builtin_cpu_supports("avx2"))
        return math->avx2(x, y);
    return evaluate_halves(math, x, y);
}

static inline bool are_below(__m256 x, double limit)
{
    const __m256d magnitudes = _mm256_andnot_pd(_mm256_set1_pd(-0.0), _mm256_castps_pd(x));
    return _mm256_movemask_pd(_mm256_cmp_pd(magnitudes, _mm256_set1_pd(limit), _CMP_LT_OQ)) == 15;
}

/* clang-format off */
#define OWN(T, name, operands, padding) \
    SLY_DEFINE_OWN(256, name) SLY_EXPORT_OWN(c, 256, name) SLY_EXPORT_OWN(d, 256, name)
#define FROM_LIBMVEC(T, name, operands, padding) SLY_EXPORT_PADDED(c, 256, name) SLY_EXPORT_PADDED(d, 256, name)
#define FROM_LIBM(T, name, operands, padding) \
    SLY_DEFINE_FROM_LIBM(256, T, name, operands) FROM_LIBMVEC(T, name, operands, padding)
SLEY_EACH_BASIC_FUNCTION_(OWN)
SLY_EACH_PADDED(FROM_LIBMVEC, FROM_LIBM)
/* clang-format on */

#endif
