/* Sets c_complex.h up for floats. */
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))

#define Real float
#define NAME(name) name##f
#define MATH(name) __builtin_##name##f
#define LIMIT(name) FLT_##name

/* Whether its size is from 2^-60 to 2^60. */
sley_inline bool sley_is_moderatef(float x)
{
    const union {
        float real;
        uint32_t bits;
    } parts = {x};
    return (parts.bits << 1) - ((127U - 60) << 24) < 120U << 24;
}

/* The host divides in double precision, where nothing can overflow. */
sley_inline float _Complex sley_complex_divide_exactlyf(float _Complex z, float _Complex w)
{
    const double a = __real__ z, b = __imag__ z, c = __real__ w, d = __imag__ w, norm = c * c + d * d;
    const float x = (a * c + b * d) / norm, y = (b * c - a * d) / norm;
    if (x != x && y != y)
        return sley_complex_recover_quotientf(z, w);
    return __builtin_complex(x, y);
}
