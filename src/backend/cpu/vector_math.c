/* The math functions that kernels call out of line: see <sley/detail/kernel_math.h>.
 *
 * glibc's libmvec has another algorithm for each width of vector, and libm yet another for scalars. So every call here,
 * of whatever width, is padded out to the widest that the CPU has. Lanes don't affect each other, and an element gets
 * the same bits in a vector loop, in its remainder and in a scalar loop.
 *
 * Padding slows scalar code, above all with AVX-512. So the commonest functions have one algorithm for every width,
 * from trigonometry.h. */
#include "backend/cpu/vector_math.h"

#include <sley/detail/macros.h>
#include <sley/detail/math_functions.h>

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The build keeps this file from link-time optimisation, which would show the values to the program's own code. */
SLEY_API_ const int sley_in_kernel_, sley_can_fuse_;
const int sley_in_kernel_ = 1, sley_can_fuse_ = 1;

#if defined(__GLIBC__) && defined(__x86_64__)

#include "backend/cpu/trigonometry.h"

#include <immintrin.h>

#define FOR_128
#define FOR_256 __attribute__((target("avx")))
#define FOR_512 __attribute__((target("avx512f")))

/* The ABI passes vectors of floats and of doubles in the same registers, and a function of one operand leaves the
 * second alone. So one signature for each width serves every function. */
typedef __m128 form_128(__m128 x, __m128 y);
typedef __m256 form_256(__m256 x, __m256 y);
typedef __m512 form_512(__m512 x, __m512 y);

typedef struct function {
    form_128 *sse;
    form_256 *avx2;
    form_512 *avx512;
    union {
        float of_float[4];
        double of_double[2];
        __m128 lanes;
    } padding; /* an operand that takes the function's quick path */
} function;

FOR_512 static __m128 pad_128_to_512(const function *math, __m128 x, __m128 y)
{
    const __m512 padding = _mm512_broadcast_f32x4(math->padding.lanes);
    return _mm512_castps512_ps128(math->avx512(_mm512_insertf32x4(padding, x, 0), _mm512_insertf32x4(padding, y, 0)));
}

FOR_512 static __m256 pad_256_to_512(const function *math, __m256 x, __m256 y)
{
    const __m512d padding = _mm512_castps_pd(_mm512_broadcast_f32x4(math->padding.lanes));
    const __m512 wide_x = _mm512_castpd_ps(_mm512_insertf64x4(padding, _mm256_castps_pd(x), 0));
    const __m512 wide_y = _mm512_castpd_ps(_mm512_insertf64x4(padding, _mm256_castps_pd(y), 0));
    return _mm512_castps512_ps256(math->avx512(wide_x, wide_y));
}

FOR_256 static __m128 pad_128_to_256(const function *math, __m128 x, __m128 y)
{
    const __m128 padding = math->padding.lanes;
    return _mm256_castps256_ps128(math->avx2(_mm256_set_m128(padding, x), _mm256_set_m128(padding, y)));
}

static inline __m128 evaluate_128(const function *math, __m128 x, __m128 y)
{
    if (__builtin_cpu_supports("avx512f"))
        return pad_128_to_512(math, x, y);
    if (__builtin_cpu_supports("avx2"))
        return pad_128_to_256(math, x, y);
    return math->sse(x, y);
}

FOR_256 __attribute__((noinline)) static __m256 evaluate_halves(const function *math, __m256 x, __m256 y)
{
    return _mm256_set_m128(math->sse(_mm256_extractf128_ps(x, 1), _mm256_extractf128_ps(y, 1)),
                           math->sse(_mm256_castps256_ps128(x), _mm256_castps256_ps128(y)));
}

FOR_256 static inline __m256 evaluate_256(const function *math, __m256 x, __m256 y)
{
    if (__builtin_cpu_supports("avx512f"))
        return pad_256_to_512(math, x, y);
    if (__builtin_cpu_supports("avx2"))
        return math->avx2(x, y);
    return evaluate_halves(math, x, y);
}

FOR_512 static inline __m512 evaluate_512(const function *math, __m512 x, __m512 y)
{
    return math->avx512(x, y);
}

static inline float evaluate_float(const function *math, float x, float y)
{
    const __m128 padding = math->padding.lanes;
    return _mm_cvtss_f32(
        evaluate_128(math, _mm_move_ss(padding, _mm_set1_ps(x)), _mm_move_ss(padding, _mm_set1_ps(y))));
}

