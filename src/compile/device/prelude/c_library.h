/* The part of C and its library that device code has. The token pass reads this as it reads the program, so a function
 * that a kernel doesn't call costs its compilation nothing. sley_native_x is the device compiler's own x. */
#define restrict __restrict__
#define register
#define auto
#define typeof __typeof__
#define _Bool bool
#define _Noreturn
#define _Alignas sley_native_alignas
#define _Alignof sley_native_alignof
#define _Static_assert sley_native_static_assert
#define alignas _Alignas
#define alignof _Alignof
#define static_assert _Static_assert
#define __extension__
#define true 1
#define false 0
#define NULL 0

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef long intptr_t;
typedef long intmax_t;
typedef long ptrdiff_t;
typedef unsigned long uint64_t;
typedef unsigned long uintptr_t;
typedef unsigned long uintmax_t;
typedef unsigned long size_t;

#define CHAR_BIT 8
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL
#define SCHAR_MIN INT8_MIN
#define SCHAR_MAX INT8_MAX
#define UCHAR_MAX UINT8_MAX
#define SHRT_MIN INT16_MIN
#define SHRT_MAX INT16_MAX
#define USHRT_MAX UINT16_MAX
#define INT_MIN INT32_MIN
#define INT_MAX INT32_MAX
#define UINT_MAX UINT32_MAX
#define LONG_MIN INT64_MIN
#define LONG_MAX INT64_MAX
#define ULONG_MAX UINT64_MAX
#define LLONG_MIN INT64_MIN
#define LLONG_MAX INT64_MAX
#define ULLONG_MAX UINT64_MAX
#define SIZE_MAX UINT64_MAX
#define INT8_C(n) n
#define UINT8_C(n) n
#define INT16_C(n) n
#define UINT16_C(n) n
#define INT32_C(n) n
#define UINT32_C(n) n##U
#define INT64_C(n) n##L
#define UINT64_C(n) n##UL

#define FLT_MIN 0x1p-126F
#define FLT_MAX 0x1.fffffep127F
#define FLT_EPSILON 0x1p-23F
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_EPSILON 0x1p-52

#define INFINITY (1.0F / 0.0F)
#define HUGE_VALF INFINITY
#define HUGE_VAL (1.0 / 0.0)
#define NAN (0.0F / 0.0F)

/* What those expand to on the host, and so in an imported macro. */
#define __builtin_inff() INFINITY
#define __builtin_huge_valf() INFINITY
#define __builtin_huge_val() HUGE_VAL
#define __builtin_nanf(payload) NAN

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

#define isnan(x) ((int)sley_native_isnan(x))
#define isinf(x) ((int)sley_native_isinf(x))
#define isfinite(x) ((int)sley_native_isfinite(x))
#define signbit(x) ((int)sley_native_signbit(x))

/* The device's functions are overloaded. These are not, so sqrt of a float is a double, as in C. */
#define SLEY_FORWARD(Result, name, native, parameters, arguments) \
    sley_inline Result name parameters                            \
    {                                                             \
        return sley_native_##native arguments;                    \
    }
#define SLEY_MATH_1(name)                             \
    SLEY_FORWARD(double, name, name, (double x), (x)) \
    SLEY_FORWARD(float, name##f, name, (float x), (x))
#define SLEY_WHOLE(Result, name) \
    SLEY_FORWARD(Result, name, name, (double x), (x)) SLEY_FORWARD(Result, name##f, name, (float x), (x))
#define SLEY_MATH_2(name)                                          \
    SLEY_FORWARD(double, name, name, (double x, double y), (x, y)) \
    SLEY_FORWARD(float, name##f, name, (float x, float y), (x, y))

/* clang-format off */
SLEY_MATH_1(sin) SLEY_MATH_1(cos) SLEY_MATH_1(tan) SLEY_MATH_1(asin) SLEY_MATH_1(acos) SLEY_MATH_1(atan)
SLEY_MATH_1(sinh) SLEY_MATH_1(cosh) SLEY_MATH_1(tanh) SLEY_MATH_1(asinh) SLEY_MATH_1(acosh) SLEY_MATH_1(atanh)
SLEY_MATH_1(exp) SLEY_MATH_1(exp2) SLEY_MATH_1(expm1) SLEY_MATH_1(log) SLEY_MATH_1(log2) SLEY_MATH_1(log10)
SLEY_MATH_1(log1p) SLEY_MATH_1(logb) SLEY_MATH_1(sqrt) SLEY_MATH_1(cbrt) SLEY_MATH_1(fabs) SLEY_MATH_1(erf)
SLEY_MATH_1(erfc) SLEY_MATH_1(lgamma) SLEY_MATH_1(tgamma) SLEY_MATH_1(ceil) SLEY_MATH_1(floor) SLEY_MATH_1(trunc)
SLEY_MATH_1(round) SLEY_MATH_1(rint) SLEY_MATH_1(nearbyint)
SLEY_WHOLE(long, lround) SLEY_WHOLE(long, llround) SLEY_WHOLE(long, lrint) SLEY_WHOLE(long, llrint)
SLEY_WHOLE(int, ilogb)
SLEY_MATH_2(atan2) SLEY_MATH_2(pow) SLEY_MATH_2(hypot) SLEY_MATH_2(fmod) SLEY_MATH_2(remainder) SLEY_MATH_2(copysign)
SLEY_MATH_2(nextafter) SLEY_MATH_2(fdim) SLEY_MATH_2(fmin) SLEY_MATH_2(fmax)
SLEY_FORWARD(double, fma, fma, (double x, double y, double z), (x, y, z))
SLEY_FORWARD(float, fmaf, fma, (float x, float y, float z), (x, y, z))
SLEY_FORWARD(double, ldexp, ldexp, (double x, int n), (x, n))
SLEY_FORWARD(float, ldexpf, ldexp, (float x, int n), (x, n))
SLEY_FORWARD(int, abs, abs, (int x), (x))
SLEY_FORWARD(long, labs, abs, (long x), (x))
SLEY_FORWARD(long, llabs, abs, (long x), (x))
