/* Exact mode: + - * / and sqrt give the bits that one operation at a time would. */
#define SLEY_EXACT
#include "support.h"

#include <math.h>

/* clang-format off */
SLEY_CODE(
    static inline float blend(float a, float b, float c) { return a * b + c; }

    SLEY_KERNEL(compute, (i), inout(float, 2, f), inout(double, 2, d))
    {
        sley_at(f, 3, i) = blend(sley_at(f, 0, i), sley_at(f, 1, i), sley_at(f, 2, i));
        sley_at(f, 4, i) = sqrtf(sley_at(f, 0, i)) / sley_at(f, 1, i) - sley_at(f, 2, i) * sley_at(f, 0, i);
        sley_at(d, 3, i) = sley_at(d, 0, i) * sley_at(d, 1, i) + sley_at(d, 2, i);
        sley_at(d, 4, i) = sqrt(sley_at(d, 0, i)) / sley_at(d, 1, i) - sley_at(d, 2, i) * sley_at(d, 0, i);
    }

    typedef struct pair { double real, imaginary; } pair;

    SLEY_KERNEL(multiply, (i), inout(pair, 1, z), in(pair, 1, w))
    {
        const pair a = sley_at(z, i), b = sley_at(w, i);
        sley_at(z, i) = (pair){a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
    }
)
/* clang-format on */

enum { COUNT = 20000 };

#define ASSERT_EXACT(T, rows, f)                                                             \
    for (int i = 0, fusing_shows = 0; i < COUNT; i++) {                                      \
        const volatile T product = rows[0][i] * rows[1][i], other = rows[2][i] * rows[0][i]; \
        const volatile T root = sqrt##f(rows[0][i]), quotient = root / rows[1][i];           \
        assert_true(rows[3][i] == product + rows[2][i] && rows[4][i] == quotient - other);   \
        fusing_shows += rows[3][i] != fma##f(rows[0][i], rows[1][i], rows[2][i]);            \
        assert_true(i<COUNT - 1 || fusing_shows> COUNT / 10);                                \
    }

TEST(nothing_is_fused_rounded_otherwise_or_flushed_to_zero)
{
    static float floats[5][COUNT];
    static double doubles[5][COUNT];
    for (int k = 0; k < 3 * COUNT; k++) {
        const bool is_tiny = k / COUNT != 1 && k % COUNT < 100;
        doubles[k / COUNT][k % COUNT] = (double)(1 + random_below(1LL << 39)) / 3e11 * (is_tiny ? 1e-310 : 1);
        floats[k / COUNT][k % COUNT] = (float)(1 + random_below(1LL << 39)) / 3e11F * (is_tiny ? 1e-39F : 1);
    }
    sley_array arrays[] = {sley_wrap(floats, 5, COUNT), sley_wrap(doubles, 5, COUNT)};
    assert_ok(compute(sley_dims(COUNT), arrays[0], arrays[1]));
    assert_ok(sley_destroy(&arrays[0]));
    assert_ok(sley_destroy(&arrays[1]));
    ASSERT_EXACT(float, floats, f)
    ASSERT_EXACT(double, doubles, )
}

TEST(a_complex_product_is_not_fused)
{
    enum { PAIRS = 101 };
    pair z[PAIRS], w[PAIRS], expected[PAIRS];
    for (int k = 0; k < PAIRS; k++) {
        z[k] = (pair){(double)random_below(1LL << 39) / 3e11, (double)random_below(1LL << 39) / 3e11};
        w[k] = (pair){(double)random_below(1LL << 39) / 3e11, (double)random_below(1LL << 39) / 3e11};
        const volatile double products[] = {z[k].real * w[k].real, z[k].imaginary * w[k].imaginary,
                                            z[k].real * w[k].imaginary, z[k].imaginary * w[k].real};
        expected[k] = (pair){products[0] - products[1], products[2] + products[3]};
    }
    sley_array arrays[] = {sley_wrap(z, PAIRS), sley_wrap(w, PAIRS)};
    assert_ok(multiply(sley_dims(PAIRS), arrays[0], arrays[1]));
    destroy_each(arrays, LENGTH(arrays));
    assert_memory_equal(z, expected, sizeof z);
}

RUN_TESTS(CASE(nothing_is_fused_rounded_otherwise_or_flushed_to_zero), CASE(a_complex_product_is_not_fused))
