/* Generated code for indices in the other order, short rows, wide structs and long loops, against plain C. */
#include "generated_shape_kernels.h"
#include "generated_support.h"

#include "backend/cpu/long_loops.h"

static void require_generator(const sley_kernel_ *kernel, const char *words)
{
    require_explanation(kernel, words);
    assert_int_equal(unsetenv("SLEY_VECTOR_BITS"), 0);
    assert_ok(sly_configure_generated_code(sly_cpu_best_loop()));
}

static void at_each_width(void (*check)(void))
{
    for (int width = 0; width < LENGTH(widths); width++) {
        if (!is_tried(widths[width]))
            continue;
        use_code("generated", widths[width]);
        check();
    }
}

static void check_x_first(void)
{
    enum { HEIGHT = 37, WIDTH = 1001 };
    guarded to = new_guarded(sley_type_of(int), sley_dims(HEIGHT, WIDTH));
    sley_array from = counting(sley_dims(HEIGHT, WIDTH));
    assert_ok(sley_launch_at(x_first, sley_dims(2, 1), sley_dims(WIDTH - 2, HEIGHT - 1), to.array, from));
    for (int k = 0; k < HEIGHT * WIDTH; k++)
        assert_int_equal(((int *)to.bytes)[k], k >= WIDTH && k % WIDTH >= 2 ? 3 * k + k % WIDTH : 0);
    destroy_all(from);
    free_guarded(&to, 1);
}

TEST(loops_are_interchanged)
{
    require_generator(sley_kernel_of_x_first(), "indices down a column");
    at_each_width(check_x_first);
}

static int small_number(sley_index k)
{
    return (int)(k * 7919 % 23) - 11;
}

static void check_centre(sley_index rows, int columns, bool has_longs)
{
    guarded all = new_guarded(has_longs ? sley_type_of(int64_t) : sley_type_of(float), sley_dims(rows, columns));
    int64_t *const longs = (int64_t *)all.bytes;
    float *const floats = (float *)all.bytes;
    for (sley_index k = 0; k < rows * columns; k++) {
        if (has_longs)
            longs[k] = small_number(k);
        else
            floats[k] = (float)small_number(k);
    }
    assert_ok(has_longs ? centre_longs(sley_dims(rows), all.array) : centre_floats(sley_dims(rows), all.array));
    for (sley_index k = 0; k < rows * columns; k++) {
        int64_t total = 0;
        for (int column = 0; column < columns; column++)
            total += small_number(k - k % columns + column);
        assert_int_equal(has_longs ? longs[k] : (int64_t)floats[k], small_number(k) - total * (k % columns + 1));
    }
    free_guarded(&all, 1);
}

/* The last gang of 128 rows ends with the array, and the last block of five or seven overlaps the one before. */
static void check_short_rows(void)
{
    check_centre(128, 5, false);
    check_centre(128, 7, true);
    check_centre(40003, 8, false);
}

TEST(short_rows_are_transposed)
{
    require_generator(sley_kernel_of_centre_floats(), "generated code runs");
    wants_every_width = true;
    at_each_width(check_short_rows);
    wants_every_width = false;
}

static void check_members(void)
{
    enum { COUNT = 192 };
    guarded all[] = {new_guarded(sley_type_of(int), sley_dims(COUNT)),
                     new_guarded(sley_type_of(wide), sley_dims(COUNT))};
    for (int k = 0; k < COUNT; k++)
        ((wide *)all[1].bytes)[k] = (wide){{k, -1, -2, -3, -4, 1000 * k, -6, -7, -8}, (float)(k % 9)};
    assert_ok(pick_members(sley_dims(COUNT), all[0].array, all[1].array));
    for (int k = 0; k < COUNT; k++)
        assert_int_equal(((int *)all[0].bytes)[k], 7001 * k + k % 9);
    free_guarded(all, LENGTH(all));
}

TEST(wide_structs_are_transposed)
{
    require_generator(sley_kernel_of_pick_members(), "generated code runs");
    at_each_width(check_members);
}