static inline double evaluate_double(const function *math, double x, double y)
{
    const double padding = math->padding.of_double[0];
    const __m128 lanes =
        evaluate_128(math, _mm_castpd_ps(_mm_set_pd(padding, x)), _mm_castpd_ps(_mm_set_pd(padding, y)));
    return _mm_cvtsd_f64(_mm_castps_pd(lanes));
}

#define FUSED_128 __attribute__((target("avx2,fma")))
#define FUSED_256 FUSED_128
#define FUSED_512 __attribute__((target("avx512f,fma")))

static inline bool can_fuse(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

/* Whether each lane's magnitude is. */
FUSED_128 static inline bool are_below_128(__m128 x, double limit)
{
    return _mm_movemask_pd(_mm_cmplt_pd(_mm_andnot_pd(_mm_set1_pd(-0.0), _mm_castps_pd(x)), _mm_set1_pd(limit))) == 3;
}

FUSED_256 static inline bool are_below_256(__m256 x, double limit)
{
    const __m256d magnitudes = _mm256_andnot_pd(_mm256_set1_pd(-0.0), _mm256_castps_pd(x));
    return _mm256_movemask_pd(_mm256_cmp_pd(magnitudes, _mm256_set1_pd(limit), _CMP_LT_OQ)) == 15;
}

FUSED_512 static inline bool are_below_512(__m512 x, double limit)
{
    return _mm512_cmp_pd_mask(_mm512_abs_pd(_mm512_castps_pd(x)), _mm512_set1_pd(limit), _CMP_LT_OQ) == 255;
}

/* clang-format off */
/* The ABI's name for a vector form: its instruction set, its lanes, and a v for each operand. */
#define ABI_NAME(isa, T, bits, operands, name) __asm__("_ZGV" #isa "N" LANES_##T##_##bits VECTORS_##operands "_" name)
#define LANES_float_128 "4"
#define LANES_float_256 "8"
#define LANES_float_512 "16"
#define LANES_double_128 "2"
#define LANES_double_256 "4"
#define LANES_double_512 "8"
#define VECTORS_1 "v"
#define VECTORS_2 "vv"
#define SECOND_1 sley_x_
#define SECOND_2 sley_y_

#define FROM_LIBMVEC(isa, T, bits, operands, name) extern form_##bits name##_##bits ABI_NAME(isa, T, bits, operands, #name);

/* For a C library that has no vector form. */
#define FROM_LIBM(isa, T, bits, operands, name)                                    \
    FOR_##bits static __m##bits name##_##bits(__m##bits x, __m##bits y)            \
    {                                                                              \
        union { __m##bits all; T lane[sizeof x / sizeof(T)]; } xs = {x}, ys = {y}; \
        for (unsigned k = 0; k < sizeof x / sizeof(T); k++) {                      \
            SLEY_UNUSED_ const T sley_x_ = xs.lane[k], sley_y_ = ys.lane[k];       \
            xs.lane[k] = name SLEY_OPERAND_NAMES_##operands;                       \
        }                                                                          \
        return xs.all;                                                             \
    }

#define EXPORT(isa, T, bits, operands, name)                                                        \
    SLEY_API_ form_##bits sly_##name##_##isa ABI_NAME(isa, T, bits, operands, "sley_lane_" #name "_"); \
    FOR_##bits __m##bits sly_##name##_##isa(__m##bits x, __m##bits y)                               \
    {                                                                                               \
        return evaluate_##bits(&name##_forms, x, y);                                                \
    }

#define PADDING_float(x) .of_float = {x, x, x, x}
#define PADDING_double(x) .of_double = {x, x}

#define DEFINE(source, T, name, operands, padding)                                                              \
    source(b, T, 128, operands, name) source(d, T, 256, operands, name) source(e, T, 512, operands, name)       \
    static const function name##_forms = {name##_128, name##_256, name##_512, {PADDING_##T(padding)}};          \
    EXPORT(b, T, 128, operands, name) EXPORT(c, T, 256, operands, name)                                         \
    EXPORT(d, T, 256, operands, name) EXPORT(e, T, 512, operands, name)                                         \
    static T name##_of_two(T x, T y) { return evaluate_##T(&name##_forms, x, y); }                              \
    SLEY_API_ T sley_lane_##name##_ SLEY_OPERANDS_##operands(T);                                                \
    T sley_lane_##name##_ SLEY_OPERANDS_##operands(T) { return evaluate_##T(&name##_forms, sley_x_, SECOND_##operands); }

#define DEFINE_BY_LIBMVEC(...) DEFINE(FROM_LIBMVEC, __VA_ARGS__)
#define DEFINE_BY_LIBM(...) DEFINE(FROM_LIBM, __VA_ARGS__)

/* An operand that the function doesn't take is rare, and goes to libm. */
#define OWN_SCALAR(name)                                                                                      \
    FUSED_128 static double name##_fused(double x)                                                            \
    {                                                                                                         \
        return fabs(x) < sly_##name##_limit ? sly_##name(x) : name(x);                                        \
    }                                                                                                         \
    static double name##_of_two(double x, SLEY_UNUSED_ double y)                                              \
    {                                                                                                         \
        return can_fuse() ? name##_fused(x) : name(x);                                                        \
    }                                                                                                         \
    SLEY_API_ double sley_lane_##name##_(double x);                                                           \
    double sley_lane_##name##_(double x) { return name##_of_two(x, x); }

#define OWN_VECTOR(bits, name)                                                                                \
    FOR_##bits __attribute__((noinline)) static __m##bits name##_by_lanes_##bits(__m##bits x)                 \
    {                                                                                                         \
        union { __m##bits all; double lane[bits / 64]; } xs = {x};                                            \
        for (int k = 0; k < bits / 64; k++)                                                                   \
            xs.lane[k] = name##_of_two(xs.lane[k], 0);                                                        \
        return xs.all;                                                                                        \
    }                                                                                                         \
    FUSED_##bits static __m##bits name##_fused_##bits(__m##bits x)                                            \
    {                                                                                                         \
        union { __m##bits all; double lane[bits / 64]; } xs = {x}, results;                                   \
        if (!are_below_##bits(x, sly_##name##_limit))                                                          \
            return name##_by_lanes_##bits(x);                                                                 \
        _Pragma(SLEY_TEXT_(omp simd simdlen(bits / 64)))                                                      \
        for (int k = 0; k < bits / 64; k++)                                                                   \
            results.lane[k] = sly_##name(xs.lane[k]);                                                         \
        return results.all;                                                                                   \
    }

#define EXPORT_OWN(isa, bits, name)                                                                           \
    SLEY_API_ form_##bits sly_##name##_##isa ABI_NAME(isa, double, bits, 1, "sley_lane_" #name "_");          \
    FOR_##bits __m##bits sly_##name##_##isa(__m##bits x, SLEY_UNUSED_ __m##bits y)                            \
    {                                                                                                         \
        return can_fuse() ? name##_fused_##bits(x) : name##_by_lanes_##bits(x);                               \
    }

#define DEFINE_OWN(T, name, operands, padding)                                                                \
    OWN_SCALAR(name) OWN_VECTOR(128, name) OWN_VECTOR(256, name) OWN_VECTOR(512, name)                        \
    EXPORT_OWN(b, 128, name) EXPORT_OWN(c, 256, name) EXPORT_OWN(d, 256, name) EXPORT_OWN(e, 512, name)

SLEY_EACH_BASIC_FUNCTION_(DEFINE_OWN)
#if __GLIBC_PREREQ(2, 22)
SLEY_EACH_FALLBACK_FUNCTION_(DEFINE_BY_LIBMVEC)
#else
SLEY_EACH_FALLBACK_FUNCTION_(DEFINE_BY_LIBM)
#endif
#if __GLIBC_PREREQ(2, 35)
SLEY_EACH_FURTHER_FUNCTION_(DEFINE_BY_LIBMVEC)
#else
SLEY_EACH_FURTHER_FUNCTION_(DEFINE_BY_LIBM)
#endif

#define LIST(T, name, operands, padding)                                                                    \
    {#name, (sly_any_function *)name##_of_two}, {#name "/16", (sly_any_function *)sly_##name##_b},          \
    {#name "/32", (sly_any_function *)sly_##name##_d}, {#name "/64", (sly_any_function *)sly_##name##_e},
#define FUNCTIONS SLEY_EACH_BASIC_FUNCTION_(LIST) SLEY_EACH_FALLBACK_FUNCTION_(LIST) SLEY_EACH_FURTHER_FUNCTION_(LIST)
/* clang-format on */

#else
#define FUNCTIONS
#endif

sly_any_function *sly_find_lane_function(const char *name)
{
    static const struct {
        const char *name;
        sly_any_function *function;
    } functions[] = {FUNCTIONS{NULL, NULL}};
    int k = 0;
    while (functions[k].name && strcmp(functions[k].name, name) != 0)
        k++;
    return functions[k].function;
}
