/* Tile kernels. */
#include "../../examples/multiply/multiply.h"
#include "support.h"
#include "tile_kernels.h"

TEST(phases_see_what_earlier_ones_wrote)
{
    const sley_index sizes[] = {0, 1, 95, 96, 97, 20011};
    for (int k = 0; k < LENGTH(sizes); k++) {
        sley_array cells = counting(sley_dims(sizes[k]));
        int *const expected = allocate(sizes[k] * (sley_index)sizeof *expected);
        for (int i = 0; i < sizes[k]; i++)
            expected[i] = i + (i % 96 ? expected[i - 1] : 0);
        assert_ok(scan_tiles(cells.extent, cells));
        check_ints(cells, expected, sizes[k], __FILE__, __LINE__);
        assert_ok(sley_destroy(&cells));
        free(expected);
    }
}

TEST(a_tile_need_not_divide_the_extent)
{
    sley_array all = counting(sley_dims(90, 90));
    for (int round = 0; round < 10; round++) {
        const sley_array from = random_view(all, sley_dims(1 + random_below(45), 1 + random_below(45)));
        sley_array to = sley_create_as(from.type, sley_transpose(from).extent);
        int expected[45 * 45];
        for (sley_index k = 0; k < sley_count(to); k++)
            expected[k] = (int)position_of(sley_transpose(from), k);
        assert_ok(turn(to.extent, to, from));
        check_ints(to, expected, sley_count(to), __FILE__, __LINE__);
        assert_ok(sley_destroy(&to));
    }
    assert_ok(sley_destroy(&all));
}

TEST(threads_know_their_place_from_any_origin)
{
    enum { DEPTH = 3, ROWS = 7, COLUMNS = 11 };
    int expected[DEPTH * ROWS * COLUMNS];
    sley_array cells = sley_zeros(int, DEPTH, ROWS, COLUMNS), counts = sley_create(int, 2);
    for (int k = 0; k < LENGTH(expected); k++) {
        const int z = k / COLUMNS / ROWS, y = k / COLUMNS % ROWS, x = k % COLUMNS;
        expected[k] = 1000 * (100 * (z / 2) + 10 * (y / 3) + x / 5) + 100 * (z % 2) + 10 * (y % 3) + x % 5;
    }
    assert_ok(sley_launch_at(locate, sley_dims(-4, -4, -4), cells.extent, cells, -4, sley_project(counts, 0),
                             sley_project(counts, 1)));
    check_ints(cells, expected, LENGTH(expected), __FILE__, __LINE__);
    assert_ints(counts, 4 * 9 * 15, LENGTH(expected));
    assert_ok(sley_destroy(&cells));
    assert_ok(sley_destroy(&counts));
}

TEST(the_code_between_phases_may_read_shared_memory_and_return)
{
    sley_array cells = counting(sley_dims(4096)), rounds = sley_create(int, 4);
    assert_ok(sley_fill(rounds, -1));
    assert_ok(sley_fill(sley_slice(cells, 0, 1024, 1024, 1), 1));
    assert_ok(count_halvings(cells.extent, cells, rounds));
    assert_ints(rounds, 9, -1, 11, 11);
    assert_ok(sley_destroy(&cells));
    assert_ok(sley_destroy(&rounds));
}

TEST(the_tiled_multiply_is_a_matrix_product)
{
    enum { ROWS = 67, INNER = 45, COLUMNS = 130 };
    static float a[ROWS][INNER], b[INNER][COLUMNS], c[ROWS][COLUMNS];
    for (int k = 0; k < ROWS * INNER; k++)
        a[k / INNER][k % INNER] = (float)(random_below(9) - 4);
    for (int k = 0; k < INNER * COLUMNS; k++)
        b[k / COLUMNS][k % COLUMNS] = (float)(random_below(9) - 4);
    sley_array arrays[] = {sley_wrap(c, ROWS, COLUMNS), sley_wrap(a, ROWS, INNER), sley_wrap(b, INNER, COLUMNS)};
    assert_ok(multiply(arrays[0].extent, arrays[0], arrays[1], arrays[2]));
    for (int k = 0; k < LENGTH(arrays); k++)
        assert_ok(sley_destroy(&arrays[k]));
    for (int k = 0; k < ROWS * COLUMNS; k++) {
        float sum = 0;
        for (int i = 0; i < INNER; i++)
            sum += a[k / COLUMNS][i] * b[i][k % COLUMNS];
        assert_true(c[k / COLUMNS][k % COLUMNS] == sum);
    }
}

TEST(phases_see_what_earlier_ones_wrote_to_a_view)
{
    const sley_array cells = sley_zeros(int, 64), seen = sley_zeros(int, 64);
    assert_ok(pass_through_view(cells.extent, cells, seen));
    assert_ints(sley_slice(seen, 0, 0, 4, 1), 7, 7, 7, 0);
    destroy_all(cells, seen);
}

RUN_TESTS(CASE(phases_see_what_earlier_ones_wrote_to_a_view), CASE(phases_see_what_earlier_ones_wrote),
          CASE(a_tile_need_not_divide_the_extent), CASE(threads_know_their_place_from_any_origin),
          CASE(the_code_between_phases_may_read_shared_memory_and_return), CASE(the_tiled_multiply_is_a_matrix_product))
