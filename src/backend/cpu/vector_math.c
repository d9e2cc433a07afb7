/* The math functions that kernels call out of line: see <sley/detail/kernel_math.h>.
 *
 * glibc's libmvec has another algorithm for each width of vector, and libm yet another for scalars. So every call here,
 * of whatever width, is padded out to the widest that the CPU has. Lanes don't affect each other, and an element gets
 * the same bits in a vector loop, in its remainder and in a scalar loop.
 *
 * Padding slows scalar code, above all with AVX-512. So the commonest functions have one algorithm for every width,
 * from trigonometry.h. */
#include "backend/cpu/vector_math.h"

#include "backend/cpu/vector_forms.h"

#include <string.h>

/* The build keeps this file from link-time optimisation, which would show the values to the program's own code. */
SLEY_API_ const int sley_in_kernel_, sley_can_fuse_, sley_is_unwatched_;
const int sley_in_kernel_ = 1, sley_can_fuse_ = 1, sley_is_unwatched_ = 1;

#ifdef SLY_HAS_VECTOR_FORMS

static inline __m128 evaluate(const sly_vector_forms *math, __m128 x, __m128 y)
{
    if (__builtin_cpu_supports("avx512f"))
        return sly_pad_128_to_512(math, x, y);
    if (__builtin_cpu_supports("avx2"))
        return sly_pad_128_to_256(math, x, y);
    return math->sse(x, y);
}

static inline float evaluate_float(const sly_vector_forms *math, float x, float y)
{
    const __m128 padding = math->padding.lanes;
    return _mm_cvtss_f32(evaluate(math, _mm_move_ss(padding, _mm_set1_ps(x)), _mm_move_ss(padding, _mm_set1_ps(y))));
}

static inline double evaluate_double(const sly_vector_forms *math, double x, double y)
{
    const double padding = math->padding.of_double[0];
    const __m128 lanes = evaluate(math, _mm_castpd_ps(_mm_set_pd(padding, x)), _mm_castpd_ps(_mm_set_pd(padding, y)));
    return _mm_cvtsd_f64(_mm_castps_pd(lanes));
}

/* Whether each lane's magnitude is. */
static inline bool are_below(__m128 x, double limit)
{
    return _mm_movemask_pd(_mm_cmplt_pd(_mm_andnot_pd(_mm_set1_pd(-0.0), _mm_castps_pd(x)), _mm_set1_pd(limit))) == 3;
}

/* clang-format off */
#define OWN(T, name, operands, padding) SLY_DEFINE_OWN(128, name) SLY_EXPORT_OWN(b, 128, name)
#define FROM_LIBMVEC(T, name, operands, padding) SLY_EXPORT_PADDED(b, 128, name)
#define FROM_LIBM(T, name, operands, padding) \
    SLY_DEFINE_FROM_LIBM(128, T, name, operands) FROM_LIBMVEC(T, name, operands, padding)
SLEY_EACH_BASIC_FUNCTION_(OWN)
SLY_EACH_PADDED(FROM_LIBMVEC, FROM_LIBM)

#define SECOND_1 sley_x_
#define SECOND_2 sley_y_
#define PADDED_SCALAR(T, name, operands, padding)                                  \
    static T name##_of_two(T x, T y) { return evaluate_##T(&name##_forms, x, y); } \
    T sley_lane_##name##_ SLEY_OPERANDS_##operands(T) { return name##_of_two(sley_x_, SECOND_##operands); }
SLY_EACH_PADDED(PADDED_SCALAR, PADDED_SCALAR)

/* An operand beyond the limit is rare, and goes to libm. */
#define OWN_SCALAR(T, name, operands, padding)                                                                   \
    SLY_FUSED_128 static T name##_of_one(T x) { return fabs(x) < sly_##name##_limit ? sly_##name(x) : name(x); } \
    static T name##_of_two(T x, SLEY_UNUSED_ T y) { return sly_can_fuse() ? name##_of_one(x) : name(x); }        \
    T sley_lane_##name##_(T sley_x_) { return name##_of_two(sley_x_, 0); }
SLEY_EACH_BASIC_FUNCTION_(OWN_SCALAR)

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
