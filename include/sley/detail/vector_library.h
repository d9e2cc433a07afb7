/* Tells gcc of the vector forms of math functions in glibc's libmvec, which -lm brings in. <math.h> does so only under
 * -ffast-math. clang needs -fveclib=libmvec instead. */
#ifndef SLEY_DETAIL_VECTOR_LIBRARY_H
#define SLEY_DETAIL_VECTOR_LIBRARY_H

#include <sley/detail/language.h>

#include <stdint.h>

#pragma GCC system_header

#if defined(__GLIBC__) && defined(__x86_64__) && !defined(__clang__) && !defined(SLEY_NO_LIBMVEC)

#define SLEY_VECTOR_FORM_(T, name, parameters) \
    SLEY_EXTERN_ __attribute__((simd("notinbranch"))) T(name) parameters __THROW;
#define SLEY_UNARY_(name, name_for_floats) \
    SLEY_VECTOR_FORM_(double, name, (double)) SLEY_VECTOR_FORM_(float, name_for_floats, (float))
#define SLEY_BINARY_(name, name_for_floats) \
    SLEY_VECTOR_FORM_(double, name, (double, double)) SLEY_VECTOR_FORM_(float, name_for_floats, (float, float))

/* clang-format off */
#if __GLIBC_PREREQ(2, 22)
SLEY_UNARY_(sin, sinf) SLEY_UNARY_(cos, cosf) SLEY_UNARY_(exp, expf) SLEY_UNARY_(log, logf) SLEY_BINARY_(pow, powf)
#endif
#if __GLIBC_PREREQ(2, 35)
SLEY_UNARY_(tan, tanf) SLEY_UNARY_(asin, asinf) SLEY_UNARY_(acos, acosf) SLEY_UNARY_(atan, atanf)
SLEY_UNARY_(sinh, sinhf) SLEY_UNARY_(cosh, coshf) SLEY_UNARY_(tanh, tanhf) SLEY_UNARY_(asinh, asinhf)
SLEY_UNARY_(acosh, acoshf) SLEY_UNARY_(atanh, atanhf) SLEY_UNARY_(exp2, exp2f) SLEY_UNARY_(expm1, expm1f)
SLEY_UNARY_(log2, log2f) SLEY_UNARY_(log10, log10f) SLEY_UNARY_(log1p, log1pf) SLEY_UNARY_(cbrt, cbrtf)
SLEY_UNARY_(erf, erff) SLEY_UNARY_(erfc, erfcf) SLEY_BINARY_(atan2, atan2f) SLEY_BINARY_(hypot, hypotf)
#endif
/* clang-format on */

#endif
#endif
