/* Kernels that take plain pointers. */
#include "support.h"

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wvla"
#pragma GCC diagnostic ignored "-Wcast-qual" /* before C23, a row of const numbers is not const itself */

/* clang-format off */
SLEY_CODE(
    typedef int triple[3];
    typedef struct point { short x, y; int weight; } point;
    typedef struct span { const int *first; int count; } span;
    typedef struct sources { span near; sley_in(int, 1) far; } sources;

    static int total_of(const span *items)
    {
        int total = 0;
        for (const int *item = items->first, *end = item + items->count; item != end; item++)
            total += *item;
        return total;
    }

    static int trace(int n, const int matrix[n][n])
    {
        int total = 0;
        for (int k = 0; k < n; k++)
            total += matrix[k][k];
        return total;
    }

    static void set_next(int *at, int number) { *(at + 1) = number; }

    SLEY_KERNEL(axpy, (i), pointer(int, y), pointer(const int, x), value(int, a)) { y[i] += a * x[i]; }
    SLEY_KERNEL(twice, (i), pointer(int, y), pointer(const int, x)) { y[i] = 2 * x[i]; }
    // NOLINTNEXTLINE(readability-non-const-parameter)
    SLEY_KERNEL(twice_without_const, (i), pointer(int, y), pointer(int, x)) { y[i] = 2 * x[i]; }
    SLEY_KERNEL(set_evens, (i), pointer(int, y)) { y[2 * i] = -1; }
    SLEY_KERNEL(set_some, (i), pointer(int, y), value(int, n)) { if (i < n) y[i] = -1; }
    SLEY_KERNEL(set_later, (i), pointer(int, y)) { set_next(y + i, 7); }
    SLEY_KERNEL(set_low_bytes, (i), pointer(int, y)) { ((unsigned char *)y)[4 * i] = 0; }
    SLEY_KERNEL(transpose, (y, x), pointer(int, to), pointer(const int, from), value(int, rows), value(int, columns))
    {
        to[x * rows + y] = from[y * columns + x];
    }
    SLEY_KERNEL(number_rows, (y, x), pointer(int, to), value(int, n)) { to[(y + 1) * (n - 1) + x + y + 1 - n] = (int)(10 * y + x); }
    SLEY_KERNEL(number_pairs, (i), pointer(int, to), value(int, count)) { for (int k = 0; k < count; k++) to[2 * i + k] = k; }
    SLEY_KERNEL(move_both, (i), pointer(int, y), pointer(const int, x))
    {
        y += i;
        x += 2 * i;
        *y = *x++;
        *y += *x;
    }
    SLEY_KERNEL(sum_cast_rows, (i), pointer(int, y), pointer(const int, x))
    {
        const int (*rows)[3] = (const int (*)[3])x;
        y[i] = rows[i][0] + rows[i][1] + rows[i][2];
    }
    SLEY_KERNEL(sum_rows, (i), pointer(int, y), pointer(const triple, rows)) { y[i] = rows[i][0] + rows[i][1] + rows[i][2]; }
    SLEY_KERNEL(take_corners, (i), pointer(int, y), pointer(const int[2][3], blocks)) { y[i] = blocks[i][1][2]; }
    SLEY_KERNEL(traces, (i), pointer(int, y), pointer(const int, x), value(int, n))
    {
        const int (*matrices)[n][n] = (const int (*)[n][n])x;
        y[i] = trace(n, matrices[i]);
    }
    SLEY_KERNEL(weigh, (i), pointer(point, points)) { points[i].weight = points[i].x * (points + i)->y; }
    SLEY_KERNEL(gather, (i), pointer(int, y), pointer(const int, x), in(int, 1, z))
    {
        const sources from = {{x + 2 * i, 2}, z};
        y[i] = total_of(&from.near) + 100 * sley_at(from.far, i);
    }
    SLEY_KERNEL(choose, (i), pointer(int, evens), pointer(int, odds)) { (i % 2 ? odds : evens)[i / 2] = (int)i; }
    SLEY_KERNEL(add_in_turn, (i), pointer(int, y), pointer(const int, x))
    {
        y[i] += 1;
        y[i] += x[i];
    }
    SLEY_KERNEL(tally, (i), pointer(int, bins), pointer(const int, x), sum(int, total))
    {
        sley_atomic_add(bins + x[i] % 2, 1);
        sley_contribute(total, x[i]);
    }
    SLEY_TILE_KERNEL(reverse_fours, (t), (4), pointer(int, a), shared(int, held, 4))
    {
        int *const mine = a + 4 * t;
        sley_phase(x) held[x] = mine[x];
        sley_phase(x) mine[x] = held[3 - x];
    }
)
/* clang-format on */

TEST(a_pointer_has_each_element)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++) {
        const sley_index size = awkward_sizes[k];
        sley_array y = counting(sley_dims(size)), x = counting(y.extent);
        int *const result = allocate(size * (sley_index)sizeof(int));
        assert_ok(axpy(y.extent, y, x, 3));
        assert_ok(sley_download(result, size, y));
        for (sley_index i = 0; i < size; i++)
            assert_int_equal(result[i], 4 * i);
        free(result);
        destroy_all(y, x);
    }
}

