/* Math in kernels, beside <math.h>. */
#ifndef SLEY_FAST_MATH_H
#define SLEY_FAST_MATH_H

#include <sley/detail/kernel_math.h>

/** These take and give floats, and have the domains and special values of <math.h>'s. A GPU uses its special function
 * units, which are good to about 2^-21, and may take a denormal for 0. The error of a sine or a cosine is absolute, and
 * that of a power or an exponential grows with the exponent. The CPU is as exact as <math.h>. */
#define sley_fast_sin(x) SLEY_WORD_(sley_fast_sin, SLEY_MATH_(sinf))(x)
#define sley_fast_cos(x) SLEY_WORD_(sley_fast_cos, SLEY_MATH_(cosf))(x)
#define sley_fast_exp(x) SLEY_WORD_(sley_fast_exp, SLEY_MATH_(expf))(x)
#define sley_fast_log(x) SLEY_WORD_(sley_fast_log, SLEY_MATH_(logf))(x)
#define sley_fast_pow(x, y) SLEY_WORD_(sley_fast_pow, SLEY_MATH_(powf))(x, y)
#define sley_fast_sqrt(x) SLEY_WORD_(sley_fast_sqrt, SLEY_MATH_(sqrtf))(x)
#define sley_fast_rsqrt(x) SLEY_WORD_(sley_fast_rsqrt(x), (1 / SLEY_MATH_(sqrtf)(x)))
#define sley_fast_divide(x, y) SLEY_WORD_(sley_fast_divide(x, y), ((float)(x) / (float)(y)))

#endif
