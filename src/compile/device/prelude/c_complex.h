/* Complex arithmetic and <complex.h>, with the infinities and signed zeros of C11's Annex G. This file is read twice,
 * after complex_float.h and after complex_double.h. parse/complex.c turns the type and its operators into the names
 * that start with sley_complex. */
/* clang-format off */
/* NOLINTBEGIN: these are the library's own names. */
#define Complex Real _Complex
#define MAKE __builtin_complex
#define TAKE_APART(z, x, y) const Real x = __real__ z, y = __imag__ z

typedef struct {
    Real real, imaginary;
} NAME(sley_complex);

sley_inline Complex NAME(sley_complex_of)(Real x, Real y)
{
    Complex z;
    __real__ z = x;
    __imag__ z = y;
    return z;
}

sley_inline Complex NAME(sley_complex_from_float)(float _Complex z) { return MAKE((Real)__real__ z, (Real)__imag__ z); }
sley_inline Complex NAME(sley_complex_from_double)(double _Complex z) { return MAKE((Real)__real__ z, (Real)__imag__ z); }
sley_inline Complex NAME(sley_complex_negate)(Complex z) { return MAKE(-__real__ z, -__imag__ z); }
sley_inline Complex NAME(sley_complex_conjugate)(Complex z) { return MAKE(__real__ z, -__imag__ z); }
sley_inline int NAME(sley_complex_equal)(Complex z, Complex w) { return __real__ z == __real__ w && __imag__ z == __imag__ w; }
sley_inline Complex NAME(sley_complex_add)(Complex z, Complex w) { return MAKE(__real__ z + __real__ w, __imag__ z + __imag__ w); }
sley_inline Complex NAME(sley_complex_subtract)(Complex z, Complex w) { return MAKE(__real__ z - __real__ w, __imag__ z - __imag__ w); }

/* A real operand has no imaginary part, rather than one of 0. */
sley_inline Complex NAME(sley_complex_add_real)(Complex z, Real x) { return MAKE(__real__ z + x, __imag__ z); }
sley_inline Complex NAME(sley_complex_subtract_real)(Complex z, Real x) { return MAKE(__real__ z - x, __imag__ z); }
sley_inline Complex NAME(sley_complex_subtract_from_real)(Complex z, Real x) { return MAKE(x - __real__ z, -__imag__ z); }
sley_inline Complex NAME(sley_complex_multiply_real)(Complex z, Real x) { return MAKE(__real__ z * x, __imag__ z * x); }
sley_inline Complex NAME(sley_complex_divide_real)(Complex z, Real x) { return MAKE(__real__ z / x, __imag__ z / x); }

sley_inline bool NAME(sley_is_infinite)(Real x) { return MATH(fabs)(x) == INFINITY; }
sley_inline Real NAME(sley_larger_part)(Complex z) { return MATH(fmax)(MATH(fabs)(__real__ z), MATH(fabs)(__imag__ z)); }
sley_inline bool NAME(sley_complex_is_infinite)(Complex z) { return NAME(sley_larger_part)(z) == INFINITY; }
sley_inline bool NAME(sley_complex_is_finite)(Complex z) { return __builtin_isfinite(__real__ z) && __builtin_isfinite(__imag__ z); }

/* A finite number that points the same way as z. */
static Complex NAME(sley_complex_direction)(Complex z)
{
    TAKE_APART(z, x, y);
    if (NAME(sley_complex_is_infinite)(z))
        return MAKE(MATH(copysign)(NAME(sley_is_infinite)(x), x), MATH(copysign)(NAME(sley_is_infinite)(y), y));
    return MAKE(x == x ? x : MATH(copysign)(0, x), y == y ? y : MATH(copysign)(0, y));
}

