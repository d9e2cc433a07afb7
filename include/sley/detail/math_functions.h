/* The math functions that have vector forms on the CPU, as X(name for doubles, name for floats, number of operands, an
 * ordinary operand). */
#ifndef SLEY_DETAIL_MATH_FUNCTIONS_H
#define SLEY_DETAIL_MATH_FUNCTIONS_H

/* clang-format off */
/* In libmvec since glibc 2.22. */
#define SLEY_EACH_BASIC_FUNCTION_(X)                                                    \
    X(sin, sinf, 1, 0.5) X(cos, cosf, 1, 0.5) X(exp, expf, 1, 0.5) X(log, logf, 1, 0.5) \
    X(pow, powf, 2, 0.5)

/* Since glibc 2.35. */
#define SLEY_EACH_FURTHER_FUNCTION_(X)                                                                \
    X(tan, tanf, 1, 0.5) X(asin, asinf, 1, 0.5) X(acos, acosf, 1, 0.5) X(atan, atanf, 1, 0.5)         \
    X(atan2, atan2f, 2, 0.5) X(sinh, sinhf, 1, 0.5) X(cosh, coshf, 1, 0.5) X(tanh, tanhf, 1, 0.5)     \
    X(asinh, asinhf, 1, 0.5) X(acosh, acoshf, 1, 1.5) X(atanh, atanhf, 1, 0.5) X(exp2, exp2f, 1, 0.5) \
    X(expm1, expm1f, 1, 0.5) X(log2, log2f, 1, 0.5) X(log10, log10f, 1, 0.5) X(log1p, log1pf, 1, 0.5) \
    X(cbrt, cbrtf, 1, 0.5) X(erf, erff, 1, 0.5) X(erfc, erfcf, 1, 0.5) X(hypot, hypotf, 2, 0.5)

#define SLEY_OPERANDS_1(T) (T sley_x_)
#define SLEY_OPERANDS_2(T) (T sley_x_, T sley_y_)
#define SLEY_OPERAND_NAMES_1 (sley_x_)
#define SLEY_OPERAND_NAMES_2 (sley_x_, sley_y_)
/* clang-format on */

#endif
