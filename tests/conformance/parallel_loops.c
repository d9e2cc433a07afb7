/* sley_for, over shapes that give an index a thread, part of a warp, a warp, a block and several blocks. */
#include "parallel_loop_kernels.h"
#include "support.h"

#include <stdlib.h>

typedef struct shape {
    sley_index rows, columns;
} shape;

static int *random_ints(sley_index count, int least, int most)
{
    int *const numbers = allocate(count * (sley_index)sizeof(int));
    for (sley_index k = 0; k < count; k++)
        numbers[k] = least + (int)random_below(most - least + 1);
    return numbers;
}

static void check_centre(shape size)
{
    const sley_index count = size.rows * size.columns;
    float *const x = allocate(4 * count), *const y = allocate(4 * count);
    int *const calls = random_ints(size.rows, 0, 0);
    for (sley_index k = 0; k < count; k++)
        x[k] = (float)random_below(9);
    const sley_array xs = sley_wrap(x, size.rows, size.columns), ys = sley_wrap(y, size.rows, size.columns);
    const sley_array counts = sley_wrap(calls, size.rows);
    assert_ok(sley_fill(ys, 0));
    assert_ok(centre(counts.extent, ys, counts, xs));
    for (sley_index r = 0; r < size.rows; r++) {
        const float *const row = x + r * size.columns;
        float top = 0, total = 1;
        for (sley_index k = 0; k < size.columns; k++)
            top = fmaxf(top, row[k]);
        for (sley_index k = 0; k < size.columns; k++)
            total += top - row[k];
        for (sley_index k = 0; k < size.columns; k++)
            if (y[r * size.columns + k] != top - row[k] + total)
                fail_msg("of %ld by %ld, element %ld, %ld is wrong", size.rows, size.columns, r, k);
        assert_int_equal(calls[r], 1);
    }
    destroy_all(xs, ys, counts);
    free(x);
    free(y);
    free(calls);
}

TEST(rows_of_any_length_are_reduced_and_rewritten)
{
    static const shape shapes[] = {{3, 0},    {5, 1},      {1001, 8},   {70, 33},
                                   {9, 1024}, {300, 1001}, {2, 100003}, {3, 1 << 17}};
    for (int k = 0; k < LENGTH(shapes); k++)
        check_centre(shapes[k]);
    if (!on("check"))
        check_centre((shape){300000, 12});
    if (on("cuda")) /* their teams take turns */
        check_centre((shape){7, 1100000});
}

static void check_summary(const int64_t *facts, const int *entry, int begin, int end)
{
    int64_t expected[4] = {5, 100, 0, 0};
    for (int k = begin; k < end; k++) {
        expected[0] -= entry[k];
        expected[1] = entry[k] < expected[1] ? entry[k] : expected[1];
        expected[2] = entry[k] > expected[2] ? entry[k] : expected[2];
        expected[3] += entry[k] > 0 ? entry[k] : 0;
    }
    assert_memory_equal(facts, expected, sizeof expected);
}

static void check_ragged(int rows, int usual)
{
    int *const start = random_ints(rows + 1, 0, 0);
    for (int r = 0; r < rows; r++)
        start[r + 1] = start[r] + (int)random_below(r % 997 == 1 ? 5000 : usual) + (r % 53 == 2 ? 300 : 0);
    int *const entry = random_ints(start[rows], -999, 999);
    int64_t *const facts = allocate(32L * rows), all = 0, expected = 0;
    const sley_array starts = sley_wrap(start, rows + 1), entries = sley_wrap(entry, start[rows]);
    const sley_array results = sley_wrap(facts, rows, 4), total = sley_wrap(&all, 1);
    assert_ok(summarise(sley_dims(rows), results, starts, entries, total));
    for (int r = 0; r < rows; r++) {
        check_summary(facts + 4L * r, entry, start[r], start[r + 1]);
        expected += facts[4L * r];
    }
    assert_int_equal(all, expected);
    destroy_all(starts, entries, results, total);
    free(start);
    free(entry);
    free(facts);
}

