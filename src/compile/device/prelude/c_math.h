/* <math.h> and abs in device code. The token pass reads this after c_library.h. */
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
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define isunordered(x, y) (isnan(x) | isnan(y))
#define islessgreater(x, y) sley_differ(x, y)
#define fpclassify(x) sley_classify(x)
#define isnormal(x) (sley_classify(x) == FP_NORMAL)
#define nan(payload) ((double)NAN)
#define nanf(payload) NAN

/* As glibc has them. */
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

typedef float float_t;
typedef double double_t;

#define SLEY_CLASSIFY(T, smallest)              \
    sley_overloaded int sley_classify(T x)      \
    {                                           \
        const T size = sley_native_fabs(x);     \
        return x != x             ? FP_NAN      \
               : size == INFINITY ? FP_INFINITE \
               : size >= smallest ? FP_NORMAL   \
               : x == 0           ? FP_ZERO     \
                                  : FP_SUBNORMAL;         \
    }
#define SLEY_DIFFER(X, Y)                     \
    sley_overloaded int sley_differ(X x, Y y) \
    {                                         \
        return x < y || x > y;                \
    }
/* clang-format off */
SLEY_CLASSIFY(float, FLT_MIN) SLEY_DIFFER(float, float)
SLEY_IF_DOUBLES_(SLEY_CLASSIFY(double, DBL_MIN) SLEY_DIFFER(double, double) SLEY_DIFFER(float, double) SLEY_DIFFER(double, float))
/* clang-format on */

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
SLEY_FORWARD(double, scalbn, ldexp, (double x, int n), (x, n))
SLEY_FORWARD(float, scalbnf, ldexp, (float x, int n), (x, n))
SLEY_FORWARD(double, scalbln, ldexp, (double x, long n), (x, (int)(n < -9999 ? -9999 : n > 9999 ? 9999 : n)))
SLEY_FORWARD(float, scalblnf, ldexp, (float x, long n), (x, (int)(n < -9999 ? -9999 : n > 9999 ? 9999 : n)))
SLEY_FORWARD(double, frexp, frexp, (double x, int *exponent), (x, exponent))
SLEY_FORWARD(float, frexpf, frexp, (float x, int *exponent), (x, exponent))
SLEY_FORWARD(double, modf, modf, (double x, double *whole), (x, whole))
SLEY_FORWARD(float, modff, modf, (float x, float *whole), (x, whole))
SLEY_FORWARD(double, remquo, remquo, (double x, double y, int *quotient), (x, y, quotient))
SLEY_FORWARD(float, remquof, remquo, (float x, float y, int *quotient), (x, y, quotient))
SLEY_FORWARD(double, nexttoward, nextafter, (double x, double y), (x, y))
SLEY_FORWARD(float, nexttowardf, nextafter, (float x, double y), (x, x < y ? INFINITY : x > y ? -INFINITY : (float)y))