/* A product whose parts are both NaN is infinite all the same if an operand or a term is. */
static Complex NAME(sley_complex_recover_product)(Complex z, Complex w)
{
    const Real imaginary = __real__ z * __imag__ w + __imag__ z * __real__ w;
    const bool is_infinite = NAME(sley_complex_is_infinite)(z) || NAME(sley_complex_is_infinite)(w) ||
                             NAME(sley_larger_part)(z) * NAME(sley_larger_part)(w) == INFINITY;
    if (imaginary == imaginary || !is_infinite)
        return MAKE((Real)NAN, imaginary);
    const Complex u = NAME(sley_complex_direction)(z), v = NAME(sley_complex_direction)(w);
    TAKE_APART(u, a, b);
    TAKE_APART(v, c, d);
    return MAKE(a * c - b * d, a * d + b * c) * INFINITY;
}

/* One test of one part is all that Annex G costs an ordinary product. */
sley_inline Complex NAME(sley_complex_multiply)(Complex z, Complex w)
{
    TAKE_APART(z, a, b);
    TAKE_APART(w, c, d);
    const Real x = a * c - b * d;
    if (x != x)
        return NAME(sley_complex_recover_product)(z, w);
    return MAKE(x, a * d + b * c);
}

/* For a quotient whose parts both came out as NaN. */
static Complex NAME(sley_complex_recover_quotient)(Complex z, Complex w)
{
    if (w == 0)
        return z * MATH(copysign)(INFINITY, __real__ w);
    Real scale = NAN;
    if (NAME(sley_complex_is_infinite)(z) && NAME(sley_complex_is_finite)(w))
        scale = INFINITY;
    if (NAME(sley_complex_is_finite)(z) && NAME(sley_complex_is_infinite)(w))
        scale = 0;
    const Complex u = NAME(sley_complex_direction)(z), v = NAME(sley_complex_direction)(w);
    TAKE_APART(u, a, b);
    TAKE_APART(v, c, d);
    return MAKE(scale * (a * c + b * d), scale * (b * c - a * d));
}

/* A power of four that takes z away from both ends of the range. */
static Real NAME(sley_complex_scale)(Complex z)
{
    const Real size = NAME(sley_larger_part)(z);
    if (size > LIMIT(MAX) / 4)
        return 0.25F;
    return size < LIMIT(MIN) / LIMIT(EPSILON) ? 1 / (LIMIT(EPSILON) * LIMIT(EPSILON)) : 1;
}

/* Smith's method, which squares nothing. */
static Complex NAME(sley_complex_divide_with_care)(Complex z, Complex w)
{
    const Real above = NAME(sley_complex_scale)(z), below = NAME(sley_complex_scale)(w);
    const bool is_upright = MATH(fabs)(__real__ w) < MATH(fabs)(__imag__ w);
    const Real a = __real__ z * above, b = __imag__ z * above;
    const Real large = (is_upright ? __imag__ w : __real__ w) * below;
    const Real small = (is_upright ? __real__ w : __imag__ w) * below;
    const Real ratio = small / large, norm = small * ratio + large;
    const bool underflows = MATH(fabs)(ratio) < LIMIT(MIN) && small != 0;
    const Real a_by_ratio = underflows ? small * (a / large) : a * ratio;
    const Real b_by_ratio = underflows ? small * (b / large) : b * ratio;
    const Real x = (is_upright ? a_by_ratio + b : b_by_ratio + a) / norm;
    const Real y = (is_upright ? b_by_ratio - a : b - a_by_ratio) / norm;
    if (x != x && y != y)
        return NAME(sley_complex_recover_quotient)(z, w);
    return MAKE(x, y) * (below / above);
}

/* z / w by the textbook formula, given its numerator, if the terms are far from overflow and underflow. A zero is left
 * to the host's method too, as its sign decides the side of a branch cut. One reciprocal and a correction cost less
 * than two divisions. */
