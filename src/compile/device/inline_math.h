/* For vector/math.c. This follows the text of <sley/detail/exp_log.h>, power.h and sin_cos.h, and has a kernel that
 * reaches each of their functions. */
static inline float sley_inline_sinf_(float x)
{
    return sley_sine_or_cosine_(x, false);
}

static inline float sley_inline_cosf_(float x)
{
    return sley_sine_or_cosine_(x, true);
}

SLEY_KERNEL(sley_inline_math, (i), inout(double, 0, x))
{
    const double d = sley_at(x);
    const float f = (float)d;
    sley_at(x) = sley_inline_expf_(f) + sley_inline_exp2f_(f) + sley_inline_logf_(f) + sley_inline_log2f_(f) +
                 sley_inline_tanhf_(f) + sley_inline_erff_(f) + sley_inline_powf_(f, f) + sley_inline_sinf_(f) +
                 sley_inline_cosf_(f) + sley_inline_exp_(d) + sley_inline_exp2_(d) + sley_inline_log_(d) +
                 sley_inline_log2_(d) + sley_inline_pow_(d, d);
}
