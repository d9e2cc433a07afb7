/* The math functions whose vector forms are the library's, as X(type, name, number of operands, an ordinary operand).
 */
#ifndef SLEY_DETAIL_MATH_FUNCTIONS_H
#define SLEY_DETAIL_MATH_FUNCTIONS_H

/* clang-format off */
/* Sley's own. */
#define SLEY_EACH_BASIC_FUNCTION_(X) X(double, sin, 1, 0.5) X(double, cos, 1, 0.5) X(double, atan, 1, 0.5)

/* In libmvec since glibc 2.22. These have inline forms too, which need fused multiply-adds. */
#define SLEY_EACH_FALLBACK_FUNCTION_(X) X(float, sinf, 1, 0.5) X(float, cosf, 1, 0.5) X(double, pow, 2, 0.5)

/* Since glibc 2.35. */
#define SLEY_EACH_FURTHER_FUNCTION_(X)                                                                  \
    X(double, tan, 1, 0.5) X(float, tanf, 1, 0.5) X(double, asin, 1, 0.5) X(float, asinf, 1, 0.5)       \
    X(double, acos, 1, 0.5) X(float, acosf, 1, 0.5) X(float, atanf, 1, 0.5)                             \
    X(double, atan2, 2, 0.5) X(float, atan2f, 2, 0.5) X(double, sinh, 1, 0.5) X(float, sinhf, 1, 0.5)   \
    X(double, cosh, 1, 0.5) X(float, coshf, 1, 0.5) X(double, tanh, 1, 0.5) X(double, asinh, 1, 0.5)    \
    X(float, asinhf, 1, 0.5) X(double, acosh, 1, 1.5) X(float, acoshf, 1, 1.5) X(double, atanh, 1, 0.5) \
    X(float, atanhf, 1, 0.5) X(double, expm1, 1, 0.5) X(float, expm1f, 1, 0.5) X(double, log10, 1, 0.5) \
    X(float, log10f, 1, 0.5) X(double, log1p, 1, 0.5) X(float, log1pf, 1, 0.5) X(double, cbrt, 1, 0.5)  \
    X(float, cbrtf, 1, 0.5) X(double, erf, 1, 0.5) X(double, erfc, 1, 0.5) X(float, erfcf, 1, 0.5)      \
    X(double, hypot, 2, 0.5) X(float, hypotf, 2, 0.5)

#define SLEY_OPERANDS_1(T) (T sley_x_)
#define SLEY_OPERANDS_2(T) (T sley_x_, T sley_y_)
#define SLEY_OPERAND_NAMES_1 (sley_x_)
#define SLEY_OPERAND_NAMES_2 (sley_x_, sley_y_)
/* clang-format on */

#endif
