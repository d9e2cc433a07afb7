/* The math functions of the CPU's loops, against the C library's in a wider type. */
#include "support.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(of_floats, (i), out(float, 2, to), in(float, 1, xs), in(float, 1, ys))
    {
        const float x = sley_at(xs, i);
        sley_at(to, 0, i) = expf(x);
        sley_at(to, 1, i) = logf(x);
        sley_at(to, 2, i) = powf(x, sley_at(ys, i));
        sley_at(to, 3, i) = sqrtf(x);
        sley_at(to, 4, i) = sinf(x);
        sley_at(to, 5, i) = atan2f(x, sley_at(ys, i));
        sley_at(to, 6, i) = tanhf(x);
        sley_at(to, 7, i) = erff(x);
        sley_at(to, 8, i) = cosf(x);
        sley_at(to, 9, i) = exp2f(x);
        sley_at(to, 10, i) = log2f(x);
        sley_at(to, 11, i) = atanf(x);
    }

    SLEY_KERNEL(of_doubles, (i), out(double, 2, to), in(double, 1, xs), in(double, 1, ys))
    {
        const double x = sley_at(xs, i);
        sley_at(to, 0, i) = exp(x);
        sley_at(to, 1, i) = log(x);
        sley_at(to, 2, i) = pow(x, sley_at(ys, i));
        sley_at(to, 3, i) = sqrt(x);
        sley_at(to, 4, i) = sin(x);
        sley_at(to, 5, i) = atan2(x, sley_at(ys, i));
        sley_at(to, 6, i) = tanh(x);
        sley_at(to, 7, i) = erf(x);
        sley_at(to, 8, i) = cos(x);
        sley_at(to, 9, i) = exp2(x);
        sley_at(to, 10, i) = log2(x);
        sley_at(to, 11, i) = atan(x);
    }

    SLEY_KERNEL(find_peak, (i), maximum(double, peak))
    {
        const double angle = 1.5e-13 * (double)i;
        sley_contribute(peak, cos(angle));
        sley_contribute(peak, cosf((float)(1e5 * angle)));
        sley_contribute(peak, sinf((float)(M_PI_2 + 1e5 * angle)));
        sley_contribute(peak, -sin(3 * M_PI_2 + angle));
    }
)
/* clang-format on */

enum { FUNCTIONS = 12, COUNT = 30000 };

static const char *const names[FUNCTIONS] = {"exp",  "log", "pow", "sqrt", "sin",  "atan2",
                                             "tanh", "erf", "cos", "exp2", "log2", "atan"};
static const double most_ulps[FUNCTIONS] = {1.25, 1.25, 1.5, 0.5, 4, 4, 4, 4, 4, 1.25, 2, 4};

/* Each pair of these, with each sign, comes first. */
/* clang-format off */
static const double edges[] = {
    0, 0.5, 1, 2, 3, 4.5, 1e-3, 1 + 0x1p-23, 0x1p23 + 1, 0x1p24, INFINITY, NAN,
    FLT_MIN, FLT_MAX, DBL_MIN, DBL_MAX, 0x1p-149, 0x1p-1074,
    88.7, 88.8, 103.9, 104.1, 709.7, 709.8, 745.1, 745.2,     /* where exp overflows and underflows */
    127.9, 128, 149.9, 150.1, 1023.9, 1024, 1074.9, 1075.1,   /* where exp2 does */
    0x1.fffffep16, 0x1p17,                                    /* where sinf changes its reduction */
    0x1.921fb6p0, 0x1.921fb6p1, 0x1.f37c8ap95};               /* floats near multiples of a right angle */
/* clang-format on */

static double xs[COUNT], ys[COUNT];

static void make_operands(double widest_exponent)
{
    enum { EDGES = 2 * sizeof edges / sizeof *edges };
    sley_random stream = sley_random_stream(7, 0);
    for (int k = 0; k < COUNT; k++) {
        const double a = 2 * sley_random_double(&stream) - 1, b = 2 * sley_random_double(&stream) - 1;
        const double choices[] = {widest_exponent * a, exp(widest_exponent * a), 1 + a * a * a, 5 * a * a * a};
        xs[k] = choices[k / 2 % 4];
        ys[k] = k % 2 ? round(9 * b) : widest_exponent * b / log(fabs(xs[k]));
    }
    for (int k = 0; k < EDGES * EDGES; k++) {
        xs[k] = copysign(edges[k / EDGES / 2], k / EDGES % 2 - 0.5);
        ys[k] = copysign(edges[k % EDGES / 2], k % 2 - 0.5);
    }
}