sley_inline Complex NAME(sley_complex_quotient)(Complex z, Complex w, Real p, Real q)
{
    TAKE_APART(w, c, d);
    const Real norm = c * c + d * d;
    if (!(NAME(sley_is_moderate)(norm) & NAME(sley_is_moderate)(p) & NAME(sley_is_moderate)(q)))
        return NAME(sley_complex_divide_with_care)(z, w);
    const Real inverse = 1 / norm, x = p * inverse, y = q * inverse;
    return MAKE(MATH(fma)(MATH(fma)(-x, norm, p), inverse, x), MATH(fma)(MATH(fma)(-y, norm, q), inverse, y));
}

sley_inline Complex NAME(sley_complex_divide)(Complex z, Complex w)
{
    TAKE_APART(z, a, b);
    TAKE_APART(w, c, d);
    return NAME(sley_complex_quotient)(z, w, a * c + b * d, b * c - a * d);
}

sley_inline Complex NAME(sley_complex_divide_into_real)(Complex w, Real x)
{
    return NAME(sley_complex_quotient)(x, w, x * __real__ w, -x * __imag__ w);
}

/* factor * e^x, which may be finite where e^x is not. */
static Complex NAME(sley_times_exp)(Complex factor, Real x)
{
    const bool is_large = x > (Real)(M_LN2 * (LIMIT(MAX_EXP) - 1));
    const Real power = MATH(exp)(is_large ? x / 2 : x);
    return is_large ? factor * power * power : factor * power;
}

sley_inline Complex NAME(sley_cexp)(Complex z)
{
    TAKE_APART(z, x, y);
    if (NAME(sley_is_infinite)(x) && !__builtin_isfinite(y))
        return x < 0 ? MAKE((Real)0, MATH(copysign)(0, y)) : MAKE(x, y - y);
    const Complex power = NAME(sley_times_exp)(MAKE(MATH(cos)(y), MATH(sin)(y)), x);
    return MAKE(__real__ power, y == 0 ? y : __imag__ power);
}

static Real NAME(sley_log_of_size)(Complex z)
{
    TAKE_APART(z, x, y);
    const Real large = NAME(sley_larger_part)(z), small = MATH(fmin)(MATH(fabs)(x), MATH(fabs)(y));
    if (large > 0.5F && large < 2 && NAME(sley_complex_is_finite)(z))
        return MATH(log1p)((large - 1) * (large + 1) + small * small) / 2;
    const Real scale = NAME(sley_complex_scale)(z), result = MATH(log)(MATH(hypot)(x * scale, y * scale));
    return scale == 1 ? result : result - MATH(log)(scale);
}

sley_inline Complex NAME(sley_clog)(Complex z) { return MAKE(NAME(sley_log_of_size)(z), MATH(atan2)(__imag__ z, __real__ z)); }

static Complex NAME(sley_csqrt)(Complex z)
{
    TAKE_APART(z, x, y);
    if (NAME(sley_is_infinite)(y) || z == 0)
        return MAKE(MATH(fabs)(y), y);
    const Real scale = NAME(sley_complex_scale)(z);
    Real large = MATH(sqrt)((MATH(fabs)(x * scale) + MATH(hypot)(x * scale, y * scale)) / 2);
    if (scale != 1)
        large *= scale < 1 ? 2 : LIMIT(EPSILON);
    const Real small = MATH(fabs)(y) / (2 * large);
    return x >= 0 ? MAKE(large, MATH(copysign)(small, y)) : MAKE(small, MATH(copysign)(large, y));
}

/* Beyond it, e^-x is lost beside e^x. */
#define FAR (LIMIT(MANT_DIG) * 0.4F)

static Complex NAME(sley_csinh)(Complex z)
{
    TAKE_APART(z, x, y);
    if (y == 0)
        return MAKE(MATH(sinh)(x), y);
    if (!__builtin_isfinite(y) && (x == 0 || NAME(sley_is_infinite)(x)))
        return MAKE(x, y - y);
    const Real cosine = MATH(cos)(y), sine = MATH(sin)(y);
    if (MATH(fabs)(x) > FAR)
        return NAME(sley_times_exp)(MAKE(x < 0 ? -cosine : cosine, sine), MATH(fabs)(x) - 1) * (Real)(M_E / 2);
    return MAKE(MATH(sinh)(x) * cosine, MATH(cosh)(x) * sine);
}