TEST(long_rows_among_short_ones_give_several_totals)
{
    check_ragged(3, 2000);
    check_ragged(2000, 40);
    if (!on("check"))
        check_ragged(270001, 3);
}

static void check_product_of(int *start, int rows, int width)
{
    enum { SOURCES = 97 };
    int *const b = random_ints((sley_index)SOURCES * width, -9, 9);
    int *const column = random_ints(start[rows], 0, SOURCES - 1), *const c = allocate(4L * rows * width);
    const sley_array starts = sley_wrap(start, rows + 1), columns = sley_wrap(column, start[rows]);
    const sley_array bs = sley_wrap(b, SOURCES, width), cs = sley_wrap(c, rows, width);
    assert_ok(add_rows(cs.extent, cs, starts, columns, bs));
    for (sley_index i = 0; i < (sley_index)rows * width; i++) {
        int expected = 1;
        for (int k = start[i / width]; k < start[i / width + 1]; k++)
            expected += b[(sley_index)column[k] * width + i % width];
        assert_int_equal(c[i], expected);
    }
    destroy_all(starts, columns, bs, cs);
    free(column);
    free(b);
    free(c);
}

/* With so many indices each has one thread, unless its row is long. */
static void check_sparse_product(int rows, int width)
{
    int *const start = random_ints(rows + 1, 0, 0);
    for (int r = 0; r < rows; r++)
        start[r + 1] = start[r] + (int)random_below(r % 499 == 7 || r == rows - 1 ? 3000 : 6);
    check_product_of(start, rows, width);
    free(start);
}

TEST(neighbouring_indices_share_a_long_row)
{
    check_sparse_product(on("check") ? 20 : 8200, 32);
    check_sparse_product(on("check") ? 9 : 7001, 45);
}

/* Giant rows lie at both ends, side by side, and alone. */
static void check_giants(int rows, int width)
{
    int *const start = random_ints(rows + 1, 0, 0);
    for (int r = 0; r < rows; r++)
        start[r + 1] = start[r] + (int)random_below(r < 40 || r % 20011 == 7 || r == rows - 1 ? 20000 : 20);
    start[rows] += 20000;
    check_product_of(start, rows, width);
    free(start);
}

TEST(giant_rows_of_a_large_matrix_are_not_left_out)
{
    if (!on("cuda"))
        skip_because("only CUDA starts giant rows first");
    check_giants(1100003, 1);
    check_giants(550007, 2);
}

static void check_mirror(shape size)
{
    const sley_index n = size.columns;
    int *const a = random_ints(size.rows * n, 0, 99), *const plain = allocate(4 * size.rows * n),
               *const b = allocate(4 * n);
    int turns = 0;
    memcpy(plain, a, (size_t)(4 * size.rows * n));
    const sley_array as = sley_wrap(a, size.rows, n), bs = sley_zeros(int, size.rows, n);
    const sley_array tickets = counting(sley_dims(size.rows)), total = sley_wrap(&turns, 1);
    assert_ok(mirror(tickets.extent, as, bs, tickets, total));
    for (sley_index r = 0; r < size.rows; r++) {
        int *const row = plain + r * n, ticket;
        for (row[0] = 0; row[0] < 2; row[0]++) {
            for (sley_index k = 0; k < n; k++)
                b[n - 1 - k] = row[k] + (int)r;
            for (sley_index k = 1; k < n; k++)
                row[k] = b[k] + b[n - 1];
        }
        assert_ok(sley_get(&ticket, tickets, r));
        assert_int_equal(ticket, r + 3);
    }
    assert_memory_equal(a, plain, (size_t)(4 * size.rows * n));
    assert_int_equal(turns, 2 * size.rows * (n - 1));
    destroy_all(as, bs, tickets, total);
    free(a);
    free(b);
    free(plain);
}

TEST(code_outside_a_loop_acts_once_and_in_order)
{
    check_mirror((shape){37, 7});
    check_mirror((shape){5, 700});
    check_mirror((shape){2, 50021});
}

