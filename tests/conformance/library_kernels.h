#ifndef TESTS_LIBRARY_KERNELS_H
#define TESTS_LIBRARY_KERNELS_H
#include <float.h>
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(library_kernels)

static inline int corner_sum(sley_in(int, 2) patch)
{
    return sley_at(patch, 0, 0) + 100 * sley_at(patch, sley_size(patch, 0) - 1, sley_size(patch, 1) - 1);
}

SLEY_KERNEL(use_sections, (y, x), inout(int, 2, to), in(int, 2, from))
{
    sley_inout(int, 1) shifted = sley_narrow(sley_row(to, y), 0, 1, 4);
    sley_at(shifted, x) = corner_sum(sley_narrow(sley_narrow(from, 0, y, 2), 1, x, 3));
}

/* Each of these fills a table, on the host and on the device. */
enum { RESULTS = 80 };

#define DEFINE_MATH(name, T, f)                                                                                  \
    static inline void name(sley_global T *to, T x, T y)                                                         \
    {                                                                                                            \
        int exponent, quotient;                                                                                  \
        T whole;                                                                                                 \
        const T fraction = frexp##f(y, &exponent), part = modf##f(y, &whole), rest = remquo##f(y, x, &quotient); \
        const T all[] = {sin##f(y),                                                                              \
                         cos##f(y),                                                                              \
                         tan##f(x),                                                                              \
                         asin##f(x),                                                                             \
                         acos##f(x),                                                                             \
                         atan##f(y),                                                                             \
                         atan2##f(x, y),                                                                         \
                         sinh##f(y),                                                                             \
                         cosh##f(y),                                                                             \
                         tanh##f(y),                                                                             \
                         asinh##f(y),                                                                            \
                         acosh##f(y),                                                                            \
                         atanh##f(x),                                                                            \
                         exp##f(y),                                                                              \
                         exp2##f(y),                                                                             \
                         expm1##f(x),                                                                            \
                         log##f(y),                                                                              \
                         log2##f(y),                                                                             \
                         log10##f(y),                                                                            \
                         log1p##f(x),                                                                            \
                         logb##f(y),                                                                             \
                         (T)ilogb##f(y),                                                                         \
                         sqrt##f(y),                                                                             \
                         cbrt##f(y),                                                                             \
                         pow##f(y, x),                                                                           \
                         hypot##f(x, y),                                                                         \
                         fabs##f(-x),                                                                            \
                         erf##f(x),                                                                              \
                         erfc##f(x),                                                                             \
                         lgamma##f(y + 3),                                                                       \
                         tgamma##f(y),                                                                           \
                         ceil##f(y),                                                                             \
                         floor##f(-y),                                                                           \
                         trunc##f(-y),                                                                           \
                         round##f(y),                                                                            \
                         rint##f(y),                                                                             \
                         nearbyint##f(y),                                                                        \
                         (T)lround##f(y),                                                                        \
                         (T)llround##f(-y),                                                                      \
                         (T)lrint##f(y),                                                                         \
                         (T)llrint##f(y),                                                                        \
                         fmod##f(y, x),                                                                          \
                         remainder##f(y, x),                                                                     \
                         copysign##f(x, -y),                                                                     \
                         (nextafter##f(x, y) - x) / x,                                                           \
                         (nexttoward##f(y, x) - y) / y,                                                          \
                         fdim##f(y, x),                                                                          \
                         fmin##f(x, y),                                                                          \
                         fmax##f(x, nan##f("")),                                                                 \
                         fma##f(x, y, x),                                                                        \
                         ldexp##f(x, 5),                                                                         \
                         scalbn##f(x, -3),                                                                       \
                         scalbln##f(x, 7L),                                                                      \
                         fraction,                                                                               \
                         (T)exponent,                                                                            \
                         part,                                                                                   \
                         whole,                                                                                  \
                         rest,                                                                                   \
                         (T)(quotient % 8),                                                                      \
                         (T)(signbit(-x) != 0),                                                                  \
                         (T)(isfinite(y) != 0),                                                                  \
                         (T)(isinf(y / (x - x)) != 0),                                                           \
                         (T)(isnan(y * INFINITY * 0) != 0),                                                      \
                         (T)(isnormal(x) != 0),                                                                  \
                         (T)(fpclassify(x - x) == FP_ZERO),                                                      \
                         (T)isgreater(x, y),                                                                     \
                         (T)isless(x, y),                                                                        \
                         (T)islessequal(x, x),                                                                   \
                         (T)isgreaterequal(x, y),                                                                \
                         (T)islessgreater(x, y),                                                                 \
                         (T)isunordered(x, NAN),                                                                 \
                         (T)(fpclassify(HUGE_VAL) == FP_INFINITE)};                                              \
        for (unsigned k = 0; k < RESULTS; k++)                                                                   \
            to[k] = k < sizeof all / sizeof *all ? all[k] : 0;                                                   \
    }
DEFINE_MATH(math_of_floats, float, f)  /* NOLINT(readability-function-size): one list */
DEFINE_MATH(math_of_doubles, double, ) /* NOLINT(readability-function-size) */

SLEY_KERNEL(use_math, (i), inout(float, 2, floats), inout(double, 2, doubles), in(sley_double2, 1, arguments))
{
    const sley_double2 given = sley_at(arguments, i);
    math_of_floats(&sley_at(floats, i, 0), (float)given.x, (float)given.y);
    math_of_doubles(&sley_at(doubles, i, 0), given.x, given.y);
}

SLEY_KERNEL(use_fast_math, (i), out(sley_float4, 1, first), out(sley_float4, 1, second))
{
    const float x = (float)(i + 1) / 16;
    sley_at(first, i) = (sley_float4){sley_fast_sin(x), sley_fast_cos(x), sley_fast_exp(x), sley_fast_log(x)};
    sley_at(second, i) =
        (sley_float4){sley_fast_pow(x, 1.5F), sley_fast_sqrt(x), sley_fast_rsqrt(x), sley_fast_divide(3, x)};
}

SLEY_KERNEL(wave, (i), out(float, 1, to), out(double, 1, precise))
{
    sley_at(to, i) = sinf((float)(int)i) + logf((float)(int)i + 2);
    sley_at(precise, i) = exp(1e-4 * (int)i);
}

SLEY_KERNEL(use_vectors, (i), inout(sley_float3, 1, floats), inout(sley_int4, 1, ints), inout(sley_double2, 1, doubles))
{
    const sley_float3 a = sley_at(floats, 0), b = {4, 5, 6};
    const sley_int4 c = sley_at(ints, 0), d = {2, 2, -3, 1};
    sley_at(floats, 1) = sley_vsub(sley_vadd(a, b), sley_vscale(2, sley_cross(a, b)));
    sley_at(floats, 2) = (sley_float3){sley_dot(a, b), sley_vdiv(b, a).y, sley_length((sley_float2){3, 4})};
    sley_at(ints, 1) = sley_vmul(sley_vmin(c, d), sley_vmax(c, d));
    sley_at(ints, 2) = sley_vdiv(c, (sley_int4){2, 2, 2, (int)sley_dot((sley_uint2){1, 1}, (sley_uint2){1, 2})});
    sley_at(doubles, i) = sley_normalize(sley_at(doubles, i));
}

SLEY_KERNEL(use_philox, (i), inout(sley_uint4, 1, counters), in(sley_uint2, 1, keys))
{
    sley_at(counters, i) = sley_philox(sley_at(counters, i), sley_at(keys, i));
}

static inline double draw(sley_random *stream, int k)
{
    return k % 4 == 0   ? sley_random_float(stream)
           : k % 4 == 1 ? sley_random_double(stream)
           : k % 4 == 2 ? sley_random_uint32(stream) * 0x1p-32
                        : (double)(sley_random_uint64(stream) >> 11) * 0x1p-53;
}

SLEY_KERNEL(draw_rows, (i), inout(double, 2, draws), value(uint64_t, seed))
{
    sley_random stream = sley_random_stream(seed, (uint64_t)i << 30);
    for (int k = 0; k < sley_size(draws, 1); k++)
        sley_at(draws, i, k) = draw(&stream, k);
}

enum { LINE_OF_ASSERTION = __LINE__ + 3 };
static inline bool is_tame(int number)
{
    return sley_assert(number != 13 && "\\"[0]);
}

SLEY_KERNEL(insist, (y, x), inout(int, 2, cells))
{
    if (is_tame(sley_at(cells, y, x)))
        sley_at(cells, y, x) += 1000;
}

#endif