static Complex NAME(sley_ccosh)(Complex z)
{
    TAKE_APART(z, x, y);
    if (y == 0)
        return MAKE(MATH(cosh)(x), MATH(copysign)(0, x) * y);
    if (!__builtin_isfinite(y) && (x == 0 || NAME(sley_is_infinite)(x)))
        return x == 0 ? MAKE(y - y, x) : MAKE(MATH(fabs)(x), y - y);
    const Real cosine = MATH(cos)(y), sine = MATH(sin)(y);
    if (MATH(fabs)(x) > FAR)
        return NAME(sley_times_exp)(MAKE(cosine, x < 0 ? -sine : sine), MATH(fabs)(x) - 1) * (Real)(M_E / 2);
    return MAKE(MATH(cosh)(x) * cosine, MATH(sinh)(x) * sine);
}

static Complex NAME(sley_ctanh)(Complex z)
{
    TAKE_APART(z, x, y);
    if (y == 0)
        return MAKE(MATH(tanh)(x), y);
    if (!__builtin_isfinite(y) && NAME(sley_is_infinite)(x))
        return MAKE(MATH(copysign)(1, x), MATH(copysign)(0, y));
    if (!__builtin_isfinite(y))
        return MAKE(x == 0 ? x : y - y, y - y);
    const Real cosine = MATH(cos)(y), sine = MATH(sin)(y);
    if (MATH(fabs)(x) > FAR)
        return MAKE(MATH(copysign)(1, x), 4 * sine * cosine * MATH(exp)(-2 * MATH(fabs)(x)));
    const Real growing = MATH(sinh)(x);
    return MAKE(growing * MATH(cosh)(x), sine * cosine) / (growing * growing + cosine * cosine);
}

/* The inverse sine and cosine, by Kahan's products of square roots. Their imaginary parts differ only in sign. */
static Complex NAME(sley_inverse_sine)(Complex z, bool wants_cosine)
{
    TAKE_APART(z, x, y);
    Real angle, height;
    if (NAME(sley_larger_part)(z) > 1 / LIMIT(EPSILON)) {
        angle = wants_cosine ? MATH(atan2)(MATH(fabs)(y), x) : MATH(atan2)(x, MATH(fabs)(y));
        height = MATH(copysign)(NAME(sley_log_of_size)(z) + (Real)M_LN2, y);
    } else {
        const Complex less = NAME(sley_csqrt)(1 - z), more = NAME(sley_csqrt)(1 + z);
        TAKE_APART(less, a, b);
        TAKE_APART(more, c, d);
        angle = wants_cosine ? 2 * MATH(atan2)(a, c) : MATH(atan2)(x, a * c - b * d);
        height = MATH(copysign)(MATH(asinh)(a * d - b * c), y);
    }
    if (x == 0)
        angle = wants_cosine ? (Real)M_PI_2 : x;
    return MAKE(angle, wants_cosine ? -height : height);
}

