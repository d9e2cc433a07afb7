/* The math functions for vectors of 512 bits. Nothing here may run on a CPU without AVX-512. */
#include "backend/cpu/vector_forms.h"

#ifdef SLY_HAS_VECTOR_FORMS

__m128 sly_pad_128_to_512(const sly_vector_forms *math, __m128 x, __m128 y)
{
    const __m512 padding = _mm512_broadcast_f32x4(math->padding.lanes);
    return _mm512_castps512_ps128(math->avx512(_mm512_insertf32x4(padding, x, 0), _mm512_insertf32x4(padding, y, 0)));
}

__m256 sly_pad_256_to_512(const sly_vector_forms *math, __m256 x, __m256 y)
{
    const __m512d padding = _mm512_castps_pd(_mm512_broadcast_f32x4(math->padding.lanes));
    const __m512 wide_x = _mm512_castpd_ps(_mm512_insertf64x4(padding, _mm256_castps_pd(x), 0));
    const __m512 wide_y = _mm512_castpd_ps(_mm512_insertf64x4(padding, _mm256_castps_pd(y), 0));
    return _mm512_castps512_ps256(math->avx512(wide_x, wide_y));
}

static inline __m512 evaluate(const sly_vector_forms *math, __m512 x, __m512 y)
{
    return math->avx512(x, y);
}

static inline bool are_below(__m512 x, double limit)
{
    return _mm512_cmp_pd_mask(_mm512_abs_pd(_mm512_castps_pd(x)), _mm512_set1_pd(limit), _CMP_LT_OQ) == 255;
}

/* clang-format off */
#define OWN(T, name, operands, padding) SLY_DEFINE_OWN(512, name) SLY_EXPORT_OWN(e, 512, name)
#define FROM_LIBMVEC(T, name, operands, padding) SLY_EXPORT_PADDED(e, 512, name)
#define FROM_LIBM(T, name, operands, padding) \
    SLY_DEFINE_FROM_LIBM(512, T, name, operands) FROM_LIBMVEC(T, name, operands, padding)
SLEY_EACH_BASIC_FUNCTION_(OWN)
SLY_EACH_PADDED(FROM_LIBMVEC, FROM_LIBM)
/* clang-format on */

#endif
