/* Launches that are large enough for a schedule of their own: interiors, boxes of rows and planes, another axis across
 * threads, and short last axes. The kernels add to their results, so an index that runs twice shows. */
#include "schedule_kernels.h"
#include "support.h"

#include <stdlib.h>

typedef sley_status filter(sley_extent extent, sley_array to, sley_array a);

/* The checking device has no schedules, and is slow. */
static sley_index scaled(sley_index size)
{
    return on("check") ? size / 32 + 3 : size;
}

static int number_at(sley_index position)
{
    return (int)((uint64_t)position * 2654435761U >> 13 & 127);
}

static sley_array seen(sley_array array, bool is_transposed)
{
    return is_transposed ? sley_transpose(array) : array;
}

/* As it is seen, it has this extent, and its elements are number_at their positions. */
static sley_array numbers(sley_type type, sley_extent extent, bool is_transposed)
{
    const sley_array array = sley_create_as(type, is_transposed ? sley_dims(extent.size[1], extent.size[0]) : extent);
    const sley_index count = sley_count(array);
    int *const host = allocate(4 * count);
    for (sley_index k = 0; k < count; k++)
        host[k] = number_at(k);
    sley_array wrap = sley_wrap(host, count);
    assert_ok(sley_copy(seen(array, is_transposed), sley_reshape(wrap, extent)));
    sley_destroy(&wrap);
    free(host);
    return array;
}

/* What the kernel has added to each element. The caller frees it. */
static int *growth_of(sley_array view)
{
    const sley_index count = sley_count(view);
    int *const host = allocate(4 * count);
    sley_array wrap = sley_wrap(host, count);
    assert_ok(sley_copy(sley_reshape(wrap, view.extent), view));
    sley_destroy(&wrap);
    for (sley_index k = 0; k < count; k++)
        host[k] -= number_at(k);
    return host;
}

static void check_filter(filter *kernel, sley_type type, sley_index rows, sley_index columns, bool is_transposed)
{
    const sley_array a = numbers(type, sley_dims(rows, columns), is_transposed),
                     to = numbers(type, sley_dims(rows, columns), is_transposed);
    assert_ok(kernel(sley_dims(rows, columns), seen(to, is_transposed), seen(a, is_transposed)));
    int *const added = growth_of(seen(to, is_transposed));
#define PLAIN(y, x) number_at((y)*columns + (x))
    for (sley_index k = 0; k < rows * columns; k++) {
        int total = 0;
        if (kernel == periodic)
            PERIODIC(total, PLAIN, k / columns, k % columns, rows, columns);
        else
            CLAMPED(total, PLAIN, k / columns, k % columns, rows, columns);
        if ((added[k] - total) % (type.size == 1 ? 256 : INT32_MAX) != 0)
            fail_msg("of %ld by %ld, element %ld, %ld is wrong", rows, columns, k / columns, k % columns);
    }
    free(added);
    destroy_all(a, to);
}

TEST(the_interior_and_the_border_agree_with_plain_c)
{
    check_filter(clamped, sley_type_of(int), scaled(1203), scaled(1001), false);
    check_filter(clamped, sley_type_of(int), scaled(601), scaled(700), true);
    check_filter(clamped, sley_type_of(int), 3, scaled(50001), false);
    check_filter(clamped_bytes, sley_type_of(uint8_t), scaled(1203), scaled(2048), false);
    check_filter(periodic, sley_type_of(int), scaled(777), scaled(512), false);
}

TEST(a_thread_takes_several_planes)
{
    const sley_index depth = scaled(133), rows = scaled(70), columns = scaled(132);
    const sley_array a = numbers(sley_type_of(int), sley_dims(depth, rows, columns), false);
    const sley_array to = numbers(sley_type_of(int), a.extent, false), total = sley_create(int64_t);
    int64_t expected = 0, found;
    assert_ok(sley_launch_at(star, sley_dims(1, 1, 1), sley_dims(depth - 2, rows - 2, columns - 2), to, a, total));
    int *const added = growth_of(to);
    for (sley_index k = 0, plane = rows * columns; k < depth * plane; k++) {
        const sley_index z = k / plane, y = k / columns % rows, x = k % columns;
        const bool is_inside = z % (depth - 1) != 0 && y % (rows - 1) != 0 && x % (columns - 1) != 0;
        const int value = number_at(k - plane) + 2 * number_at(k + plane) + 3 * number_at(k - columns) +
                          4 * number_at(k + columns) + 5 * number_at(k + 1);
        if (added[k] != is_inside * value)
            fail_msg("element %ld, %ld, %ld is wrong", z, y, x);
        expected += added[k];
    }
    assert_ok(sley_get(&found, total));
    assert_int_equal(found, expected);
    free(added);
    destroy_all(a, to, total);
}

