#include "compile/tree/builtins.h"

#include "base/util.h"

#define UNIQUE(kind, name, signature, device_name) \
    [SLY_BUILTIN_##kind] = {SLY_BUILTIN_##kind, name, signature, device_name}
#define ATOMIC(name, signature)                                  \
    {                                                            \
        SLY_BUILTIN_ATOMIC, "sley_atomic_" name, signature, NULL \
    }
#define PURE(name, signature)                   \
    {                                           \
        SLY_BUILTIN_PURE, name, signature, NULL \
    }
#define RENAMED(name, signature, device_name)          \
    {                                                  \
        SLY_BUILTIN_PURE, name, signature, device_name \
    }

/* clang-format off */
static const sly_builtin builtins[] = {
    UNIQUE(ROW, "", "", "sley_row"),
    UNIQUE(NARROW, "", "", "sley_narrow"),
    UNIQUE(SIZE, "", "", "sley_size"),
    UNIQUE(RECORD, "", "", "sley_record"),
    UNIQUE(NESTED, "", "", "sley_nested"),
    UNIQUE(THREAD, "", "", "sley_thread_in_tile"),
    UNIQUE(POSITION, "", "", ""),
    UNIQUE(INSIDE, "", "", ""),
    UNIQUE(PRINTS_STRINGS, "", "", ""),
    UNIQUE(BARRIER, "", "", "sley_phase_barrier"),
    UNIQUE(ASSERT, "", "", "sley_assert"),
    UNIQUE(REQUIRE, "", "", "sley_require"),
    UNIQUE(STOPPED, "", "", "sley_is_stopped"),
    UNIQUE(RESUME, "", "", "sley_resume"),
    UNIQUE(PRINT, "printf", "", NULL),
    UNIQUE(SPACE_OF, "", "", "sley_space_of"),
    UNIQUE(COPY, "memcpy", "pppz", "sley_memcpy"),
    UNIQUE(FILL, "memset", "ppiz", "sley_memset"),

    ATOMIC("add", "aAa"), ATOMIC("min", "aAa"), ATOMIC("max", "aAa"), ATOMIC("and", "aAa"), ATOMIC("or", "aAa"),
    ATOMIC("xor", "aAa"), ATOMIC("load", "aA"), ATOMIC("exchange", "aAa"), ATOMIC("compare_exchange", "aAaa"),

    PURE("sin", "rr"), PURE("cos", "rr"), PURE("tan", "rr"), PURE("asin", "rr"), PURE("acos", "rr"), PURE("atan", "rr"),
    PURE("sinh", "rr"), PURE("cosh", "rr"), PURE("tanh", "rr"), PURE("asinh", "rr"), PURE("acosh", "rr"),
    PURE("atanh", "rr"), PURE("exp", "rr"), PURE("exp2", "rr"), PURE("exp10", "rr"), PURE("expm1", "rr"),
    PURE("log", "rr"), PURE("log2", "rr"), PURE("log10", "rr"), PURE("log1p", "rr"), PURE("logb", "rr"),
    PURE("sqrt", "rr"), PURE("cbrt", "rr"), PURE("fabs", "rr"), PURE("erf", "rr"), PURE("erfc", "rr"),
    PURE("lgamma", "rr"), PURE("tgamma", "rr"), PURE("ceil", "rr"), PURE("floor", "rr"), PURE("trunc", "rr"),
    PURE("round", "rr"), PURE("rint", "rr"), RENAMED("nearbyint", "rr", "rint"),
    RENAMED("lround", "lr", "round"), RENAMED("llround", "qr", "round"),
    RENAMED("lrint", "lr", "rint"), RENAMED("llrint", "qr", "rint"),
    PURE("atan2", "rrr"), PURE("pow", "rrr"), PURE("hypot", "rrr"), PURE("fmod", "rrr"), PURE("remainder", "rrr"),
    PURE("copysign", "rrr"), PURE("fdim", "rrr"), PURE("fmin", "rrr"), PURE("fmax", "rrr"),
    PURE("fma", "rrrr"), PURE("ldexp", "rri"), RENAMED("scalbn", "rri", "ldexp"),
    PURE("isnan", "ig"), PURE("isfinite", "ig"), PURE("signbit", "ig"),
    PURE("abs", "ii"), RENAMED("labs", "ll", "abs"), RENAMED("llabs", "qq", "abs"), RENAMED("imaxabs", "jj", "abs"),

    /* The prelude gives these private variables to write to, and C's answers in odd cases. */
    RENAMED("sley_native_frexp", "rrI", "frexp"), RENAMED("sley_native_modf", "rrR", "modf"),
    RENAMED("sley_native_remquo", "rrrI", "remquo"), RENAMED("sley_native_ilogb", "ir", "ilogb"),

    RENAMED("popcount", "iu", "sley_count_bits"), RENAMED("popcountll", "iQ", "sley_count_long_bits"),
    RENAMED("popcountl", "iL", sizeof(long) == 8 ? "sley_count_long_bits" : "sley_count_bits"),
    RENAMED("clz", "iu", "sley_leading_zeros"), RENAMED("clzll", "iQ", "sley_long_leading_zeros"),
    RENAMED("clzl", "iL", sizeof(long) == 8 ? "sley_long_leading_zeros" : "sley_leading_zeros"),

    PURE("sley_fast_sin", "ff"), PURE("sley_fast_cos", "ff"), PURE("sley_fast_exp", "ff"), PURE("sley_fast_log", "ff"),
    PURE("sley_fast_sqrt", "ff"), PURE("sley_fast_rsqrt", "ff"), RENAMED("sley_native_fast_pow", "fff", "sley_fast_pow"),
    PURE("sley_fast_divide", "fff"),
};
/* clang-format on */

const sly_builtin *sly_builtin_of(sly_builtin_kind kind)
{
    return &builtins[kind];
}

const sly_builtin *sly_find_builtin_function(const char *name, bool *is_float)
{
    for (const sly_builtin *builtin = builtins; builtin < builtins + SLY_LENGTH(builtins); builtin++) {
        if (builtin->name[0] != name[0] || !sly_starts_with(name, builtin->name))
            continue;
        const char *const rest = name + strlen(builtin->name);
        *is_float = strcmp(rest, "f") == 0 && strchr(builtin->signature, 'r');
        if (*is_float || !*rest)
            return builtin;
    }
    return NULL;
}