static void check_gains(void)
{
    enum { ROWS = 101, COLUMNS = 3 };
    guarded all[] = {new_guarded(sley_type_of(int), sley_dims(ROWS, COLUMNS)),
                     new_guarded(sley_type_of(int), sley_dims(COLUMNS))};
    for (int k = 0; k < ROWS * COLUMNS; k++) {
        ((int *)all[0].bytes)[k] = k;
        ((int *)all[1].bytes)[k % COLUMNS] = 10 + k % COLUMNS;
    }
    assert_ok(scale_columns(all[0].array.extent, all[0].array, all[1].array));
    for (int k = 0; k < ROWS * COLUMNS; k++)
        assert_int_equal(((int *)all[0].bytes)[k], k * (10 + k % COLUMNS));
    free_guarded(all, LENGTH(all));
}

TEST(joined_rows_share_their_columns_elements)
{
    require_generator(sley_kernel_of_scale_columns(), "generated code runs");
    at_each_width(check_gains);
}

enum { LONG_ROWS = 3, LENGTH_OF_ROW = 100003, FIRST = 7, RESULTS = 3 };

static void run_long_rows(float *results, const guarded *x, const guarded *marks, sley_index first_row, sley_index rows)
{
    sley_array results_array = sley_wrap(results, LONG_ROWS, RESULTS);
    assert_ok(
        sley_launch_at(long_rows, sley_dims(first_row), sley_dims(rows), results_array, marks->array, x->array, FIRST));
    destroy_all(results_array);
}

static void check_long_rows(void)
{
    guarded all[] = {new_guarded(sley_type_of(float), sley_dims(LONG_ROWS, LENGTH_OF_ROW)),
                     new_guarded(sley_type_of(int), sley_dims(LONG_ROWS, LENGTH_OF_ROW))};
    float *const x = (float *)all[0].bytes, results[LONG_ROWS * RESULTS];
    const int *const marks = (int *)all[1].bytes;
    for (int k = 0; k < LONG_ROWS * LENGTH_OF_ROW; k++)
        x[k] = k % 9001 == 9000 ? 12 : (float)small_number(k);
    run_long_rows(results, &all[0], &all[1], 0, 1);
    run_long_rows(results, &all[0], &all[1], 1, LONG_ROWS - 1);
    for (sley_index r = 0; r < LONG_ROWS; r++) {
        const int table[] = {(int)r, 5, 11};
        int64_t marked = 1;
        float total = 0.5F;
        for (int k = 0; k < LENGTH_OF_ROW; k++) {
            const bool is_marked = k >= FIRST && x[r * LENGTH_OF_ROW + k] != 12;
            assert_int_equal(marks[r * LENGTH_OF_ROW + k], is_marked ? k % 5 % 2 ? table[k % 3] : k % 5 : 0);
            total += k >= FIRST ? x[r * LENGTH_OF_ROW + k] : 0;
            marked += is_marked ? k : 0;
        }
        const float expected[] = {total, 12, (float)(marked % 1000003)};
        assert_memory_equal(results + r * RESULTS, expected, sizeof expected);
    }
    free_guarded(all, LENGTH(all));
}

TEST(long_rows_run_in_chunks)
{
    require_generator(sley_kernel_of_long_rows(), "iterations of a sley_for");
    at_each_width(check_long_rows);
}

enum { LONG_COLUMNS = 37, HEIGHT = 70001 };

static void run_long_columns(float *results, const guarded *x, sley_index first_column, sley_index columns)
{
    sley_array results_array = sley_wrap(results, 2, LONG_COLUMNS);
    assert_ok(sley_launch_at(long_columns, sley_dims(first_column), sley_dims(columns), results_array, x->array));
    destroy_all(results_array);
}

static void check_long_columns(void)
{
    guarded all = new_guarded(sley_type_of(float), sley_dims(HEIGHT, LONG_COLUMNS));
    float *const x = (float *)all.bytes, results[2 * LONG_COLUMNS] = {0}, expected[2 * LONG_COLUMNS] = {0};
    for (int k = 0; k < HEIGHT * LONG_COLUMNS; k++) {
        const int c = k % LONG_COLUMNS;
        x[k] = k / LONG_COLUMNS == 1891 * c ? (float)(-20 - c) : (float)small_number(k);
        if (c % 5 != 3) {
            expected[c] += x[k] + (float)(c % 4) + (k == c ? (float)c : 0);
            expected[LONG_COLUMNS + c] = (float)(-20 - c);
        }
    }
    run_long_columns(results, &all, 0, 5);
    run_long_columns(results, &all, 5, LONG_COLUMNS - 5);
    assert_memory_equal(results, expected, sizeof expected);
    free_guarded(&all, 1);
}

