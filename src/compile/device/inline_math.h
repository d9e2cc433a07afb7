/* For vector/math.c. This follows the text of <sley/detail/exp_log.h>, power.h, sin_cos.h and
 * backend/cpu/trigonometry.h, and has a kernel that reaches each of their functions. */
static inline float sley_inline_sinf_(float x)
{
    return sley_sine_or_cosine_(x, false);
}

static inline float sley_inline_cosf_(float x)
{
    return sley_sine_or_cosine_(x, true);
}

#define SLEY_WITHIN_LIMIT_(name)                         \
    static inline double sley_inline_##name##_(double x) \
    {                                                    \
        double result = sly_##name(x);                   \
        if (!(fabs(x) < sly_##name##_limit))             \
            result = name(x);                            \
        return result;                                   \
    }
SLEY_WITHIN_LIMIT_(sin)
SLEY_WITHIN_LIMIT_(cos)
SLEY_WITHIN_LIMIT_(atan)

SLEY_KERNEL(sley_inline_math, (i), inout(double, 0, x))
{
    const double d = sley_at(x);
    const float f = (float)d;
    sley_at(x) = sley_inline_expf_(f) + sley_inline_exp2f_(f) + sley_inline_logf_(f) + sley_inline_log2f_(f) +
                 sley_inline_tanhf_(f) + sley_inline_erff_(f) + sley_inline_powf_(f, f) + sley_inline_sinf_(f) +
                 sley_inline_cosf_(f) + sley_inline_exp_(d) + sley_inline_exp2_(d) + sley_inline_log_(d) +
                 sley_inline_log2_(d) + sley_inline_pow_(d, d) + sley_inline_sin_(d) + sley_inline_cos_(d) +
                 sley_inline_atan_(d);
}
