/* Sets c_complex.h up for doubles. */
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define _Complex_I 1.0iF /* NOLINT: the library's own name */

#define Real double
#define NAME(name) name
#define MATH(name) __builtin_##name
#define LIMIT(name) DBL_##name

sley_inline double _Complex sley_complex_divide_exactly(double _Complex z, double _Complex w)
{
    return sley_complex_divide_with_care(z, w);
}
