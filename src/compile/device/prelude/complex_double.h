/* Sets c_complex.h up for doubles. */
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define _Complex_I 1.0iF /* NOLINT: the library's own name */

#define Real double
#define NAME(name) name
#define MATH(name) __builtin_##name
#define LIMIT(name) DBL_##name

/* Whether its size is from 2^-500 to 2^500. Integer instructions leave the floating-point units free. */
sley_inline bool sley_is_moderate(double x)
{
    const union {
        double real;
        uint64_t bits;
    } parts = {x};
    return ((uint32_t)(parts.bits >> 32) << 1) - ((1023U - 500) << 21) < 1000U << 21;
}

sley_inline double _Complex sley_complex_divide_exactly(double _Complex z, double _Complex w)
{
    return sley_complex_divide_with_care(z, w);
}
