/* The functions of compile/tree/builtins.c. They are called as a kernel's loop calls them, so that the same ones run:
 * see <sley/detail/kernel_math.h>. */
#include "backend/check/interpreter/value.h"
#include "base/util.h"

#include <sley/fast_math.h>

#include <math.h>

#ifdef _WIN32 /* which lacks them */
#define exp10(x) pow(10, x)
#define exp10f(x) powf(10, x)
#endif

#define X_OF(member) (operands[0].member)
#define Y_OF(member) (operands[1].member)
#define Z_OF(member) (operands[2].member)

/* `result` is the member of the first operand that takes the value. */
#define DEFINE(function, result, ...)                            \
    static void call_##function(sly_tagged *operands)            \
    {                                                            \
        if (sley_in_kernel_ == 1)                                \
            operands[0] = (sly_tagged){.result = (__VA_ARGS__)}; \
    }

/* clang-format off */
#define EACH_OF_ONE(F)                                                                                                 \
    F(sin) F(cos) F(tan) F(asin) F(acos) F(atan) F(sinh) F(cosh) F(tanh) F(asinh) F(acosh) F(atanh) F(exp) F(exp2)     \
    F(exp10) F(expm1) F(log) F(log2) F(log10) F(log1p) F(logb) F(sqrt) F(cbrt) F(fabs) F(erf) F(erfc) F(lgamma)        \
    F(tgamma) F(ceil) F(floor) F(trunc) F(round) F(rint) F(nearbyint)
#define EACH_OF_TWO(F) F(atan2) F(pow) F(hypot) F(fmod) F(remainder) F(copysign) F(fdim) F(fmin) F(fmax)
#define EACH_ROUNDING(F) F(lround) F(llround) F(lrint) F(llrint)
#define EACH_TEST(F) F(isnan) F(isfinite) F(signbit)
#define EACH_OTHER(F) \
    F(fma) F(ldexp) F(scalbn) F(sley_native_frexp) F(sley_native_modf) F(sley_native_remquo) F(sley_native_ilogb)

#define DEFINE_OF_ONE(name) DEFINE(name##f, single, name##f(X_OF(single))) DEFINE(name, real, name(X_OF(real)))
#define DEFINE_OF_TWO(name) \
    DEFINE(name##f, single, name##f(X_OF(single), Y_OF(single))) DEFINE(name, real, name(X_OF(real), Y_OF(real)))
#define DEFINE_ROUNDING(name) DEFINE(name##f, integer, name##f(X_OF(single))) DEFINE(name, integer, name(X_OF(real)))
#define DEFINE_TEST(name) DEFINE(name##f, integer, name(X_OF(single)) != 0) DEFINE(name, integer, name(X_OF(real)) != 0)
#define DEFINE_OTHERS(f, member)                                                                             \
    DEFINE(fma##f, member, fma##f(X_OF(member), Y_OF(member), Z_OF(member)))                                 \
    DEFINE(ldexp##f, member, ldexp##f(X_OF(member), (int)Y_OF(integer)))                                     \
    DEFINE(scalbn##f, member, scalbn##f(X_OF(member), (int)Y_OF(integer)))                                   \
    DEFINE(sley_native_frexp##f, member, frexp##f(X_OF(member), &Y_OF(narrow)))                              \
    DEFINE(sley_native_modf##f, member, modf##f(X_OF(member), &Y_OF(member)))                                \
    DEFINE(sley_native_remquo##f, member, remquo##f(X_OF(member), Y_OF(member), &Z_OF(narrow)))              \
    DEFINE(sley_native_ilogb##f, integer, ilogb##f(X_OF(member)))

EACH_OF_ONE(DEFINE_OF_ONE) EACH_OF_TWO(DEFINE_OF_TWO) EACH_ROUNDING(DEFINE_ROUNDING) EACH_TEST(DEFINE_TEST)
DEFINE_OTHERS(f, single) DEFINE_OTHERS(, real)
DEFINE(absolute, bits, X_OF(integer) < 0 ? 0 - X_OF(bits) : X_OF(bits))
DEFINE(count_ones, integer, __builtin_popcountll(X_OF(bits)))
DEFINE(count_zeros, integer, X_OF(bits) ? __builtin_clz((unsigned)X_OF(bits)) : 32)
DEFINE(count_long_zeros, integer, X_OF(bits) ? __builtin_clzll(X_OF(bits)) : 64)
DEFINE(rsqrtf, single, sley_fast_rsqrt(X_OF(single)))
DEFINE(dividef, single, sley_fast_divide(X_OF(single), Y_OF(single)))

#define BOTH(name) {#name, call_##name, call_##name##f},

static const struct {
    const char *name;
    sly_math_function *plain, *for_floats;
} functions[] = {
    EACH_OF_ONE(BOTH) EACH_OF_TWO(BOTH) EACH_ROUNDING(BOTH) EACH_TEST(BOTH) EACH_OTHER(BOTH)
    {"abs", call_absolute, NULL}, {"labs", call_absolute, NULL}, {"llabs", call_absolute, NULL},
    {"imaxabs", call_absolute, NULL},
    {"popcount", call_count_ones, NULL}, {"popcountl", call_count_ones, NULL}, {"popcountll", call_count_ones, NULL},
    {"clz", call_count_zeros, NULL}, {"clzll", call_count_long_zeros, NULL},
    {"clzl", sizeof(long) == 8 ? call_count_long_zeros : call_count_zeros, NULL},
    {"sley_fast_sin", NULL, call_sinf}, {"sley_fast_cos", NULL, call_cosf}, {"sley_fast_exp", NULL, call_expf},
    {"sley_fast_log", NULL, call_logf}, {"sley_fast_sqrt", NULL, call_sqrtf}, {"sley_fast_rsqrt", NULL, call_rsqrtf},
    {"sley_native_fast_pow", NULL, call_powf}, {"sley_fast_divide", NULL, call_dividef},
};
/* clang-format on */

sly_math_function *sly_find_math_function(const sly_math_name *name)
{
    for (int k = 0; k < SLY_LENGTH(functions); k++)
        if (strcmp(functions[k].name, name->name) == 0)
            return name->is_float ? functions[k].for_floats : functions[k].plain;
    return NULL;
}
