/* A multiply-add may be contracted or not, but has its value either way, and on a GPU one rounding wherever it lies. */
#include "support.h"

#include <stdlib.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(sum_products, (i), out(float, 2, sums), in(float, 1, numbers))
    {
        float a = sley_at(numbers, 0);
        const float b = sley_at(numbers, 1), c = sley_at(numbers, 2);
        const float product = a * sley_at(numbers, 1), opposite = -product, nested = (product + c) * (a - c * b);
        a += 1;
        sley_at(sums, 0, i) = product - c;
        sley_at(sums, 1, i) = c - opposite;
        sley_at(sums, 2, i) = -(a * b) - c * c;
        sley_at(sums, 3, i) = c;
        sley_at(sums, 3, i) -= a * b;
        sley_at(sums, 4, i) = nested + nested;
    }

    SLEY_KERNEL(blend, (y, x), out(float, 2, to), in(float, 2, from))
    {
        sley_at(to, y, x) = 0.45F * sley_at(from, y, x) + 0.45F * sley_at(from, y + 1, x);
    }
)
/* clang-format on */

TEST(sums_of_products_keep_their_values)
{
    static const float numbers[] = {2, 3, 5}, expected[] = {1, 11, -34, -4, -286};
    float got[LENGTH(expected)];
    sley_array given = sley_wrap(numbers, 3), sums = sley_wrap(got, LENGTH(got), 1);
    assert_ok(sum_products(sley_dims(1), sums, given));
    assert_memory_equal(got, expected, sizeof got);
    destroy_all(given, sums);
}

/* Threads take several rows of the large launch, and one of each small one. */
TEST(a_stencil_rounds_alike_under_any_schedule)
{
    const sley_index side = on("cuda") ? 2048 : 400, rows = 20, bytes = rows * side * (sley_index)sizeof(float);
    sley_array from = sley_create(float, side + 1, side), whole = sley_create(float, side, side),
               part = sley_create(float, rows, side);
    float *const first = allocate(bytes), *const second = allocate(bytes);
    assert_ok(sley_fill_random(from, 1));
    assert_ok(blend(whole.extent, whole, from));
    for (sley_index y = 0; y < rows; y++)
        assert_ok(sley_launch_at(blend, sley_dims(y, 0), sley_dims(1, side), part, from));
    assert_ok(sley_download(first, rows * side, sley_slice(whole, 0, 0, rows, 1)));
    assert_ok(sley_download(second, rows * side, part));
    assert_memory_equal(first, second, (size_t)bytes);
    free(first);
    free(second);
    destroy_all(from, whole, part);
}

RUN_TESTS(CASE(sums_of_products_keep_their_values), CASE(a_stencil_rounds_alike_under_any_schedule))