TEST(an_array_of_any_rank_is_in_row_major_order)
{
    sley_array from = counting(sley_dims(2, 3)), to = sley_zeros(int, 3, 1, 2), one = sley_zeros(int);
    assert_ok(transpose(from.extent, to, from, 2, 3));
    assert_ints(to, 0, 3, 1, 4, 2, 5);
    assert_ok(twice(sley_dims(1), one, sley_slice(sley_project(from, 1), 0, 2, 1, -5)));
    assert_ints(one, 10);
    assert_ok(twice(sley_dims(3), sley_project(from, 0), sley_section(from, sley_dims(1, 0), sley_dims(1, 3))));
    assert_ints(from, 6, 8, 10, 3, 4, 5);
    destroy_all(from, to, one);
}

TEST(a_view_with_gaps_is_refused_by_name)
{
    sley_array y = sley_zeros(int, 4), x = counting(sley_dims(4, 4)), reals = sley_zeros(float, 4);
    const sley_array refused[] = {sley_transpose(x), sley_section(x, sley_dims(0, 0), sley_dims(2, 2)),
                                  sley_slice(sley_project(x, 0), 0, 3, 4, -1), sley_broadcast(y, x.extent)};
    for (int k = 0; k < LENGTH(refused); k++)
        assert_fails(SLEY_ERROR_LAYOUT, "argument x is not contiguous", twice(y.extent, y, refused[k]));
    assert_fails(SLEY_ERROR_TYPE, "argument x holds float", twice(y.extent, y, reals));
    assert_ints(y, 0, 0, 0, 0);
    destroy_all(y, x, reals);
}

TEST(an_empty_array_may_go_unused)
{
    sley_array none = sley_create(int, 3, 0);
    assert_ok(set_some(sley_dims(5), sley_transpose(none), 0));
    assert_ok(sley_wait());
    destroy_all(none);
}

TEST(pointers_move)
{
    sley_array y = sley_zeros(int, 3), x = counting(sley_dims(6));
    assert_ok(move_both(y.extent, y, x));
    assert_ints(y, 1, 5, 9);
    assert_ok(sley_launch_at(set_later, sley_dims(-1), sley_dims(2), y));
    assert_ints(y, 7, 7, 9);
    assert_ok(choose(x.extent, y, sley_slice(x, 0, 3, 3, 1)));
    assert_ints(y, 0, 2, 4);
    assert_ints(x, 0, 1, 2, 1, 3, 5);
    destroy_all(y, x);
}

TEST(pointers_to_rows)
{
    sley_array y = sley_zeros(int, 2), x = counting(sley_dims(2, 3, 3));
    assert_ok(sum_cast_rows(y.extent, y, x));
    assert_ints(y, 3, 12);
    assert_ok(sum_rows(y.extent, y, sley_project(x, 1)));
    assert_ints(y, 30, 39);
    assert_ok(take_corners(y.extent, y, x));
    assert_ints(y, 5, 11);
    assert_ok(traces(y.extent, y, x, 3));
    assert_ints(y, 12, 39);
    destroy_all(y, x);
}

TEST(pointers_to_structs_and_in_them)
{
    point points[] = {{2, 3, 0}, {-4, 5, 0}};
    sley_array wrap = sley_wrap(points, 2), y = sley_zeros(int, 2), x = counting(sley_dims(4));
    assert_ok(weigh(wrap.extent, wrap));
    assert_memory_equal(points, ((point[]){{2, 3, 6}, {-4, 5, -20}}), sizeof points);
    assert_ok(gather(y.extent, y, x, sley_slice(x, 0, 3, 2, -2)));
    assert_ints(y, 301, 105);
    destroy_all(wrap, y, x);
}

TEST(arguments_may_be_one_array)
{
    sley_array y = counting(sley_dims(2, 4));
    assert_ok(add_in_turn(sley_dims(8), y, y));
    assert_ints(y, 2, 4, 6, 8, 10, 12, 14, 16);
    destroy_all(y);
}

TEST(atomics_reductions_and_tiles)
{
    sley_array bins = sley_zeros(int, 2), total = sley_zeros(int), x = counting(sley_dims(2, 4));
    assert_ok(tally(sley_dims(7), bins, x, total));
    assert_ints(bins, 4, 3);
    assert_ints(total, 21);
    assert_ok(reverse_fours(sley_dims(8), x));
    assert_ints(x, 3, 2, 1, 0, 7, 6, 5, 4);
    destroy_all(bins, total, x);
}

TEST(only_a_sure_write_of_all_skips_the_upload)
{
    int numbers[] = {257, 258, 259, 260};
    sley_array y = sley_wrap(numbers, 2, 2), x = counting(sley_dims(4));
    forget_moves();
    assert_ok(set_low_bytes(sley_dims(4), y));
    assert_moved(sizeof numbers, sizeof numbers);
    assert_ok(set_evens(sley_dims(2), y));
    assert_ok(set_some(sley_dims(4), y, 0));
    assert_ok(twice(sley_dims(1), y, x));
    assert_memory_equal(numbers, ((int[]){0, 256, -1, 256}), sizeof numbers);
    forget_moves();
    assert_ok(twice(sley_dims(4), y, x));
    assert_moved(0, sizeof numbers);
    assert_memory_equal(numbers, ((int[]){0, 2, 4, 6}), sizeof numbers);
    destroy_all(y, x);
}

