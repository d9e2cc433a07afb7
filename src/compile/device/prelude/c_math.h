/* <math.h> in device code, as glibc has it. tree/builtins.c has the functions that devices provide. */
#define INFINITY __builtin_inff()
#define HUGE_VALF __builtin_inff()
#define HUGE_VAL __builtin_inf()
#define MAXFLOAT FLT_MAX
#define NAN __builtin_nanf("")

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

typedef float float_t;
typedef double double_t;

/* parse/calls.c chooses among these by the arguments' types. */
/* clang-format off */
#define SLEY_RELATION(name, T, holds) sley_inline int sley_##name##_##T(T x, T y) { return holds; }
#define SLEY_CLASSIFICATIONS(T, f, smallest)                                                               \
    sley_inline int sley_isinf_##T(T x) { return x == -INFINITY ? SLEY_ISINF_BELOW : x == INFINITY; }      \
    sley_inline int sley_isnormal_##T(T x) { return __builtin_fabs##f(x) >= smallest && __builtin_isfinite(x); } \
    sley_inline int sley_fpclassify_##T(T x)                                                               \
    {                                                                                                      \
        const int if_small = x == 0 ? FP_ZERO : FP_SUBNORMAL;                                              \
        const int if_finite = sley_isnormal_##T(x) ? FP_NORMAL : if_small;                                 \
        const int if_not = x == x ? FP_INFINITE : FP_NAN;                                                  \
        return __builtin_isfinite(x) ? if_finite : if_not;                                                 \
    }                                                                                                      \
    SLEY_RELATION(isgreater, T, x > y) SLEY_RELATION(isgreaterequal, T, x >= y)                        \
    SLEY_RELATION(isless, T, x < y) SLEY_RELATION(islessequal, T, x <= y)                              \
    SLEY_RELATION(islessgreater, T, x < y || x > y) SLEY_RELATION(isunordered, T, x != x || y != y)

/* remquo gives the quotient's low three bits before it is rounded, and then rounds that. */
#define SLEY_MATH_FUNCTIONS(T, f)                                                                          \
    sley_inline T frexp##f(T x, int *exponent)                                                             \
    {                                                                                                      \
        int found;                                                                                         \
        const T fraction = sley_native_frexp##f(x, &found);                                                \
        *exponent = __builtin_isfinite(x) ? found : 0;                                                     \
        return fraction;                                                                                   \
    }                                                                                                      \
    sley_inline T modf##f(T x, T *whole)                                                                   \
    {                                                                                                      \
        T found;                                                                                           \
        const T fraction = sley_native_modf##f(x, &found);                                                 \
        *whole = found;                                                                                    \
        return fraction;                                                                                   \
    }                                                                                                      \
    sley_inline T remquo##f(T x, T y, int *quotient)                                                       \
    {                                                                                                      \
        int found;                                                                                         \
        const T left = sley_native_remquo##f(x, y, &found);                                                \
        const int is_rounded_up = left != 0 && (left < 0) != (x < 0);                                      \
        const int size = ((__builtin_abs(found) - is_rounded_up) & 7) + is_rounded_up;                     \
        *quotient = (x < 0) != (y < 0) ? -size : size;                                                     \
        return left;                                                                                       \
    }                                                                                                      \
    sley_inline int ilogb##f(T x)                                                                          \
    {                                                                                                      \
        const int if_odd = x == 0 ? FP_ILOGB0 : FP_ILOGBNAN;                                               \
        return x == 0 || x != x ? if_odd : sley_native_ilogb##f(x);                                        \
    }                                                                                                      \
    sley_inline T scalbln##f(T x, long n)                                                                  \
    {                                                                                                      \
        const long at_least = n < -9999 ? -9999 : n;                                                       \
        return __builtin_ldexp##f(x, (int)(at_least > 9999 ? 9999 : at_least));                            \
    }                                                                                                      \
    sley_inline T nexttoward##f(T x, double y)                                                             \
    {                                                                                                      \
        const T far = x < y ? INFINITY : -INFINITY;                                                        \
        return x < y || x > y ? __builtin_nextafter##f(x, far) : (T)y;                                     \
    }                                                                                                      \
    sley_inline void sincos##f(T x, T *sine, T *cosine)                                                    \
    {                                                                                                      \
        *sine = __builtin_sin##f(x);                                                                       \
        *cosine = __builtin_cos##f(x);                                                                     \
    }                                                                                                      \
    sley_inline T lgamma##f##_r(T x, int *sign)                                                            \
    {                                                                                                      \
        const T whole = __builtin_floor##f(x);                                                             \
        const bool is_negative = x < 0 && x != whole && __builtin_fmod##f(whole, 2) != 0;                  \
        *sign = is_negative || (x == 0 && __builtin_signbit(x)) ? -1 : 1;                                  \
        return __builtin_lgamma##f(x);                                                                     \
    }                                                                                                      \
    sley_inline T __builtin_powi##f(T x, int n)                                                            \
    {                                                                                                      \
        T power = 1;                                                                                       \
        for (unsigned left = n < 0 ? -(unsigned)n : n; left; left /= 2, x *= x)                            \
            power *= left % 2 ? x : 1;                                                                     \
        return n < 0 ? 1 / power : power;                                                                  \
    }                                                                                                      \
    sley_inline int finite##f(T x) { return __builtin_isfinite(x); }

/* Some OpenCL libraries step from 0 the wrong way. */
#define SLEY_NEXTAFTER(T, f, Bits, smallest)                                                               \
    sley_inline T nextafter##f(T x, T y)                                                                   \
    {                                                                                                      \
        if (x != x || y != y)                                                                              \
            return x + y;                                                                                  \
        if (x == y || x == 0)                                                                              \
            return x == y ? y : __builtin_copysign##f(smallest, y);                                        \
        union { T real; Bits bits; } next = {x};                                                           \
        next.bits += (x < y) == (x > 0) ? 1 : -1;                                                          \
        return next.real;                                                                                  \
    }

SLEY_NEXTAFTER(float, f, int32_t, FLT_TRUE_MIN) SLEY_NEXTAFTER(double, , int64_t, DBL_TRUE_MIN)
SLEY_CLASSIFICATIONS(float, f, FLT_MIN) SLEY_CLASSIFICATIONS(double, , DBL_MIN)
SLEY_MATH_FUNCTIONS(float, f) SLEY_MATH_FUNCTIONS(double, )
sley_inline int isnanf(float x) { return x != x; }
sley_inline int isinff(float x) { return sley_isinf_float(x); }
/* clang-format on */
