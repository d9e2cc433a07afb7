/* The cases of <math.h> whose answers are exact. */
#ifndef TESTS_CORPUS_MATH_H
#define TESTS_CORPUS_MATH_H
#pragma GCC system_header
#include "corpus.h"
SLEY_SOURCE(corpus_math)

/* clang-format off */
static inline double odd_real(int n) { return (const double[]){0.0, -0.0, INFINITY, -INFINITY, NAN, -0x1p-1070}[n]; }
static inline double coded(double x) { return isnan(x) ? 1 : isinf(x) ? 3 + (x > 0) : x == 0 ? 5 + !signbit(x) : 16 * x; }
FUNCTION(classes) { const double d = odd_real(n); const float f = n == 5 ? 1e-40f : d; return fpclassify(d) + 5 * fpclassify(f) + 25 * isinf(d) + 100 * isinf(f) + 400 * isnan(f) + 800 * isfinite(d) + 1600 * isnormal(f) + 3200 * !!signbit(d) + 6400 * isnormal(n + 0.0); }
FUNCTION(quiet_comparisons) { const double d = odd_real(n); return isgreater(d, 0) + 2 * isgreaterequal(d, 0.f) + 4 * isless(d, 0) + 8 * islessequal((float)d, 0.f) + 16 * islessgreater(d, 0) + 32 * isunordered(1.0, d) + 64 * (d != d) + 128 * !(d < 1); }
FUNCTION(rounding) { const double x = n - 2.5; const float f = x; return coded(round(x)) + 3 * coded(rint(x)) + 7 * coded(nearbyintf(f)) + 11 * coded(ceil(x)) + 13 * coded(truncf(f)) + 17 * coded(floor(x)) + 1000 * lround(x) + 10000 * llrintf(f) + round(0.49999999999999994 * (n > 0)); }
FUNCTION(splitting) { int e = 99, g = 99; double w; float v; const double d = odd_real(n), a = frexp(d, &e), b = modf(d, &w), c = frexpf(n * 3.f, &g), h = modff(-1.25f * n, &v); return coded(a) + e + 3 * coded(b) + 7 * coded(w) + c + g + coded(h) + v + ilogb(d) + coded(logb(d)); }
FUNCTION(remainders) { int q, r; const double x = 7.5 * n - 20, a = remquo(x, 2, &q), b = remquof(5.f * n, -2.f, &r); return coded(fmod(x, -2.5)) + 3 * coded(remainder(x, 5)) + a + 10 * (q % 8) + b + 100 * (r % 8) + coded(fmod(1, odd_real(n))); }
FUNCTION(extremes) { const double d = odd_real(n); return coded(fmax(d, -1)) + 3 * coded(fminf(1, d)) + 7 * coded(fdim(d, 1)) + 11 * copysign(2, n == 4 ? 1 : d) + 13 * coded(fabs(d)) + 17 * coded(sqrt(d)) + coded(hypot(d, INFINITY)); }
FUNCTION(odd_powers) { const double d = odd_real(n % 5); return coded(pow(d, 0)) + 3 * coded(pow(1, d)) + 7 * coded(pow(d, -3)) + 11 * coded(powf(-1, d)) + 13 * coded(exp(d)) + 17 * coded(log(d)) + 19 * coded(tanh(d)) + 23 * coded(sinf(d)) + 29 * coded(cbrt(d)) + 31 * coded(erf(d)); }
FUNCTION(neighbours) { return nextafter(n, 9) - n + (nextafterf(0, n - 2.f) > 0) + ldexp(3, n - 1075) * 0x1p1000 * 0x1p73 + scalbnf(1, 125 + n % 3) * 0x1p-125 + fma(1 + 0x1p-30, 1 - 0x1p-30, -1) * 0x1p60 * n; }
FUNCTION(fast_powers) { const float d = odd_real(n % 5); return roundf(sley_fast_pow(-3, n)) + coded(sley_fast_pow(-2, n + 0.5f)) + 3 * coded(sley_fast_pow(d, 0)) + 7 * coded(sley_fast_pow(d, 3)) + 11 * coded(sley_fast_pow(d, -2)) + 13 * coded(sley_fast_pow(1, d)) + 17 * coded(sley_fast_pow(0.5f, d)); }
FUNCTION(fast_functions) { const float d = odd_real(n % 5); return coded(sley_fast_exp(d)) + 3 * coded(sley_fast_log(d)) + 7 * coded(sley_fast_sqrt(d)) + 11 * coded(sley_fast_rsqrt(d)) + 13 * coded(sley_fast_divide(1, d)) + 17 * isnan(sley_fast_sin(d)) + roundf(20 * sley_fast_cos(1e6f * n)) + roundf(sley_fast_divide(3e38f, 1e38f + n)); }

#define MATH(X) \
    X(classes) X(quiet_comparisons) X(rounding) X(splitting) X(remainders) X(extremes) X(odd_powers) X(neighbours) \
    X(fast_powers) X(fast_functions)
/* clang-format on */

TOPIC(run_math, MATH)

#endif
