/* Complex numbers in kernels, beside the host's. */
#include "complex_kernels.h"
#include "support.h"

#include <float.h>
#include <math.h>

typedef struct precision {
    const char *name;
    double epsilon, smallest;
} precision;

static const precision single = {"float", FLT_EPSILON, FLT_MIN}, twice = {"double", DBL_EPSILON, DBL_MIN};

static bool is_near_part(double got, double wanted, double tolerance)
{
    if (isnan(wanted) || isinf(wanted))
        return isnan(wanted) ? isnan(got) : got == wanted;
    return fabs(got - wanted) <= tolerance;
}

/* The error is measured against the larger finite part. Annex G leaves some signs beside a NaN open. */
static bool is_near(double complex got, double complex wanted, precision of)
{
    const double x = creal(wanted), y = cimag(wanted);
    const double size = fmax(isfinite(x) ? fabs(x) : 0, isfinite(y) ? fabs(y) : 0);
    const double tolerance = 32 * of.epsilon * size + 4 * of.smallest;
    if (isnan(x) || isnan(y))
        return is_near_part(fabs(creal(got)), fabs(x), tolerance) && is_near_part(fabs(cimag(got)), fabs(y), tolerance);
    return is_near_part(creal(got), x, tolerance) && is_near_part(cimag(got), y, tolerance);
}

static int count_difference(const char *what, double complex z, double complex w, double complex got,
                            double complex wanted, precision of)
{
    if (is_near(got, wanted, of))
        return 0;
    print_message("%s of %s (%g, %g), (%g, %g) is (%.17g, %.17g), and (%.17g, %.17g) on the host\n", what, of.name,
                  creal(z), cimag(z), creal(w), cimag(w), creal(got), cimag(got), creal(wanted), cimag(wanted));
    return 1;
}

static void fill_grid(float complex *singles, double complex *twices, const double *parts, int count)
{
    for (int k = 0; k < count * count; k++) {
        double both[] = {parts[k / count], parts[k % count]};
        twices[k] = __builtin_complex(both[0], both[1]);
        for (int part = 0; part < 2; part++) /* the ends of a double's range become those of a float's */
            if (isfinite(both[part]) && both[part] != 0 && fabs(log2(fabs(both[part]))) > 120)
                both[part] = copysign(pow(fabs(both[part]), 0.125), both[part]);
        singles[k] = __builtin_complex((float)both[0], (float)both[1]);
    }
}

#define NAME_OF(name, T, f) #name,

TEST(each_function_agrees_with_the_host_on_ordinary_and_special_values)
{
    static const char *const names[] = {EACH_COMPLEX_FUNCTION(NAME_OF, , )};
    static const double parts[] = {0,   -0.0,  1,     -1,      0.3,  -0.7,   1.001,   2.5,      -6,        30,
                                   -89, 710.2, 1e-10, -1e-300, 1e18, -1e300, 1.7e308, INFINITY, -INFINITY, NAN};
    enum { COUNT = LENGTH(parts) * LENGTH(parts) };
    static float complex singles[COUNT], floats[COUNT][COMPLEX_FUNCTIONS];
    static double complex twices[COUNT], doubles[COUNT][COMPLEX_FUNCTIONS];
    fill_grid(singles, twices, parts, LENGTH(parts));
    sley_array arrays[] = {sley_wrap(floats, COUNT, COMPLEX_FUNCTIONS), sley_wrap(doubles, COUNT, COMPLEX_FUNCTIONS),
                           sley_wrap(singles, COUNT), sley_wrap(twices, COUNT)};
    assert_ok(complex_functions(sley_dims(COUNT), arrays[0], arrays[1], arrays[2], arrays[3]));
    destroy_each(arrays, LENGTH(arrays));

    int differences = 0;
    for (int i = 0; i < COUNT; i++) {
        float complex narrow[COMPLEX_FUNCTIONS];
        double complex wide[COMPLEX_FUNCTIONS];
        functions_of_float(narrow, singles[i]);
        functions_of_double(wide, twices[i]);
        for (int k = 0; k < COMPLEX_FUNCTIONS; k++)
            differences += count_difference(names[k], singles[i], 0, floats[i][k], narrow[k], single) +
                           count_difference(names[k], twices[i], 0, doubles[i][k], wide[k], twice);
    }
    assert_int_equal(differences, 0);
}

