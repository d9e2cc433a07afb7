/* A file of device code is carried as it was written. SLEY_HOST_MACROS_ is a string that says what the host compiler
 * makes, at one line, of the names that such a file may use without defining them: an @ and the expansion, for each in
 * the order of these lists. compile/preprocess/host_macros.c reads it. */
#ifndef SLEY_DETAIL_HOST_MACROS_H
#define SLEY_DETAIL_HOST_MACROS_H

#include <sley/detail/quote.h>

/* The string may be longer than C promises to take. */
#pragma GCC system_header

/* clang-format off */
#define SLEY_HOST_MACROS_ __extension__ SLEY_QUOTE_(                                                          \
    SLEY_EACH_PLAIN_NAME_(SLEY_SHOW_0_) SLEY_EACH_LIBRARY_MACRO_(SLEY_SHOW_0_) SLEY_EACH_PREDEFINED_(SLEY_SHOW_0_)    \
    SLEY_EACH_LIBRARY_FUNCTION_(SLEY_SHOW_1_, SLEY_SHOW_2_, SLEY_SHOW_3_))
#define SLEY_SHOW_0_(name) @name
#define SLEY_SHOW_1_(name) @name(sley_1)
#define SLEY_SHOW_2_(name) @name(sley_1,sley_2)
#define SLEY_SHOW_3_(name) @name(sley_1,sley_2,sley_3)

/* These have a meaning without being macros. log is not called, as programs give that name to macros of any arity. */
#define SLEY_EACH_PLAIN_NAME_(X) \
    X(char) X(short) X(int) X(long) X(signed) X(unsigned) X(float) X(double) X(const) X(volatile) X(restrict) \
    X(static) X(inline) X(register) X(size_t) X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int32_t) X(uint32_t) \
    X(int64_t) X(uint64_t) X(log)

#define SLEY_EACH_LIBRARY_MACRO_(X) \
    X(bool) X(true) X(false) X(NULL) X(I) X(complex) X(INFINITY) X(NAN) X(HUGE_VAL) X(HUGE_VALF) X(M_E) X(M_LOG2E) \
    X(M_LOG10E) X(M_LN2) X(M_LN10) X(M_PI) X(M_PI_2) X(M_PI_4) X(M_1_PI) X(M_2_PI) X(M_2_SQRTPI) X(M_SQRT2) \
    X(M_SQRT1_2) X(FLT_MIN) X(FLT_MAX) X(FLT_EPSILON) X(DBL_MIN) X(DBL_MAX) X(DBL_EPSILON) X(CHAR_BIT) X(SHRT_MIN) \
    X(SHRT_MAX) X(INT_MIN) X(INT_MAX) X(UINT_MAX) X(LONG_MIN) X(LONG_MAX) X(ULONG_MAX) X(LLONG_MIN) X(LLONG_MAX) \
    X(ULLONG_MAX) X(SIZE_MAX) X(RAND_MAX)

/* The command line or the compiler defines these, and conditionals may test them. */
#define SLEY_EACH_PREDEFINED_(X) \
    X(NDEBUG) X(_OPENMP) X(_OPENACC) X(__cplusplus) X(__STDC__) X(__STDC_VERSION__) X(__GNUC__) X(__GNUC_MINOR__) \
    X(__clang__) X(__INTEL_COMPILER) X(__NVCOMPILER) X(__PGI) X(_MSC_VER) X(_WIN32) X(_WIN64) X(__linux__) \
    X(__unix__) X(__APPLE__) X(__x86_64__) X(__aarch64__) X(__CUDACC__) X(__CUDA_ARCH__) X(__HIPCC__)

/* By the number of arguments. */
#define SLEY_EACH_LIBRARY_FUNCTION_(A, B, C) \
    A(sin) A(sinf) A(cos) A(cosf) A(tan) A(tanf) A(asin) A(asinf) A(acos) A(acosf) A(atan) A(atanf) A(sinh) A(sinhf) \
    A(cosh) A(coshf) A(tanh) A(tanhf) A(asinh) A(asinhf) A(acosh) A(acoshf) A(atanh) A(atanhf) A(exp) A(expf) \
    A(exp2) A(exp2f) A(exp10) A(exp10f) A(expm1) A(expm1f) A(log2) A(log2f) A(log10) A(log10f) A(log1p) A(log1pf) \
    A(logb) A(logbf) A(sqrt) A(sqrtf) A(cbrt) A(cbrtf) A(fabs) A(fabsf) A(erf) A(erff) A(erfc) A(erfcf) A(lgamma) \
    A(lgammaf) A(tgamma) A(tgammaf) A(ceil) A(ceilf) A(floor) A(floorf) A(trunc) A(truncf) A(round) A(roundf) \
    A(rint) A(rintf) A(nearbyint) A(nearbyintf) A(lround) A(lroundf) A(llround) A(llroundf) A(lrint) A(lrintf) \
    A(llrint) A(llrintf) A(ilogb) A(ilogbf) A(logf) A(abs) A(labs) A(llabs) A(imaxabs) A(strlen) A(assert) A(printf) \
    A(isnan) A(isinf) A(isfinite) A(isnormal) A(signbit) A(fpclassify) A(creal) A(cimag) A(conj) A(carg) A(cproj) \
    A(cabs) B(atan2) B(atan2f) B(pow) B(powf) B(hypot) B(hypotf) B(fmod) B(fmodf) B(remainder) B(remainderf) \
    B(copysign) B(copysignf) B(nextafter) B(nextafterf) B(nexttoward) B(nexttowardf) B(fdim) B(fdimf) B(fmin) \
    B(fminf) B(fmax) B(fmaxf) B(ldexp) B(ldexpf) B(scalbn) B(scalbnf) B(scalbln) B(scalblnf) B(frexp) B(frexpf) \
    B(modf) B(modff) B(isgreater) B(isgreaterequal) B(isless) B(islessequal) B(islessgreater) B(isunordered) \
    B(strcmp) B(strchr) B(strcpy) C(fma) C(fmaf) C(remquo) C(remquof) C(sincos) C(sincosf) C(memcpy) C(memset) \
    C(memmove) C(memcmp) C(memchr) C(strncmp)
/* clang-format on */

#endif