TEST(long_columns_run_in_chunks)
{
    require_generator(sley_kernel_of_long_columns(), "neighbouring indices");
    at_each_width(check_long_columns);
}

/* One column's chunks are shared between threads, and those of all the columns need not be. In order, a sum of so many
 * tenths would be 0.07% too large. */
TEST(chunks_give_the_same_sums_for_any_extent)
{
    require_generator(sley_kernel_of_long_columns(), "neighbouring indices");
    guarded all = new_guarded(sley_type_of(float), sley_dims(HEIGHT, LONG_COLUMNS));
    float whole[2 * LONG_COLUMNS] = {0}, parts[2 * LONG_COLUMNS] = {0};
    for (int k = 0; k < HEIGHT * LONG_COLUMNS; k++)
        ((float *)all.bytes)[k] = k % LONG_COLUMNS == 0 ? 0.1F : random_real();
    run_long_columns(whole, &all, 0, LONG_COLUMNS);
    for (int c = 0; c < LONG_COLUMNS; c++)
        run_long_columns(parts, &all, c, 1);
    assert_memory_equal(whole, parts, sizeof whole);
    assert_true(fabs(whole[0] / (0.1 * HEIGHT) - 1) < 1e-4);
    free_guarded(&all, 1);
}

enum { WALKED_PLANES = 2, WALKED_ROWS = 53, WALKED_COLUMNS = 4500 };

static void check_column(const int *walked, int64_t found, sley_index first, int c)
{
    int column[WALKED_ROWS], r = 0;
    int64_t total = c;
    for (int k = 0; k < WALKED_ROWS; k++)
        column[k] = small_number(first + (sley_index)k * WALKED_COLUMNS);
    for (; r < WALKED_ROWS && !(r > c % 50 && column[r] == column[0]); r++)
        total += column[r];
    for (int k = 0; c % 3 == 0 && k < WALKED_ROWS; k++)
        total ^= column[k];
    assert_int_equal(found, 100 * total + column[0]);
    for (int k = WALKED_ROWS - 2; k >= 0; k--) {
        column[k] += column[k + 1] + r;
        assert_int_equal(walked[first + (sley_index)k * WALKED_COLUMNS], column[k]);
    }
}

static void check_walks(void)
{
    guarded all[] = {new_guarded(sley_type_of(int), sley_dims(WALKED_PLANES, WALKED_ROWS, WALKED_COLUMNS)),
                     new_guarded(sley_type_of(int64_t), sley_dims(WALKED_PLANES, WALKED_COLUMNS))};
    int *const grid = (int *)all[0].bytes;
    for (sley_index k = 0; k < sley_count(all[0].array); k++)
        grid[k] = small_number(k);
    assert_ok(walk_columns(all[1].array.extent, all[0].array, all[1].array));
    for (sley_index plane = 0; plane < WALKED_PLANES; plane++)
        for (int c = 0; c < WALKED_COLUMNS; c++)
            check_column(grid, ((int64_t *)all[1].bytes)[plane * WALKED_COLUMNS + c],
                         plane * WALKED_ROWS * WALKED_COLUMNS + c, c);
    free_guarded(all, LENGTH(all));
}

TEST(loops_down_columns_are_tiled)
{
    require_generator(sley_kernel_of_walk_columns(), "loops down columns are tiled, 16 rows");
    at_each_width(check_walks);
}

TEST(threads_share_chunks_only_where_indices_would_leave_them_idle)
{
    const sly_long_loops alone = {1, 1 << 20, false}, with_others = {1, 1 << 20, true};
    assert_true(sly_should_share_chunks(alone, 8, 16));
    assert_true(sly_should_share_chunks(alone, 17, 16));
    assert_false(sly_should_share_chunks(alone, 16, 16));
    assert_false(sly_should_share_chunks(alone, 1000, 16));
    assert_false(sly_should_share_chunks(with_others, 8, 16));
    assert_true(sly_should_share_chunks(with_others, 1, 16));
}

RUN_TESTS(CASE(loops_are_interchanged), CASE(short_rows_are_transposed), CASE(wide_structs_are_transposed),
          CASE(joined_rows_share_their_columns_elements), CASE(long_rows_run_in_chunks),
          CASE(long_columns_run_in_chunks), CASE(chunks_give_the_same_sums_for_any_extent),
          CASE(loops_down_columns_are_tiled), CASE(threads_share_chunks_only_where_indices_would_leave_them_idle))