TEST(a_flattened_index_skips_the_upload_only_if_it_leaves_no_gaps)
{
    int numbers[] = {-1, -1, -1, -1, -1};
    sley_array y = sley_wrap(numbers, 5), four = sley_slice(y, 0, 0, 4, 1);
    assert_ok(number_rows(sley_dims(2, 2), y, 3));
    assert_memory_equal(numbers, ((int[]){0, 1, -1, 10, 11}), sizeof numbers);
    assert_ok(number_pairs(sley_dims(3), y, 1));
    assert_memory_equal(numbers, ((int[]){0, 1, 0, 10, 0}), sizeof numbers);
    forget_moves();
    assert_ok(number_rows(sley_dims(2, 2), four, 2));
    assert_moved(0, 4 * sizeof(int));
    assert_memory_equal(numbers, ((int[]){0, 1, 10, 11, 0}), sizeof numbers);
    assert_ok(number_pairs(sley_dims(2), four, 2));
    assert_moved(0, 4 * sizeof(int));
    assert_memory_equal(numbers, ((int[]){0, 1, 0, 1, 0}), sizeof numbers);
    destroy_all(y);
}

TEST(what_is_only_read_needs_no_const)
{
    static const int numbers[] = {1, 2, 3};
    sley_array y = sley_zeros(int, 3), x = sley_wrap(numbers, 3);
    forget_moves();
    assert_ok(twice_without_const(y.extent, y, x));
    assert_moved(sizeof numbers, 0);
    assert_ints(y, 2, 4, 6);
    assert_fails(SLEY_ERROR_READ_ONLY, "argument y wraps read-only memory", twice(y.extent, x, y));
    destroy_all(y, x);
}

TEST(a_sure_access_outside_is_refused)
{
    sley_array y = sley_zeros(int, 2, 2), x = counting(sley_dims(11));
    assert_fails(SLEY_ERROR_CHECK, "index 4 goes to 4, outside axis 0 of argument y (size 4), so nothing was run",
                 twice(sley_dims(5), y, x));
    assert_fails(SLEY_ERROR_CHECK, "index 2 goes to 4, outside axis 0 of argument y", set_evens(sley_dims(3), y));
    assert_fails(SLEY_ERROR_CHECK, "index 3 goes to 4, outside axis 0 of argument y", set_later(sley_dims(4), y));
    assert_fails(SLEY_ERROR_CHECK, "index 4 goes to 4", set_low_bytes(sley_dims(5), y));
    assert_fails(SLEY_ERROR_CHECK, "index 3 goes to 11, outside axis 0 of argument x",
                 sum_cast_rows(sley_dims(4), y, x));
    assert_fails(SLEY_ERROR_CHECK, "index 3 goes to 11, outside axis 0 of argument rows", sum_rows(sley_dims(4), y, x));
    assert_fails(SLEY_ERROR_CHECK, "index (1, 1) goes to 4, outside axis 0 of argument to",
                 number_rows(sley_dims(2, 2), y, 3));
    assert_fails(SLEY_ERROR_CHECK, "index (1, 0) goes to -3", number_rows(sley_dims(2, 2), y, -3));
    assert_ints(y, 0, 0, 0, 0);
    assert_ok(set_some(sley_dims(9), y, 1));
    assert_ints(y, -1, 0, 0, 0);
    destroy_all(y, x);
}

/* The CPU streams the stores of so large a launch past its caches. */
TEST(a_long_launch_stores_every_element)
{
    if (!on("cpu"))
        skip_because("only the CPU streams stores");
    const sley_index size = (1 << 24) + 5;
    int *const numbers = allocate(size * (sley_index)sizeof(int));
    sley_array y = sley_wrap(numbers, size), x = counting(y.extent);
    assert_ok(twice(y.extent, y, x));
    sley_index wrong = 0;
    for (sley_index i = 0; i < size; i++)
        wrong += numbers[i] != 2 * i;
    assert_int_equal(wrong, 0);
    destroy_all(y, x);
    free(numbers);
}

RUN_TESTS(CASE(a_pointer_has_each_element), CASE(an_array_of_any_rank_is_in_row_major_order),
          CASE(a_view_with_gaps_is_refused_by_name), CASE(an_empty_array_may_go_unused), CASE(pointers_move),
          CASE(pointers_to_rows), CASE(pointers_to_structs_and_in_them), CASE(arguments_may_be_one_array),
          CASE(atomics_reductions_and_tiles), CASE(only_a_sure_write_of_all_skips_the_upload),
          CASE(a_flattened_index_skips_the_upload_only_if_it_leaves_no_gaps), CASE(what_is_only_read_needs_no_const),
          CASE(a_sure_access_outside_is_refused), CASE(a_long_launch_stores_every_element))
