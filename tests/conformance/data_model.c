/* What Linux and Windows disagree on: the width of long, the layout of bit-fields, and <math.h>'s constants. Each
 * device must follow the host. */
#include "support.h"

#include <limits.h>
#include <math.h>

#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"

/* clang-format off */
/* NOLINTBEGIN: the conversions are the subject. */
SLEY_CODE(
    enum { FACTS = 18, CASES = 37 };

    struct mixed { char tag; int low : 3; unsigned high : 30; short other : 5; long long wide : 40; char last; };
    struct breaks { char first : 2; int : 0; char second : 2; char plain; long long : 0; char third : 7, fourth : 7; int : 3; };
    union either { char byte; long long bits : 9; };

    sley_inline void find_facts(int64_t *to, int64_t n)
    {
        const long negative = -1 - n;
        const unsigned long ones = -1;
        const float reals[] = {0, 1e-40F, 1, INFINITY, NAN};
        union { struct mixed fields; unsigned char bytes[sizeof(struct mixed)]; } mixed = {.bytes = {0}};
        union { struct breaks fields; unsigned char bytes[sizeof(struct breaks)]; } breaks = {.bytes = {0}};
        mixed.fields.low = n; mixed.fields.high = n * 12345; mixed.fields.other = -n; mixed.fields.wide = n << 30;
        breaks.fields.second = 1; breaks.fields.third = n; breaks.fields.fourth = n + 1;

        to[0] = sizeof(long) + 100 * sizeof(struct { char c; long l; }) + 10000 * sizeof 1L;
        to[1] = ones + n;
        to[2] = negative < 1U;
        to[3] = (long)(n << 29);
        to[4] = ones >> n % 32;
        to[5] = _Generic(n, long: 1, long long: 2) + 10 * _Generic(sizeof n, unsigned long: 1, unsigned long long: 2);
        to[6] = _Generic(to - to, long: 1, long long: 2) + 10 * _Generic(3000000000, long: 1, long long: 2);
        to[7] = _Generic(0xffffffffL, long: 1, unsigned long: 2) + 10 * _Generic(negative + 1U, long: 1, unsigned long: 2);
        to[8] = __builtin_clzl(n + 1) + 100 * __builtin_popcountl(negative) + 10000 * __builtin_clzll(n + 1);
        to[9] = labs(negative) + lround(n * 0.5) + llabs(-n * 3000000000);
        to[10] = LONG_MAX - n;
        to[11] = sizeof(int_fast16_t) + 10 * sizeof(int_fast32_t) + 100 * sizeof(intptr_t);
        to[12] = sizeof(struct mixed) + 100 * sizeof(struct breaks) + 10000 * sizeof(union either);
        to[13] = _Alignof(struct breaks) + 100 * _Alignof(union either);
        to[14] = mixed.bytes[n % sizeof mixed.bytes];
        to[15] = breaks.bytes[n % sizeof breaks.bytes];
        to[16] = fpclassify(reals[n % 5]);
        to[17] = !!isnan(reals[n % 5]) + 2 * !!isinf(reals[n % 5]) + 4 * !!isfinite(reals[n % 5]) + 8 * !!isnormal(reals[n % 5]);
    }

    SLEY_KERNEL(list_facts, (n), inout(int64_t, 2, to)) { find_facts(&sley_at(to, n, 0), n); }

    SLEY_KERNEL(add_longs, (i), inout(long, 1, numbers), value(long, step), sum(unsigned long, total))
    {
        sley_at(numbers, i) += step;
        sley_contribute(total, ULONG_MAX);
    }
)
/* NOLINTEND */
/* clang-format on */

TEST(a_device_has_the_hosts_types)
{
    int64_t found[CASES][FACTS];
    sley_array facts = sley_zeros(int64_t, CASES, FACTS);
    assert_ok(list_facts(sley_dims(CASES), facts));
    assert_ok(sley_download(&found[0][0], CASES * FACTS, facts));
    for (int n = 0; n < CASES; n++) {
        int64_t wanted[FACTS] = {0};
        find_facts(wanted, n);
        for (int k = 0; k < FACTS; k++)
            if (found[n][k] != wanted[k])
                fail_msg("fact %d of case %d is %jd, and %jd on the host", k, n, found[n][k], wanted[k]);
    }
    destroy_all(facts);
}

TEST(arrays_of_long_have_its_width)
{
    long numbers[] = {1, -2, LONG_MAX - 5};
    unsigned long sum = 0;
    sley_array wrap = sley_wrap(numbers, 3), total = sley_zeros(unsigned long);
    assert_int_equal(sley_type_of(long).scalar, sizeof(long) == 8 ? SLEY_INT64 : SLEY_INT32);
    assert_ok(add_longs(wrap.extent, wrap, 5, total));
    assert_ok(sley_get(&sum, total));
    assert_true(numbers[0] == 6 && numbers[1] == 3 && numbers[2] == LONG_MAX && sum == ULONG_MAX - 2);
    destroy_all(wrap, total);
}

RUN_TESTS(CASE(a_device_has_the_hosts_types), CASE(arrays_of_long_have_its_width))