/* The first shapes get variants for the strides of `a`, which are never those of `to`, and the last is one too many. */
TEST(a_large_stencil_is_right_for_any_number_of_shapes)
{
    const sley_index depth = scaled(164), rows = scaled(160);
    for (sley_index columns = scaled(160), shape = 0; shape < 4; shape++, columns += 2) {
        const sley_array a = numbers(sley_type_of(int), sley_dims(depth + 6, rows + 6, columns), false);
        const sley_array to = numbers(sley_type_of(int), sley_dims(depth, rows, columns), false);
        assert_ok(long_star(to.extent, to, a));
        int *const added = growth_of(to);
        for (sley_index k = 0, plane = (rows + 6) * columns; k < sley_count(to); k += 7) {
            const sley_index from = k / (rows * columns) * plane + k % (rows * columns);
            int value = 0;
            for (int r = 1; r <= 6; r++)
                value += r * number_at(from + r * plane) - number_at(from + r * columns);
            if (added[k] != value)
                fail_msg("with rows of %jd, element %jd is wrong", columns, k);
        }
        free(added);
        destroy_all(a, to);
    }
}

TEST(a_short_last_axis_is_a_constant)
{
    const sley_index count = scaled(140003);
    for (sley_index length = 2; length <= 5; length++) {
        const sley_array pixels = numbers(sley_type_of(uint8_t), sley_dims(count, length), false);
        const sley_array sums = numbers(sley_type_of(int), sley_dims(count), false);
        const sley_array a = numbers(sley_type_of(int), pixels.extent, false), to = numbers(a.type, a.extent, false);
        const sley_index first = length == 3 ? 8 : length;
        assert_ok(weigh_channels(sums.extent, sums, pixels));
        assert_ok(sley_launch_at(add_position, sley_dims(first, 0), sley_dims(count - first, length), to, a));
        int *const weighed = growth_of(sums), *const added = growth_of(to);
        for (sley_index k = 0; k < count * length; k++) {
            const sley_index i = k / length, c = k % length;
            weighed[i] -= (int)(c + 1) * number_at(k);
            if (added[k] != (i < first ? 0 : number_at(k) + 10 * i + c) || (c == length - 1 && weighed[i] != 0))
                fail_msg("with rows of %ld, element %ld, %ld is wrong", length, i, c);
        }
        free(weighed);
        free(added);
        destroy_all(pixels, sums, a, to);
    }
}

TEST(elements_that_are_loaded_ahead_are_updated_once)
{
    const sley_index rows = scaled(255), columns = 4 * rows;
    const sley_array own = numbers(sley_type_of(double), sley_dims(rows, columns + 1), false);
    const sley_array shared = numbers(own.type, sley_dims(rows, 2 * columns + 1), false), total = sley_create(double);
    double found, expected = 0;
    assert_ok(update_in_place(sley_dims(rows, columns), own, shared, total));
    int *const to_own = growth_of(own), *const to_shared = growth_of(shared);
    for (sley_index k = 0; k < rows * columns; k++) {
        const sley_index at = k + k / columns, beside = k + k / columns * (columns + 1);
        if (to_own[at] != number_at(beside) + 1 || to_shared[beside] != 0 ||
            to_shared[beside + columns] != number_at(at) + to_own[at])
            fail_msg("element %jd, %jd is wrong", k / columns, k % columns);
        expected += number_at(at);
    }
    assert_ok(sley_get(&found, total));
    assert_true(found == expected);
    free(to_own);
    free(to_shared);
    destroy_all(own, shared, total);
}

TEST(a_fused_kernel_loads_ahead_too)
{
    const sley_array a = numbers(sley_type_of(double), sley_dims(scaled(1023), scaled(513)), false);
    const sley_array to = numbers(a.type, a.extent, false);
    sley_sequence twice;
    assert_ok(sley_begin_sequence());
    assert_ok(add_reals(a.extent, to, a));
    assert_ok(add_reals(a.extent, to, a));
    assert_ok(sley_end_sequence(&twice));
    assert_ok(sley_replay(twice));
    int *const added = growth_of(to);
    for (sley_index k = 0; k < sley_count(to); k++)
        if (added[k] != 2 * number_at(k))
            fail_msg("element %jd is wrong", k);
    free(added);
    assert_ok(sley_destroy_sequence(&twice));
    destroy_all(a, to);
}

/* The CPU goes down such planes in strips, the last of which is narrower here. */
TEST(column_major_planes_have_each_index_once)
{
    const sley_index planes = 3, rows = scaled(331), columns = scaled(204);
    const sley_array stored = sley_zeros(int, planes, columns, rows), view = sley_permute(stored, sley_dims(0, 2, 1));
    int *const host = allocate(4 * sley_count(view));
    assert_ok(sley_launch_at(add_place, sley_dims(0, 2, 1), sley_dims(planes, rows - 2, columns - 1), view));
    assert_ok(sley_download(host, sley_count(stored), stored));
    for (sley_index k = 0; k < sley_count(view); k++) {
        const sley_index z = k / rows / columns, y = k % rows, x = k / rows % columns;
        assert_int_equal(host[k], y >= 2 && x >= 1 ? 1 + z + 3 * y + 1000 * x : 0);
    }
    free(host);
    destroy_all(stored);
}

RUN_TESTS(CASE(column_major_planes_have_each_index_once), CASE(a_fused_kernel_loads_ahead_too),
          CASE(elements_that_are_loaded_ahead_are_updated_once), CASE(the_interior_and_the_border_agree_with_plain_c),
          CASE(a_thread_takes_several_planes), CASE(a_large_stencil_is_right_for_any_number_of_shapes),
          CASE(a_short_last_axis_is_a_constant))