/* MinGW-w64's sinl and cosl know pi to 66 bits, and its powl multiplies a whole power out. */
static bool has_reference(int function, double x, double y)
{
#ifdef _WIN32
    if (strcmp(names[function], "sin") == 0 || strcmp(names[function], "cos") == 0)
        return !isfinite(x) || fabs(x) < 1000;
    return strcmp(names[function], "pow") != 0 || !isfinite(y) || y != round(y) || fabs(y) < 100;
#else
    (void)function, (void)x, (void)y;
    return true;
#endif
}

static void assert_close(int function, double x, double y, double got, bool is_float)
{
    const long double all[] = {expl(x),  logl(x), powl(x, y), sqrtl(x), sinl(x),  atan2l(x, y),
                               tanhl(x), erfl(x), cosl(x),    exp2l(x), log2l(x), atanl(x)};
    const long double wanted = all[function];
    const double rounded = is_float ? (float)wanted : (double)wanted;
    bool is_right = isnan(got);
    if (!isnan(rounded)) {
        const long double last_place =
            ldexpl(is_float ? FLT_EPSILON : DBL_EPSILON, wanted == 0 ? -2000 : ilogbl(wanted));
        const long double ulp = fmaxl(last_place, is_float ? FLT_TRUE_MIN : DBL_TRUE_MIN);
        is_right =
            !signbit(got) == !signbit(rounded) && (got == rounded || fabsl(got - wanted) <= most_ulps[function] * ulp);
    }
    if (!is_right && has_reference(function, x, y))
        fail_msg("%s of %a (and %a) is %a, not %a", names[function], x, y, got, rounded);
}

static void check(bool is_float)
{
    static double results[FUNCTIONS][COUNT];
    if (!on("cpu"))
        skip_because("it is about the CPU's math functions");
    make_operands(is_float ? 105 : 747);
    for (int k = 0; is_float && k < COUNT; k++) {
        xs[k] = (float)xs[k];
        ys[k] = (float)ys[k];
    }
    const sley_type type = is_float ? sley_type_of(float) : sley_type_of(double);
    sley_array arrays[] = {sley_wrap(&results[0][0], FUNCTIONS, COUNT),
                           sley_wrap(xs, COUNT),
                           sley_wrap(ys, COUNT),
                           sley_create_as(type, sley_dims(FUNCTIONS, COUNT)),
                           sley_create_as(type, sley_dims(COUNT)),
                           sley_create_as(type, sley_dims(COUNT))};
    assert_ok(sley_copy(arrays[4], arrays[1]));
    assert_ok(sley_copy(arrays[5], arrays[2]));
    assert_ok((is_float ? of_floats : of_doubles)(sley_dims(COUNT), arrays[3], arrays[4], arrays[5]));
    assert_ok(sley_copy(arrays[0], arrays[3]));
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        assert_ok(sley_destroy(&arrays[k]));
    for (int function = 0; function < FUNCTIONS; function++)
        for (int k = 0; k < COUNT; k++)
            assert_close(function, xs[k], ys[k], results[function][k], is_float);
}

TEST(floats_are_accurate_and_have_the_special_values_of_c)
{
    check(true);
}

TEST(doubles_are_accurate_and_have_the_special_values_of_c)
{
    check(false);
}

TEST(no_sine_is_above_one)
{
    double peak = 0;
    if (!on("cpu"))
        skip_because("it is about the CPU's math functions");
    sley_array result = sley_wrap(&peak);
    assert_ok(find_peak(sley_dims(200000), result));
    assert_true(peak == 1);
    assert_ok(sley_destroy(&result));
}

RUN_TESTS(CASE(no_sine_is_above_one), CASE(floats_are_accurate_and_have_the_special_values_of_c),
          CASE(doubles_are_accurate_and_have_the_special_values_of_c))