static void compare_operations(const double *parts, bool compares_signs)
{
    static const char *const names[] = {"z * w", "z / w", "z + w", "z - w", "z * x",
                                        "z / x", "x - z", "x + z", "x / z"};
    enum { PARTS = 6, COUNT = PARTS * PARTS };
    static float complex singles[COUNT], floats[COUNT][COUNT][COMPLEX_OPERATIONS];
    static double complex twices[COUNT], doubles[COUNT][COUNT][COMPLEX_OPERATIONS];
    fill_grid(singles, twices, parts, PARTS);
    sley_array arrays[] = {sley_wrap(floats, COUNT, COUNT, COMPLEX_OPERATIONS),
                           sley_wrap(doubles, COUNT, COUNT, COMPLEX_OPERATIONS), sley_wrap(singles, COUNT),
                           sley_wrap(twices, COUNT)};
    assert_ok(complex_operations(sley_dims(COUNT, COUNT), arrays[0], arrays[1], arrays[2], arrays[3]));
    destroy_each(arrays, LENGTH(arrays));

    int differences = 0;
    for (int pair = 0; pair < COUNT * COUNT; pair++) {
        const int i = pair / COUNT, j = pair % COUNT;
        float complex narrow[COMPLEX_OPERATIONS];
        double complex wide[COMPLEX_OPERATIONS];
        operations_of_float(narrow, singles[i], singles[j]);
        operations_of_double(wide, twices[i], twices[j]);
        for (int k = 0; k < COMPLEX_OPERATIONS; k++) {
            differences += count_difference(names[k], singles[i], singles[j], floats[i][j][k], narrow[k], single) +
                           count_difference(names[k], twices[i], twices[j], doubles[i][j][k], wide[k], twice);
            if (compares_signs) /* the argument shows the signs of zeros */
                differences +=
                    count_difference(names[k], twices[i], twices[j], carg(doubles[i][j][k]), carg(wide[k]), twice);
        }
    }
    assert_int_equal(differences, 0);
}

TEST(arithmetic_agrees_with_the_host)
{
    compare_operations((const double[]){0, -0.0, 2, -2, 1, -4}, true);
    compare_operations((const double[]){0, -1.5, INFINITY, -INFINITY, NAN, 0.3}, false);
    compare_operations((const double[]){3e150, -1e-150, 7, 0, -2e140, 1e-145}, false);
}

TEST(complex_numbers_stand_wherever_reals_do)
{
    enum { COUNT = 12 };
    double complex got[COUNT][COMPLEX_FORMS], total = 0;
    const double complex step = 0.25 - 0.125 * I;
    sley_array to = sley_wrap(got, COUNT, COMPLEX_FORMS), sum = sley_wrap(&total);
    assert_ok(complex_forms(sley_dims(COUNT), to, step, sum));
    destroy_all(to, sum);
    assert_true(total == 66 * step);

    int differences = 0;
    for (int i = 0; i < COUNT; i++) {
        double complex wanted[COMPLEX_FORMS];
        forms_of_complex(wanted, i * step, i);
        for (int k = 0; k < COMPLEX_FORMS; k++)
            differences += count_difference("form w", i * step, k, got[i][k], wanted[k], single);
    }
    assert_int_equal(differences, 0);
}

TEST(operands_whose_order_matters_are_refused)
{
    if (on("cpu") || strstr(sley_device_description(), "no GPU compiler"))
        skip_because("this device has no GPU compiler");
    sley_array to = sley_create(double complex, 1);
    assert_fails(SLEY_ERROR_COMPILE, "C leaves their order to the compiler", complex_disorder(sley_dims(1), to));
    assert_ok(sley_destroy(&to));
}

RUN_TESTS(CASE(each_function_agrees_with_the_host_on_ordinary_and_special_values),
          CASE(arithmetic_agrees_with_the_host), CASE(complex_numbers_stand_wherever_reals_do),
          CASE(operands_whose_order_matters_are_refused))
