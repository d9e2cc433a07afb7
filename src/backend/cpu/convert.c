/* A number goes by way of one of five types that hold it exactly, a few hundred at a time, so that there are 66 small
 * loops for the compiler to vectorise and not 182. */
#include "backend/cpu/convert.h"

#include "backend/cpu/cpu.h"
#include "base/util.h"
#include "layout/half.h"

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* a sanitizer's checks keep loops from being vectorised */
#endif

enum { BATCH = 256 };

typedef void converter(void *restrict to, const void *restrict from, sley_index count);

/* The types may be those of reinterpreted memory. */
#define DEFINE_LOOP(name, attributes, To, From, expression)                                     \
    attributes static void name(void *restrict to, const void *restrict from, sley_index count) \
    {                                                                                           \
        typedef To __attribute__((may_alias)) to_type;                                          \
        typedef From __attribute__((may_alias)) from_type;                                      \
        _Pragma("omp simd") for (sley_index k = 0; k < count; k++)                              \
        {                                                                                       \
            const From x = ((const from_type *)from)[k];                                        \
            ((to_type *)to)[k] = (to_type)(expression);                                         \
        }                                                                                       \
    }

#if defined __x86_64__ && defined __OPTIMIZE__
#define DEFINE(name, ...)                                                                               \
    DEFINE_LOOP(name##_portably, , __VA_ARGS__)                                                         \
    DEFINE_LOOP(name##_with_avx2, __attribute__((target("avx2"))), __VA_ARGS__)                         \
    static void name(void *restrict to, const void *restrict from, sley_index count)                    \
    {                                                                                                   \
        (sly_cpu_best_loop() >= SLEY_LOOP_AVX2_ ? name##_with_avx2 : name##_portably)(to, from, count); \
    }
#else
#define DEFINE(name, ...) DEFINE_LOOP(name, , __VA_ARGS__)
#endif

#define WRAPPED(T, least, most) x
#define LEAST_OR_NAN(T, least) (__builtin_isnan(x) ? (T)0 : (T)(least))
#define BELOW_MOST(T, least) (x > (__typeof__(x))(least) ? (T)x : LEAST_OR_NAN(T, least))
#define SATURATED(T, least, most) (x >= (__typeof__(x))(most) ? (most) : BELOW_MOST(T, least))

#define TARGETS(X, From, FIT)                                        \
    X(From, SLEY_BOOL, uint8_t, x != 0)                              \
    X(From, SLEY_INT8, int8_t, FIT(int8_t, INT8_MIN, INT8_MAX))      \
    X(From, SLEY_UINT8, uint8_t, FIT(uint8_t, 0, UINT8_MAX))         \
    X(From, SLEY_INT16, int16_t, FIT(int16_t, INT16_MIN, INT16_MAX)) \
    X(From, SLEY_UINT16, uint16_t, FIT(uint16_t, 0, UINT16_MAX))     \
    X(From, SLEY_INT32, int32_t, FIT(int32_t, INT32_MIN, INT32_MAX)) \
    X(From, SLEY_UINT32, uint32_t, FIT(uint32_t, 0, UINT32_MAX))     \
    X(From, SLEY_INT64, int64_t, FIT(int64_t, INT64_MIN, INT64_MAX)) \
    X(From, SLEY_UINT64, uint64_t, FIT(uint64_t, 0, UINT64_MAX))     \
    X(From, SLEY_FLOAT16, uint16_t, sly_to_half((double)x))          \
    X(From, SLEY_FLOAT32, float, x)                                  \
    X(From, SLEY_FLOAT64, double, x)

#define DEFINE_NARROWER(From, scalar, To, expression) DEFINE(From##_to_##scalar, To, From, expression)
#define LIST_NARROWER(From, scalar, To, expression) [scalar] = From##_to_##scalar,
#define DEFINE_NARROWERS(From, FIT)     \
    TARGETS(DEFINE_NARROWER, From, FIT) \
    static converter *const from_##From[SLY_SCALARS] = {TARGETS(LIST_NARROWER, From, FIT)};

DEFINE_NARROWERS(int32_t, WRAPPED)
DEFINE_NARROWERS(int64_t, WRAPPED)
DEFINE_NARROWERS(uint64_t, WRAPPED)
DEFINE_NARROWERS(float, SATURATED)
DEFINE_NARROWERS(double, SATURATED)

DEFINE(widen_bool, int32_t, uint8_t, x != 0)
DEFINE(widen_int8, int32_t, int8_t, x)
DEFINE(widen_uint8, int32_t, uint8_t, x)
DEFINE(widen_int16, int32_t, int16_t, x)
DEFINE(widen_uint16, int32_t, uint16_t, x)
DEFINE(widen_uint32, int64_t, uint32_t, x)
DEFINE(widen_half, float, uint16_t, sly_from_half(x))

static const struct {
    converter *widen; /* NULL for one of the five */
    converter *const *narrow;
} routes[SLY_SCALARS] = {
    [SLEY_BOOL] = {widen_bool, from_int32_t},     [SLEY_INT8] = {widen_int8, from_int32_t},
    [SLEY_UINT8] = {widen_uint8, from_int32_t},   [SLEY_INT16] = {widen_int16, from_int32_t},
    [SLEY_UINT16] = {widen_uint16, from_int32_t}, [SLEY_INT32] = {NULL, from_int32_t},
    [SLEY_UINT32] = {widen_uint32, from_int64_t}, [SLEY_INT64] = {NULL, from_int64_t},
    [SLEY_UINT64] = {NULL, from_uint64_t},        [SLEY_FLOAT16] = {widen_half, from_float},
    [SLEY_FLOAT32] = {NULL, from_float},          [SLEY_FLOAT64] = {NULL, from_double},
};

static void convert_reals(char *to, sley_index to_stride, sley_scalar to_scalar, const char *from,
                          sley_index from_stride, sley_scalar from_scalar, sley_index count)
{
    const sley_index to_size = sly_scalar_type(to_scalar).size, from_size = sly_scalar_type(from_scalar).size;
    _Alignas(64) char gathered[8 * BATCH], wide[8 * BATCH], narrow[8 * BATCH];
    if (from_stride != from_size) {
        sly_cpu_copy_strided(gathered, from_size, from, from_stride, count, from_size);
        from = gathered;
    }
    if (routes[from_scalar].widen) {
        routes[from_scalar].widen(wide, from, count);
        from = wide;
    }
    routes[from_scalar].narrow[to_scalar](to_stride == to_size ? to : narrow, from, count);
    if (to_stride != to_size)
        sly_cpu_copy_strided(to, to_stride, narrow, to_size, count, to_size);
}

static sley_scalar part_of(sley_scalar scalar)
{
    if (scalar == SLEY_COMPLEX64)
        return SLEY_FLOAT32;
    return scalar == SLEY_COMPLEX128 ? SLEY_FLOAT64 : scalar;
}

static void convert_batch(char *to, sley_index to_stride, sley_scalar to_scalar, const char *from,
                          sley_index from_stride, sley_scalar from_scalar, sley_index count)
{
    static const double zero;
    const sley_scalar to_part = part_of(to_scalar), from_part = part_of(from_scalar);
    const sley_index to_size = sly_scalar_type(to_part).size, from_size = sly_scalar_type(from_part).size;
    convert_reals(to, to_stride, to_part, from, from_stride, from_part, count);
    if (to_part != to_scalar && from_part != from_scalar) {
        convert_reals(to + to_size, to_stride, to_part, from + from_size, from_stride, from_part, count);
    } else if (to_part != to_scalar) {
        sly_cpu_copy_strided(to + to_size, to_stride, (const char *)&zero, 0, count, to_size);
    } else if (from_part != from_scalar && to_scalar == SLEY_BOOL) {
        char has_imaginary[BATCH];
        convert_reals(has_imaginary, 1, SLEY_BOOL, from + from_size, from_stride, from_part, count);
        for (sley_index k = 0; k < count; k++)
            to[k * to_stride] = (char)(to[k * to_stride] | has_imaginary[k]);
    }
}

void sly_convert(char *to, sley_index to_stride, sley_scalar to_scalar, const char *from, sley_index from_stride,
                 sley_scalar from_scalar, sley_index count)
{
    const bool is_direct = routes[from_scalar].narrow && !routes[from_scalar].widen && part_of(to_scalar) == to_scalar;
    if (is_direct && to_stride == sly_scalar_type(to_scalar).size && from_stride == sly_scalar_type(from_scalar).size) {
        routes[from_scalar].narrow[to_scalar](to, from, count);
        return;
    }
    for (sley_index done = 0; done < count; done += BATCH)
        convert_batch(to + done * to_stride, to_stride, to_scalar, from + done * from_stride, from_stride, from_scalar,
                      sly_min(count - done, BATCH));
}