static Complex NAME(sley_catanh)(Complex z)
{
    TAKE_APART(z, x, y);
    if (NAME(sley_larger_part)(z) > 1 / LIMIT(EPSILON)) {
        const Real half = MATH(hypot)(x / 2, y / 2);
        const Real inverse = half == INFINITY ? MATH(copysign)(0, x) : x / 4 / half / half;
        const bool has_angle = y == y && (x == x || half == INFINITY);
        return MAKE(inverse, has_angle ? MATH(copysign)((Real)M_PI_2, y) : NAN);
    }
    const Real size = MATH(fabs)(x), gap = 1 - size;
    Real length = MATH(log1p)(4 * size / (gap * gap + y * y)) / 4;
    if (gap == 0 && MATH(fabs)(y) < LIMIT(EPSILON))
        length = ((Real)M_LN2 - MATH(log)(MATH(fabs)(y))) / 2;
    const Real angle = gap == 0 && y != 0 ? MATH(atan2)(MATH(copysign)(2, y), -MATH(fabs)(y))
                                          : MATH(atan2)(2 * y, gap * (1 + size) - y * y);
    return MAKE(x == 0 ? x : MATH(copysign)(length, x), angle / 2);
}

/* A reflection in the diagonal, which turns each odd circular function into its hyperbolic one, and back. */
sley_inline Complex NAME(sley_swap_parts)(Complex z) { return MAKE(__imag__ z, __real__ z); }
#define REFLECTED(call) NAME(sley_swap_parts)(NAME(call)(NAME(sley_swap_parts)(z)))

sley_inline Real NAME(creal)(Complex z) { return __real__ z; }
sley_inline Real NAME(cimag)(Complex z) { return __imag__ z; }
sley_inline Real NAME(cabs)(Complex z) { return MATH(hypot)(__real__ z, __imag__ z); }
sley_inline Real NAME(carg)(Complex z) { return MATH(atan2)(__imag__ z, __real__ z); }
sley_inline Complex NAME(conj)(Complex z) { return ~z; }
sley_inline Complex NAME(cexp)(Complex z) { return NAME(sley_cexp)(z); }
sley_inline Complex NAME(clog)(Complex z) { return NAME(sley_clog)(z); }
sley_inline Complex NAME(csqrt)(Complex z) { return NAME(sley_csqrt)(z); }
sley_inline Complex NAME(cpow)(Complex z, Complex w) { return NAME(sley_cexp)(w * NAME(sley_clog)(z)); }
sley_inline Complex NAME(csinh)(Complex z) { return NAME(sley_csinh)(z); }
sley_inline Complex NAME(ccosh)(Complex z) { return NAME(sley_ccosh)(z); }
sley_inline Complex NAME(ctanh)(Complex z) { return NAME(sley_ctanh)(z); }
sley_inline Complex NAME(csin)(Complex z) { return REFLECTED(sley_csinh); }
sley_inline Complex NAME(ccos)(Complex z) { return NAME(sley_ccosh)(MAKE(-__imag__ z, __real__ z)); }
sley_inline Complex NAME(ctan)(Complex z) { return REFLECTED(sley_ctanh); }
sley_inline Complex NAME(casin)(Complex z) { return NAME(sley_inverse_sine)(z, false); }
sley_inline Complex NAME(cacos)(Complex z) { return NAME(sley_inverse_sine)(z, true); }
sley_inline Complex NAME(catan)(Complex z) { return REFLECTED(sley_catanh); }
sley_inline Complex NAME(catanh)(Complex z) { return NAME(sley_catanh)(z); }

sley_inline Complex NAME(casinh)(Complex z)
{
    return NAME(sley_swap_parts)(NAME(sley_inverse_sine)(NAME(sley_swap_parts)(z), false));
}

sley_inline Complex NAME(cacosh)(Complex z)
{
    const Complex inverse = NAME(sley_inverse_sine)(z, true);
    return MAKE(MATH(fabs)(__imag__ inverse), MATH(copysign)(__real__ inverse, __imag__ z));
}

sley_inline Complex NAME(cproj)(Complex z)
{
    return NAME(sley_complex_is_infinite)(z) ? MAKE((Real)INFINITY, MATH(copysign)(0, __imag__ z)) : z;
}

#undef REFLECTED
#undef FAR
#undef TAKE_APART
#undef MAKE
#undef Complex
#undef LIMIT
#undef MATH
#undef NAME
#undef Real
/* NOLINTEND */
/* clang-format on */
