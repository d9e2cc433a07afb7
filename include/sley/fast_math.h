/* Math in kernels, beside <math.h>. */
#ifndef SLEY_FAST_MATH_H
#define SLEY_FAST_MATH_H

#include <sley/detail/vector_library.h>

/** These take and give floats. A GPU uses its special function units, which are good to about 2^-21 for ordinary
 * arguments: angles within a few turns, and no infinities, NaN or denormals. The CPU is as exact as <math.h>. */
#define sley_fast_sin(x) __builtin_sinf(x)
#define sley_fast_cos(x) __builtin_cosf(x)
#define sley_fast_exp(x) __builtin_expf(x)
#define sley_fast_log(x) __builtin_logf(x)
#define sley_fast_pow(x, y) __builtin_powf(x, y)
#define sley_fast_sqrt(x) __builtin_sqrtf(x)
#define sley_fast_rsqrt(x) (1 / __builtin_sqrtf(x))
#define sley_fast_divide(x, y) ((float)(x) / (float)(y))

#endif
