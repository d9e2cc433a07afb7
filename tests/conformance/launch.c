/* Launches: every index once, over every layout. */
#include "common_kernels.h"
#include "launch_kernels.h"
#include "support.h"

static sley_status visit(sley_array view, sley_index shift)
{
    const sley_extent origin = {view.extent.rank, {shift, shift, shift, shift, shift, shift, shift, shift}};
    switch (view.extent.rank) {
#define RANK(rank) \
    case rank:     \
        return sley_launch_at(visit##rank, origin, view.extent, view, shift)
        RANK(1);
        RANK(2);
        RANK(3);
        RANK(4);
        RANK(5);
        RANK(6);
        RANK(7);
    default:
        return sley_launch_at(visit8, origin, view.extent, view, shift);
    }
}

static void assert_visits(sley_array array, sley_array view, sley_index shift)
{
    int *const expected = allocate(sley_count(array) * (sley_index)sizeof(int));
    for (sley_index k = 0; k < sley_count(view); k++)
        expected[position_of(view, k)] = 1;
    assert_ok(sley_fill(array, 0));
    assert_ok(visit(view, shift));
    check_ints(array, expected, sley_count(array), __FILE__, __LINE__);
    free(expected);
}

TEST(each_index_runs_once_at_awkward_sizes_and_starts)
{
    for (int k = 0; k < LENGTH(awkward_sizes); k++) {
        sley_array array = sley_create(int, awkward_sizes[k] + 8);
        for (sley_index start = 0; start < 5; start++)
            assert_visits(array, sley_slice(array, 0, start, awkward_sizes[k], 1), random_below(9) - 4);
        assert_ok(sley_destroy(&array));
    }
}

TEST(each_index_runs_once_at_every_rank)
{
    static const sley_index longest[] = {0, 100000, 400, 60, 20, 10, 7, 5, 4};
    for (int round = 0; round < 160; round++) {
        const int rank = 1 + round % SLEY_MAX_RANK;
        sley_extent whole = {rank, {0}}, extent = whole;
        for (int axis = 0; axis < rank; axis++) {
            whole.size[axis] = axis == rank - 1 && round % 3 ? longest[rank] / 4 * 4 : 1 + random_below(longest[rank]);
            extent.size[axis] = 1 + random_below(whole.size[axis]);
        }
        sley_array array = sley_create_as(sley_type_of(int), whole);
        assert_visits(array, random_view(array, extent), random_below(7) - 3);
        assert_ok(sley_destroy(&array));
    }
}

TEST(an_origin_may_lie_beyond_32_bits)
{
    sley_array row = sley_create(int, 1000), grid = sley_create(int, 5, 7, 9);
    assert_visits(row, row, (1LL << 31) - 500);
    assert_visits(grid, grid, -(1LL << 40));
    assert_ok(sley_destroy(&row));
    assert_ok(sley_destroy(&grid));
}

TEST(an_axis_may_be_longer_than_any_grid_limit)
{
    const sley_index n = 65536L * (on_pocl() ? 2 : 16) + 3; /* PoCL's blocks have two rows at most */
    const sley_extent extents[] = {sley_dims(n, 2),    sley_dims(2, n),    sley_dims(n, 1, 2),
                                   sley_dims(2, n, 1), sley_dims(1, 2, n), sley_dims(65536 * 4 + 1, 256)};
    const bool is_slow = on("check") || on_pocl(); /* the last would take a minute */
    for (int k = 0; k < LENGTH(extents) - is_slow; k++) {
        sley_array array = sley_create_as(sley_type_of(int), extents[k]);
        assert_visits(array, array, 0);
        assert_ok(sley_destroy(&array));
    }
}

TEST(views_of_mixed_sizes_may_start_anywhere)
{
    enum { COUNT = 1100, SIZE = COUNT - 20 };
    static uint8_t bytes[COUNT], old[COUNT];
    static short shorts[COUNT];
    static double doubles[COUNT];
    for (int round = 0; round < 24; round++) {
        const sley_index b = random_below(17), s = round % 2 ? b : random_below(17),
                         d = round % 3 ? b : random_below(17);
        random_bytes(bytes, sizeof bytes);
        random_bytes(shorts, sizeof shorts);
        memcpy(old, bytes, sizeof old);
        sley_array all[] = {sley_wrap(bytes, COUNT), sley_wrap(shorts, COUNT), sley_wrap(doubles, COUNT)};
        const sley_array some_bytes = sley_slice(all[0], 0, b, SIZE, 1);
        assert_ok(
            mix(sley_dims(SIZE), some_bytes, sley_slice(all[1], 0, s, SIZE, 1), sley_slice(all[2], 0, d, SIZE, 1)));
        assert_ok(invert(some_bytes.extent, some_bytes));
        for (int k = 0; k < LENGTH(all); k++)
            assert_ok(sley_destroy(&all[k]));
        for (sley_index i = -b; i < COUNT - b; i++) {
            const bool inside = i >= 0 && i < SIZE;
            assert_int_equal(bytes[b + i], inside ? (uint8_t) ~(old[b + i] ^ i) : old[b + i]);
            assert_true(!inside || doubles[d + i] == old[b + i] + 0.5 * shorts[s + i]);
        }
    }
}

static void assert_stencil(sley_index rows, sley_index columns)
{
    sley_array u = counting(sley_dims(rows, columns)), weights = counting(sley_dims(rows));
    sley_array next = sley_zeros(int, rows, columns);
    int *const expected = allocate(rows * columns * (sley_index)sizeof(int));
    for (sley_index y = 1; y < rows - 1; y++)
        for (sley_index x = 1, at = y * columns + 1; x < columns - 1; x++, at++)
            expected[at] = (int)(y * at + 2 * (at - 1) + 3 * (at + 1) + 5 * (at - columns) + 7 * (at + columns));
    assert_ok(sley_launch_at(cross, sley_dims(1, 1), sley_dims(rows - 2, columns - 2), next, u, weights));
    check_ints(next, expected, rows * columns, __FILE__, __LINE__);
    free(expected);
    assert_ok(sley_destroy(&u));
    assert_ok(sley_destroy(&weights));
    assert_ok(sley_destroy(&next));
}

TEST(a_stencil_leaves_the_border_alone)
{
    const sley_index sizes[] = {2, 3, 4, 8, 35, 130, 260, 515};
    for (int rows = 0; rows < LENGTH(sizes); rows++)
        for (int columns = 0; columns < LENGTH(sizes); columns++)
            assert_stencil(sizes[rows], sizes[columns]);
}

TEST(one_array_as_two_parameters_gives_the_c_answer)
{
    enum { COUNT = 1000 };
    int expected[COUNT];
    sley_array a = counting(sley_dims(COUNT));
    for (int k = 0; k < COUNT; k++)
        expected[k] = 10 * (k + 1) + k;
    assert_ok(write_then_read(a.extent, a, a));
    check_ints(a, expected, COUNT, __FILE__, __LINE__);
    assert_ok(sley_destroy(&a));
}

TEST(helpers_take_views_and_rows)
{
    sley_array volume = counting(sley_dims(2, 2, 2)), numbers = counting(sley_dims(3));
    assert_ok(subtract_row_sums(sley_dims(2), volume, sley_project(numbers, 1)));
    assert_ints(volume, -1, 0, -3, -2, -5, -4, -7, -6);
    assert_ok(subtract_row_sums(sley_dims(2), sley_transpose(volume), sley_project(numbers, 2)));
    assert_ints(volume, 11, 8, 17, 14, 7, 4, 13, 10);
    assert_ok(sley_destroy(&volume));
    assert_ok(sley_destroy(&numbers));
}

TEST(values_of_any_type_arrive_whole)
{
    const lookup table = {'k', {1, 2, 3, 4, 5, 6, 7, 8, 9}};
    body host[9];
    sley_array bodies = sley_zeros(body, 9), result = sley_create(int, 2);
    assert_ok(use_values(bodies.extent, bodies, true, table, 200, (sley_float4){2, 0, 0, 3}, 100));
    assert_ok(sley_download(host, 9, bodies));
    for (int i = 0; i < 9; i++) {
        assert_int_equal(host[i].alive, i != 1);
        assert_true(i == 1 || (host[i].position.x == (float)(2 * (i + 1)) && host[i].position.y == 600 &&
                               host[i].position.z == (float)(100 - i)));
    }
    assert_ok(pass_structs(result.extent, result, bodies, sley_project(bodies, 2)));
    assert_ints(result, 290, 190);
    assert_ok(sley_destroy(&result));
    assert_ok(sley_destroy(&bodies));
}

TEST(a_value_may_be_larger_than_opencls_parameters)
{
    static const ledger book = {true, {[1498] = 500, 700}};
    sley_array result = sley_create(int, 3);
    assert_ok(use_a_large_value(result.extent, 1, book, result, 20));
    assert_ints(result, 721, 521, 21);
    assert_ok(sley_destroy(&result));
}

TEST(a_kernel_may_have_32_parameters)
{
    sley_array a = counting(sley_dims(3)), result = sley_create(int, 3);
    assert_ok(take_32(a.extent, a, a, a, a, 0, 0, 0, 100, a, a, a, a, 0, 0, 0, 0, a, a, a, a, 0, 0, 0, 0, a, 0, 0, 0, 0,
                      0, 1000, result));
    assert_ints(result, 1100, 1103, 1106);
    assert_ok(sley_destroy(&a));
    assert_ok(sley_destroy(&result));
}

TEST(a_new_size_compiles_nothing)
{
    sley_array a = sley_zeros(int, 100000);
    assert_ok(increase(sley_dims(4), a, 1));
    const uint64_t compiles = sley_counter(SLEY_COMPILES);
    for (sley_index size = 2; size < 100000; size = 3 * size + 1)
        assert_ok(increase(sley_dims(size), sley_slice(a, 0, size % 4, size, 1), 1));
    assert_int_equal(sley_counter(SLEY_COMPILES), compiles);
    assert_ok(sley_destroy(&a));
}

TEST(bad_launches_change_nothing)
{
    sley_array a = counting(sley_dims(3)), floats = sley_zeros(float, 3), grid = sley_zeros(int, 3, 1);
    const sley_array gone = grid;
    assert_ok(sley_set_label(floats, "speeds"));
    assert_fails(SLEY_ERROR_TYPE, "twice: argument from ('speeds') holds float, but the parameter is of int32_t",
                 twice(a.extent, a, floats));
    assert_fails(SLEY_ERROR_RANK, "argument from has rank 2, but the parameter has rank 1", twice(a.extent, a, grid));
    assert_fails(SLEY_ERROR_RANK, "extent has rank 2, but the kernel has 1 index", increase(grid.extent, a, 1));
    assert_fails(SLEY_ERROR_RANK, "origin has rank 0", sley_launch_at(increase, sley_dims(), a.extent, a, 1));
    assert_fails(SLEY_ERROR_SIZE, "negative", increase(sley_dims(-3), a, 1));
    assert_fails(SLEY_ERROR_SIZE, "overflows", mark(sley_dims(1LL << 40, 1LL << 40), grid, 1));
    assert_fails(SLEY_ERROR_SIZE, "origin", sley_launch_at(increase, sley_dims(INT64_MAX), a.extent, a, 1));
    assert_fails(SLEY_ERROR_RANGE, "sley_slice", increase(sley_dims(), sley_slice(a, 0, 2, 2, 1), 1));
    assert_ok(sley_destroy(&grid));
    assert_fails(SLEY_ERROR_DESTROYED, "argument from has been destroyed", twice(a.extent, a, gone));
    assert_ints(a, 0, 1, 2);
    assert_ok(sley_destroy(&a));
    assert_ok(sley_destroy(&floats));
}

RUN_TESTS(CASE(each_index_runs_once_at_awkward_sizes_and_starts), CASE(each_index_runs_once_at_every_rank),
          CASE(an_origin_may_lie_beyond_32_bits), CASE(an_axis_may_be_longer_than_any_grid_limit),
          CASE(views_of_mixed_sizes_may_start_anywhere), CASE(a_stencil_leaves_the_border_alone),
          CASE(one_array_as_two_parameters_gives_the_c_answer), CASE(helpers_take_views_and_rows),
          CASE(values_of_any_type_arrive_whole), CASE(a_value_may_be_larger_than_opencls_parameters),
          CASE(a_kernel_may_have_32_parameters), CASE(a_new_size_compiles_nothing), CASE(bad_launches_change_nothing))
