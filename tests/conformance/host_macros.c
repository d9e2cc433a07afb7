/* Device code means what it does to the host compiler, whatever macros that has, or is refused by name. */
#include "support.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#define abs(v) ((v) < 0 ? -(v) : (v))
#undef M_PI
#define M_PI 3.0
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

#include "host_macros_kernels.h"

#define SCALE 2
SLEY_IMPORT(SCALE)
#undef SCALE
#define SCALE 3
#define REAL double
#define START 100
#define value(x) must not expand
#define sum(a, b) must not expand
#define DEFINE_ADDER(name, amount)  \
    static inline REAL name(REAL x) \
    {                               \
        return x + (amount);        \
    }

static inline double on_the_host(void)
{
    return 1;
}

/* clang-format off */
SLEY_CODE()
SLEY_CODE(
    DEFINE_ADDER(add_one, 1)
    DEFINE_ADDER(add_two, 2)
    static inline REAL least(REAL a, REAL b) { return a < b ? a : b; }

    SLEY_KERNEL(use_macros, (i), out(REAL, 1, result), value(REAL, x))
    {
        sley_at(result, i) = SCALE * abs(x) + add_one(M_PI) + add_two(round(x));
    }

    SLEY_KERNEL(start_from_a_macro, (i), reduction(REAL, least, START, result), value(REAL, x))
    {
        sley_contribute(result, x);
    }

    SLEY_KERNEL(loop, (i), out(double, 1, result), value(double, x))
    {
        double total = 0;
        sley_for(k, SCALE, START, sum(total))
            total += x;
        sley_for(k, 0, 1)
            sley_at(result, i) = total;
    }

    SLEY_KERNEL(use_the_library, (i), out(double, 1, result), value(double, x))
    {
        assert(!isnan(x) && isfinite(LARGER(x, 0)));
        sley_at(result, i) = (fpclassify(x) == FP_NORMAL) + 2 * (x < DBL_MAX) + 4 * isinf(x * INFINITY) + 8 * isless(x, FLT_EPSILON);
    }
)

enum { LINE_OF_CALL = __LINE__ + 8 };
SLEY_CODE(
    DEFINE_ADDER(add_three, 3)

    SLEY_KERNEL(call_the_host, (i), out(REAL, 1, result), value(REAL, x))
    {
        const REAL y = LARGER(x,
                              SCALE) * abs(x) + DBL_MIN;
        sley_at(result, i) = add_three(y) + on_the_host();
    }
)

#undef NDEBUG
#define NDEBUG
#include <assert.h> // NOLINT(readability-duplicate-include)
SLEY_CODE(
    SLEY_KERNEL(assert_nothing, (i), out(double, 1, result), value(double, x))
    {
        assert(x > 0);
        sley_at(result, i) = x;
    }
)

#pragma pack(push, 2)
SLEY_CODE(typedef struct { char tag; double number; } packed;)
#pragma pack(pop)
SLEY_CODE(
    typedef struct { char tag; double number; } unpacked;
    SLEY_KERNEL(measure, (i), out(double, 1, result), value(double, x)) { sley_at(result, i) = x * sizeof(packed) + sizeof(unpacked); }
)

/* By its text alone this would be outside any view. */
#define OFFSET 1000
SLEY_IMPORT(OFFSET)
#undef OFFSET
#define OFFSET 0
SLEY_CODE(SLEY_KERNEL(store_at_an_offset, (i), out(double, 1, result), value(double, x)) { sley_at(result, i + OFFSET) = x; })
/* clang-format on */

typedef sley_status kernel_of_number(sley_extent, sley_array, double);

static double result_of(kernel_of_number *kernel, double x)
{
    double got = -1;
    sley_array result = sley_wrap(&got, 1);
    assert_ok(kernel(result.extent, result, x));
    assert_ok(sley_destroy(&result));
    return got;
}

static void assert_refused(kernel_of_number *kernel, const char *text)
{
    if (on("cpu") || strstr(sley_device_description(), "no GPU compiler"))
        skip_because("this device has no GPU compiler");
    sley_array result = sley_zeros(double, 1);
    assert_fails(SLEY_ERROR_COMPILE, text, kernel(result.extent, result, 1));
    assert_ok(sley_destroy(&result));
}

TEST(sley_code_has_the_hosts_macros)
{
    assert_true(result_of(use_macros, -0.75) == 2.25 + 4 + 2);
    assert_true(result_of(start_from_a_macro, 500) == 100);
    assert_true(result_of(loop, 2) == 194);
    assert_true(result_of(use_the_library, -2) == 1 + 2 + 4 * isinf(-HUGE_VAL) + 8);
    assert_true(result_of(store_at_an_offset, 7) == 7);
}

TEST(sley_code_has_the_hosts_settings_at_its_line)
{
    assert_true(result_of(assert_nothing, -1) == -1);
    assert_true(result_of(measure, 100) == 1016);
}

TEST(an_error_after_macros_has_its_line_and_column)
{
    char place[200];
    (void)snprintf(place, sizeof place, "host_macros.c:%d:45: error: on_the_host", LINE_OF_CALL);
    assert_refused(call_the_host, place);
}

TEST(a_header_has_the_hosts_meaning_of_the_librarys_names)
{
    assert_true(result_of(use_early_macros, -0.75) == 13.75);
    assert_true(result_of(test_the_compiler, 5) == 5);
}

TEST(a_name_that_changes_within_a_header_is_refused)
{
    assert_refused(use_a_late_macro, "the host's macro round changes");
}

RUN_TESTS(CASE(sley_code_has_the_hosts_macros), CASE(sley_code_has_the_hosts_settings_at_its_line),
          CASE(an_error_after_macros_has_its_line_and_column),
          CASE(a_header_has_the_hosts_meaning_of_the_librarys_names),
          CASE(a_name_that_changes_within_a_header_is_refused))