static void check_bilinear(sley_index batches, shape size)
{
    int *const m = random_ints(batches * size.rows * size.columns, -3, 3), *const x = random_ints(size.columns, -3, 3);
    int *const result = allocate(4 * batches), *const products = allocate(4 * batches * size.rows);
    const sley_array ms = sley_wrap(m, batches, size.rows, size.columns), xs = sley_wrap(x, size.columns);
    const sley_array results = sley_wrap(result, batches), all_products = sley_wrap(products, batches, size.rows);
    assert_ok(bilinear(results.extent, results, all_products, ms, xs));
    for (sley_index b = 0; b < batches; b++) {
        int total = 0;
        for (sley_index y = 0; y < size.rows; y++) {
            int product = 0;
            for (sley_index k = 0; k < size.columns; k++)
                product += m[(b * size.rows + y) * size.columns + k] * x[k];
            assert_int_equal(products[b * size.rows + y], product);
            total += product * (int)y;
        }
        assert_int_equal(result[b], total);
    }
    destroy_all(ms, xs, results, all_products);
    free(m);
    free(x);
    free(result);
    free(products);
}

TEST(loops_nest)
{
    check_bilinear(7, (shape){3, 200});
    check_bilinear(7, (shape){200, 3});
}

TEST(neighbouring_indices_go_down_their_columns_together)
{
    static const shape shapes[] = {{2, 9}, {50, 3001}, {20011, 13}};
    for (const shape *size = shapes; size < shapes + LENGTH(shapes); size++) {
        int *const x = random_ints(size->rows * size->columns, -9, 9), *const totals = allocate(4 * size->columns), all;
        const sley_array xs = sley_wrap(x, size->rows, size->columns), results = sley_wrap(totals, size->columns);
        const sley_array sum = sley_create(int);
        assert_ok(sum_columns(results.extent, results, xs, sum));
        assert_ok(sley_get(&all, sum));
        for (sley_index k = 0; k < size->rows * size->columns; k++) {
            totals[k % size->columns] -= x[k];
            all -= x[k];
        }
        for (sley_index c = 0; c < size->columns; c++)
            assert_int_equal(totals[c], 0);
        assert_int_equal(all, 0);
        destroy_all(xs, results, sum);
        free(x);
        free(totals);
    }
}

