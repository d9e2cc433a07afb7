#ifndef TESTS_COMPLEX_KERNELS_H
#define TESTS_COMPLEX_KERNELS_H
#include <complex.h>
#include <sley/sley.h>
#pragma GCC system_header
SLEY_SOURCE(complex_kernels)

/* clang-format off */
/* NOLINTBEGIN: odd but valid C is the point. */
#define EACH_COMPLEX_FUNCTION(X, T, f)                                                                             \
    X(cexp, T, f) X(clog, T, f) X(csqrt, T, f) X(csin, T, f) X(ccos, T, f) X(ctan, T, f) X(csinh, T, f)            \
    X(ccosh, T, f) X(ctanh, T, f) X(casin, T, f) X(cacos, T, f) X(catan, T, f) X(casinh, T, f) X(cacosh, T, f)     \
    X(catanh, T, f) X(cproj, T, f) X(conj, T, f) X(cabs, T, f) X(carg, T, f) X(creal, T, f) X(cimag, T, f)
#define STORE_RESULT(name, T, f) *to++ = name##f(z);
enum { COMPLEX_FUNCTIONS = 21, COMPLEX_OPERATIONS = 9, COMPLEX_FORMS = 36 };

#define DEFINE_COMPLEX_TABLES(T, f)                                                           \
    static inline void functions_of_##T(T complex *to, T complex z)                           \
    {                                                                                         \
        EACH_COMPLEX_FUNCTION(STORE_RESULT, T, f)                                             \
    }                                                                                         \
    static inline void operations_of_##T(T complex *to, T complex z, T complex w)             \
    {                                                                                         \
        const T x = __real__ w;                                                               \
        const T complex all[COMPLEX_OPERATIONS] = {z * w, z / w, z + w, z - w, z * x, z / x, x - z, x + z, x / z}; \
        for (int k = 0; k < COMPLEX_OPERATIONS; k++)                                          \
            to[k] = all[k];                                                                   \
    }
DEFINE_COMPLEX_TABLES(float, f)
DEFINE_COMPLEX_TABLES(double, )

SLEY_KERNEL(complex_functions, (i), out(float complex, 2, floats), out(double complex, 2, doubles),
            in(float complex, 1, singles), in(double complex, 1, twices))
{
    functions_of_float(&sley_at(floats, i, 0), sley_at(singles, i));
    functions_of_double(&sley_at(doubles, i, 0), sley_at(twices, i));
}

SLEY_KERNEL(complex_operations, (i, j), out(float complex, 3, floats), out(double complex, 3, doubles),
            in(float complex, 1, singles), in(double complex, 1, twices))
{
    operations_of_float(&sley_at(floats, i, j, 0), sley_at(singles, i), sley_at(singles, j));
    operations_of_double(&sley_at(doubles, i, j, 0), sley_at(twices, i), sley_at(twices, j));
}

typedef struct pole {
    short order;
    double complex residue;
    float _Complex position[2];
} pole;

static const double complex unit = 2 * I;
static const pole poles[] = {{1, 0.5 - 2 * I, {I, 3}}, 2, (1 + 2 * I) * (3 - I), 4.0f, -I, [3].residue = (4 + 2 * I) / (1 + I)};

static inline double complex scaled(float complex z, _Complex double by) { return z * by; }

static inline void forms_of_complex(double complex *to, double complex z, int n)
{
    double complex sum = {0}, pair[3] = {z, 2}, *at = pair;
    float complex narrow = z;
    double real = z;
    int whole = z;
    pole local = {.residue = n, .position = {[1] = z}};
    sum += z; sum *= unit; sum -= 1; sum /= 2; sum *= narrow;
    real += z; real *= z; whole -= z;
    *at++ += I; *at++ *= z; at[0] = at[-1]--; ++*at;
    __real__ local.residue += 0.25; __imag__ local.position[0] = n;
    narrow /= 2 * I;
    const double complex all[COMPLEX_FORMS] = {
        sum, real, whole, narrow, pair[0], pair[1], pair[2], at - pair, local.residue, local.position[0], local.position[1],
        poles[n % 4].residue, poles[n % 4].position[n % 2], -z, ~z, +z, !z, z == n, z != conj(z), z && n, (bool)(z - n),
        n % 2 ? z : 1.5f, n % 3 ? narrow : n, z ? 1 : 2, scaled(z, n), sizeof(narrow * 2) + 100 * sizeof(narrow * 2.0),
        _Generic(narrow * I, float complex: 1, double complex: 2, long double complex: 3, default: 4),
        __builtin_complex(1.5, (double)n), 2.5i + 1.0fi * n, __imag__ real, __real__ n, ((double *)pair)[n % 6],
        (double complex){n} * (float complex)z, cpow(z, 2 + I), cpowf(2, narrow), sizeof(pole) + _Alignof(float complex)};
    for (int k = 0; k < COMPLEX_FORMS; k++)
        to[k] = all[k];
}

SLEY_KERNEL(complex_forms, (i), out(double complex, 2, to), value(double complex, step), sum(double complex, total))
{
    forms_of_complex(&sley_at(to, i, 0), i * step, (int)i);
    sley_contribute(total, i * step);
}

static inline double next_of(int *state) { return ++*state; }

SLEY_KERNEL(complex_disorder, (i), out(double complex, 1, to))
{
    int state = 0;
    sley_at(to, i) = next_of(&state) + next_of(&state) * I;
}
/* NOLINTEND */
/* clang-format on */

#endif