TEST(threads_beyond_the_last_column_use_no_made_up_total)
{
    enum { ROWS = 50, COLUMNS = 9 };
    int x[ROWS][COLUMNS];
    for (int k = 0; k < ROWS * COLUMNS; k++)
        x[k / COLUMNS][k % COLUMNS] = (k / COLUMNS - 5 * (k % COLUMNS)) * (k % COLUMNS + 1);
    const sley_array xs = sley_wrap(&x[0][0], ROWS, COLUMNS), result = sley_create(int, COLUMNS);
    assert_ok(after_first_zero(result.extent, result, xs, 50 * 1000 * 1000));
    assert_ints(result, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    destroy_all(xs, result);
}

TEST(a_loop_may_start_at_an_index_of_a_launch_with_an_origin)
{
    enum { ROWS = 90, COLUMNS = 5 };
    int *const entry = random_ints(ROWS, 0, COLUMNS), count[ROWS][COLUMNS] = {{0}};
    const sley_array entries = sley_wrap(entry, ROWS), counts = sley_wrap(&count[0][0], ROWS, COLUMNS);
    assert_ok(sley_launch_at(count_pairs, sley_dims(2, 1), sley_dims(ROWS - 2, COLUMNS - 1), counts, entries));
    for (int x = 0; x < COLUMNS; x++) {
        for (int y = ROWS - 1, found = 0; y >= 0; y--) {
            found += entry[y] == x;
            assert_int_equal(count[y][x], y >= 2 && x >= 1 ? found : 0);
        }
    }
    destroy_all(entries, counts);
    free(entry);
}

TEST(turns_may_fill_a_local_array)
{
    const sley_array x = counting(sley_dims(2, 40)), result = sley_create(int, 2);
    int expected[2] = {0};
    for (int k = 0; k < 80; k++)
        expected[k / 40] += k * k * (39 - k % 40);
    assert_ok(through_local(result.extent, result, x));
    assert_ints(result, expected[0], expected[1]);
    destroy_all(x, result);
}

TEST(a_loop_may_have_other_bounds_near_the_edge_of_a_launch)
{
    enum { ROWS = 6, COLUMNS = 256 };
    const sley_array x = counting(sley_dims(ROWS, COLUMNS)), result = sley_create(int, ROWS);
    int expected[ROWS] = {0};
    for (int r = 0; r < ROWS; r++)
        for (int k = 0; k < COLUMNS; k++)
            expected[r] += (r * COLUMNS + k) * ((r >= 3 || k < r) + 2 * (r != 4 || k > 0) + 12);
    assert_ok(sum_windows(result.extent, result, x));
    assert_ints(result, expected[0], expected[1], expected[2], expected[3], expected[4], expected[5]);
    destroy_all(x, result);
}

TEST(a_maximum_goes_on_from_the_value_that_it_had)
{
    const int n = on("check") ? 100 : 500000; /* enough for the CPU to generate code */
    const sley_array x = counting(sley_dims(3, n)), result = sley_create(int, 3, 2);
    assert_ok(largest_multiples(sley_dims(3), result, x, 2 * n + 5));
    assert_ints(result, 0, n - 1, -1, 2 * n - 1, 2 * n + 5, 3 * n - 1);
    destroy_all(x, result);
}

TEST(a_loop_may_overwrite_what_was_read_before_it_through_an_input)
{
    enum { ROWS = 2, COLUMNS = 700 };
    int x[ROWS * COLUMNS];
    for (int k = 0; k < ROWS * COLUMNS; k++)
        x[k] = k + 5;
    const sley_array xs = sley_wrap(x, ROWS, COLUMNS);
    assert_ok(subtract_first(sley_dims(ROWS), xs, xs));
    for (int k = 0; k < ROWS * COLUMNS; k++)
        assert_int_equal(x[k], k % COLUMNS);
    destroy_all(xs);
}

TEST(one_pointer_may_write_to_a_local_variable_or_an_array)
{
    const sley_array marks = counting(sley_dims(3)), result = sley_create(int, 3);
    assert_ok(mark_either(result.extent, marks, result));
    assert_ints(marks, 4, 1, 6);
    assert_ints(result, 100, 500, 100);
    destroy_all(marks, result);
}

TEST(an_assertion_in_one_turn_is_reported)
{
    if (on("cpu") || on("check"))
        skip_because("on the host, C's assert ends the program");
    const sley_array x = counting(sley_dims(3, 500)), result = sley_zeros(int, 3);
    assert_ok(all_positive(result.extent, result, x));
    assert_ints(result, 500, 500, 500);
    assert_ok(sley_fill(sley_project(sley_project(x, 1), 333), -1));
    errors_heard = 0;
    const sley_status status = all_positive(result.extent, result, x);
    check_fails(SLEY_ERROR_CHECK, ">= 0", status == SLEY_OK ? sley_wait() : status, __FILE__, __LINE__);
    destroy_all(x, result);
}

RUN_TESTS(CASE(rows_of_any_length_are_reduced_and_rewritten), CASE(long_rows_among_short_ones_give_several_totals),
          CASE(neighbouring_indices_share_a_long_row), CASE(giant_rows_of_a_large_matrix_are_not_left_out),
          CASE(code_outside_a_loop_acts_once_and_in_order), CASE(loops_nest),
          CASE(neighbouring_indices_go_down_their_columns_together),
          CASE(threads_beyond_the_last_column_use_no_made_up_total),
          CASE(a_loop_may_start_at_an_index_of_a_launch_with_an_origin), CASE(turns_may_fill_a_local_array),
          CASE(a_loop_may_have_other_bounds_near_the_edge_of_a_launch),
          CASE(a_maximum_goes_on_from_the_value_that_it_had),
          CASE(a_loop_may_overwrite_what_was_read_before_it_through_an_input),
          CASE(one_pointer_may_write_to_a_local_variable_or_an_array), CASE(an_assertion_in_one_turn_is_reported))
