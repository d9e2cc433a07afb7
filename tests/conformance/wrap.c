/* Wrapping host memory, and what a resident wrap moves, and when. plain_wraps.c has the default. */
#include "common_kernels.h"
#include "support.h"

TEST(data_moves_once_and_only_when_needed)
{
    int host[4] = {1, 2, 3, 4};
    forget_moves();
    sley_array a = resident(sley_wrap(host, 4));
    assert_moved(0, 0);
    assert_ok(increase(a.extent, a, 10));
    assert_ok(increase(a.extent, a, 10));
    assert_moved(16, 0);
    assert_int_equal(host[0], on("cpu") ? 21 : 1);
    assert_ok(sley_update_host(a));
    assert_ok(sley_update_host(a));
    assert_moved(0, 16);
    assert_int_equal(host[3], 24);
    assert_ok(increase(a.extent, a, 1));
    assert_ok(sley_destroy(&a));
    assert_moved(0, 16);
    assert_int_equal(host[3], 25);
}

TEST(only_the_stale_part_moves)
{
    int host[3][4] = {{0}}, one;
    sley_array a = resident(sley_wrap(host, 3, 4)), all = sley_reshape(a, sley_dims(12));
    forget_moves();
    assert_ok(increase(sley_dims(4), sley_project(a, 1), 1));
    assert_moved(16, 0);
    assert_ok(increase(all.extent, all, 1));
    assert_moved(32, 0);
    assert_ok(sley_get(&one, a, 1, 2));
    assert_moved(0, 4);
    assert_ok(sley_update_host(sley_project(a, 1)));
    assert_moved(0, 12);
    host[1][0] = 50;
    assert_ok(sley_host_changed(sley_section(a, sley_dims(1, 0), sley_dims(1, 1))));
    assert_ok(increase(all.extent, all, 1));
    assert_moved(4, 0);
    assert_ints(a, 2, 2, 2, 2, 51, 3, 3, 3, 2, 2, 2, 2);
    assert_ok(sley_destroy(&a));
}

TEST(a_changed_column_keeps_the_devices_newer_neighbours)
{
    int host[3][2] = {{0}};
    sley_array a = resident(sley_wrap(host, 3, 2)), all = sley_reshape(a, sley_dims(6));
    assert_ok(increase(all.extent, all, 1));
    for (int y = 0; y < 3; y++)
        host[y][0] = 10 * y;
    assert_ok(sley_host_changed(sley_slice(a, 1, 0, 1, 1)));
    assert_ok(increase(all.extent, all, 1));
    assert_ints(a, 1, 2, 11, 2, 21, 2);
    assert_ok(sley_destroy(&a));
}

TEST(a_view_of_very_many_runs_moves_only_its_elements)
{
    enum { ROWS = 4, COLUMNS = 1 << 20 };
    static int host[ROWS][COLUMNS];
    sley_array a = resident(sley_wrap(host, ROWS, COLUMNS));
    const sley_array even = sley_slice(a, 1, 0, COLUMNS / 2 - 1, 2);
    forget_moves();
    assert_ok(sley_fill(even, 1));
    assert_moved(on("check") ? 4L * ROWS * (COLUMNS - 3) : 0, 0); /* which keeps its snapshots by ranges */
    for (int y = 0; y < ROWS; y++)
        for (int x = 1; x < COLUMNS - 2; x += 2)
            host[y][x] = 7;
    assert_ok(sley_host_changed(sley_slice(a, 1, 1, COLUMNS / 2 - 1, 2)));
    assert_ok(sley_destroy(&a));
    assert_memory_equal(host[1], ((const int[]){1, 7, 1, 7}), 4 * sizeof(int));
}

TEST(out_skips_the_upload_only_when_the_launch_covers_it)
{
    int host[3][3] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}};
    sley_array a = resident(sley_wrap(host, 3, 3));
    assert_ok(sley_launch_at(mark, sley_dims(1, 1), sley_dims(1, 1), a, 5));
    assert_ints(a, 1, 1, 1, 1, 5, 1, 1, 1, 1);
    assert_ok(sley_host_changed(a));
    assert_ok(mark(sley_dims(2, 2), sley_section(a, sley_dims(0, 0), sley_dims(2, 2)), 6));
    assert_ints(a, 6, 6, 1, 6, 6, 1, 1, 1, 1);
    assert_ok(sley_host_changed(a));
    forget_moves();
    assert_ok(mark(a.extent, a, 7));
    assert_moved(0, 0);
    assert_ok(sley_destroy(&a));
    assert_int_equal(host[2][2], 7);
}

TEST(discarded_contents_never_move)
{
    int host[2][2] = {{1, 2}, {3, 4}};
    sley_array a = resident(sley_wrap(host, 2, 2));
    forget_moves();
    assert_ok(sley_discard(a));
    assert_ok(sley_launch_at(mark, sley_dims(1, 0), sley_dims(1, 2), a, 9));
    assert_ok(sley_discard(sley_project(a, 0)));
    assert_ok(sley_destroy(&a));
    assert_moved(0, 8);
    assert_memory_equal(host, ((const int[]){1, 2, 9, 9}), sizeof host);
}

TEST(const_memory_is_read_only)
{
    static const int table[3] = {1, 2, 3};
    const int one = 1;
    sley_array a = sley_wrap(table, 3), again = sley_wrap(table + 1, 2), result = sley_create(int, 3);
    assert_ok(sley_status_of(again));
    assert_fails(SLEY_ERROR_READ_ONLY, "read-only memory", sley_fill(sley_transpose(a), 0));
    assert_fails(SLEY_ERROR_READ_ONLY, "read-only memory", sley_set(a, &one, 0));
    assert_fails(SLEY_ERROR_READ_ONLY, "argument cells", increase(a.extent, a, 1));
    assert_ok(twice(a.extent, result, a));
    assert_ints(result, 2, 4, 6);
    assert_ok(sley_destroy(&a));
    assert_ok(sley_destroy(&again));
    assert_ok(sley_destroy(&result));
}

TEST(bad_wraps_are_refused)
{
    _Alignas(16) int host[8] = {0};
    sley_array a = sley_wrap(host, 4), owned = sley_zeros(int, 1);
    assert_array_fails(SLEY_ERROR_OVERLAP, "already wrapped", sley_wrap(host + 3, 2));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "NULL", sley_wrap((int *)NULL, 1));
    assert_array_fails(SLEY_ERROR_SIZE, "negative", sley_wrap(host + 4, -1));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "multiple of 16",
                       sley_wrap_as(sley_type_of(sley_int4), host + 5, sley_dims(0), SLEY_READ));
    assert_fails(SLEY_ERROR_ARGUMENT, "wraps no host memory", sley_update_host(owned));
    assert_fails(SLEY_ERROR_ARGUMENT, "wraps no host memory", sley_make_resident(owned));
    assert_fails(SLEY_ERROR_OVERLAP, "lies inside", sley_download(host, 4, sley_slice(a, 0, 3, 4, -1)));
    assert_ok(sley_destroy(&a));
    assert_ok(sley_destroy(&owned));
}

TEST(wraps_overlap_only_if_both_are_const)
{
    enum { BYTES = 4000, SLOTS = 300 };
    static char host[BYTES];
    static struct {
        sley_array array;
        sley_index begin, end;
        bool writable;
    } live[SLOTS];
    for (int round = 0; round < 5000; round++) {
        const sley_index slot = random_below(SLOTS), begin = random_below(BYTES - 20),
                         end = begin + 1 + random_below(20);
        const bool writable = random_below(2);
        bool allowed = true;
        assert_ok(sley_destroy(&live[slot].array));
        for (int k = 0; k < SLOTS; k++)
            allowed &= !(sley_valid(live[k].array) && live[k].begin < end && begin < live[k].end &&
                         (writable || live[k].writable));
        live[slot].array =
            writable ? sley_wrap(host + begin, end - begin) : sley_wrap((const char *)host + begin, end - begin);
        live[slot].begin = begin;
        live[slot].end = end;
        live[slot].writable = writable;
        assert_int_equal(sley_valid(live[slot].array), allowed);
    }
    for (int k = 0; k < SLOTS; k++)
        assert_ok(sley_destroy(&live[k].array));
}

static void random_step(sley_array view, int *host, int *model)
{
    const int action = (int)random_below(5), number = (int)random_below(100);
    const sley_index count = sley_count(view);
    if (action == 0)
        assert_ok(increase(view.extent, view, number));
    else if (action == 1)
        assert_ok(sley_fill(view, number));
    else if (action == 2)
        assert_ok(sley_set(view, &number, 0));
    else if (action == 3)
        assert_ok(sley_update_host(view));

    for (sley_index k = 0; k < (action == 2 ? 1 : count); k++) {
        const sley_index at = position_of(view, k);
        if (action == 3)
            assert_int_equal(host[at], model[at]);
        else
            model[at] = action == 0 ? model[at] + number : number;
        if (action == 4)
            host[at] = number;
    }
    if (action == 4)
        assert_ok(sley_host_changed(view));
}

TEST(random_uses_from_every_device_match_a_model)
{
    enum { COUNT = 60 };
    int host[COUNT] = {0}, model[COUNT] = {0};
    const char *const devices[] = {sley_device_name(), sley_device_name(), "cpu", "check"};
    sley_array a = resident(sley_wrap(host, COUNT));
    for (int step = 0; step < 3000; step++) {
        assert_ok(sley_use_device(devices[random_below(LENGTH(devices))]));
        random_step(random_view(a, sley_dims(1 + random_below(COUNT / 2))), host, model);
    }
    assert_ok(sley_use_device(NULL));
    assert_ok(sley_destroy(&a));
    assert_memory_equal(host, model, sizeof host);
}

TEST(a_tall_column_moves_alone_and_once)
{
    enum { ROWS = 5000, COLUMN_BYTES = 4 * ROWS };
    static int host[ROWS][3];
    sley_array a = resident(sley_wrap(host, ROWS, 3));
    const sley_array x = sley_project(sley_transpose(a), 0), y = sley_project(sley_transpose(a), 1);
    forget_moves();
    for (int step = 0; step < 3; step++) {
        assert_ok(increase(x.extent, x, 1));
        assert_ok(increase(y.extent, y, 2));
    }
    assert_moved(2L * COLUMN_BYTES, 0);
    assert_ok(sley_update_host(x));
    assert_moved(0, COLUMN_BYTES);
    host[7][0] = 50;
    assert_ok(sley_host_changed(x));
    assert_ok(increase(x.extent, x, 1));
    assert_moved(COLUMN_BYTES, 0);
    host[9][0] = host[9][1] = 60;
    assert_ok(sley_host_changed(sley_project(a, 9)));
    assert_ok(sley_destroy(&a));
    assert_memory_equal(host[7], ((const int[]){51, 6, 0, 4, 6, 0, 60, 60, 0}), 9 * sizeof(int));
}

/* Steps of 2 to 6 give views that are kept whole, and that overlap each other in every way. */
TEST(random_uses_of_long_strided_views_match_a_model)
{
    enum { COUNT = 30000 };
    static int host[COUNT], model[COUNT];
    if (on("check"))
        skip_because("the checking device keeps no view whole");
    const char *const devices[] = {sley_device_name(), sley_device_name(), "cpu"};
    sley_array a = {0};
    for (int step = 0; step < 1500; step++) {
        if (step % 30 == 0) {
            assert_ok(sley_destroy(&a));
            assert_memory_equal(host, model, sizeof host);
            a = resident(sley_wrap(host, COUNT));
        }
        const sley_index stride = 1 + random_below(6), start = random_below(6);
        const sley_index count = random_below(8) ? (COUNT - 6) / stride - 300 * random_below(2) : 1 + random_below(50);
        assert_ok(sley_use_device(devices[random_below(LENGTH(devices))]));
        random_step(random_below(8) ? sley_slice(a, 0, start, count, stride) : a, host, model);
    }
    assert_ok(sley_use_device(NULL));
    assert_ok(sley_destroy(&a));
    assert_memory_equal(host, model, sizeof host);
}

TEST(the_host_waits_for_a_slow_kernel)
{
    int host[1] = {0};
    sley_array a = resident(sley_wrap(host, 1));
    assert_ok(write_slowly(a.extent, a, 7, 1000000));
    assert_ok(sley_update_host(a));
    assert_int_equal(host[0], 7);
    assert_ok(sley_destroy(&a));
}

TEST(a_read_only_view_is_not_discarded)
{
    static const int table[2] = {1, 2};
    sley_array constant = sley_wrap(table, 2), a = counting(sley_dims(2));
    assert_fails(SLEY_ERROR_READ_ONLY, "wraps read-only memory", sley_discard(constant));
    assert_fails(SLEY_ERROR_READ_ONLY, "is broadcast", sley_discard(sley_broadcast(a, sley_dims(3, 2))));
    assert_ints(a, 0, 1);
    assert_ok(sley_copy(a, constant));
    assert_ints(a, 1, 2);
    destroy_all(constant, a);
}

TEST(an_empty_view_has_a_host_address)
{
    sley_array pinned = sley_create_pinned(int, 0), wrapped = sley_wrap((int *)NULL, 0);
    assert_non_null(sley_host_data(pinned));
    assert_non_null(sley_host_data(wrapped));
    destroy_all(pinned, wrapped);
}

RUN_TESTS(CASE(data_moves_once_and_only_when_needed), CASE(only_the_stale_part_moves),
          CASE(a_changed_column_keeps_the_devices_newer_neighbours),
          CASE(a_view_of_very_many_runs_moves_only_its_elements),
          CASE(out_skips_the_upload_only_when_the_launch_covers_it), CASE(discarded_contents_never_move),
          CASE(const_memory_is_read_only), CASE(bad_wraps_are_refused), CASE(wraps_overlap_only_if_both_are_const),
          CASE(random_uses_from_every_device_match_a_model), CASE(a_tall_column_moves_alone_and_once),
          CASE(random_uses_of_long_strided_views_match_a_model), CASE(the_host_waits_for_a_slow_kernel),
          CASE(a_read_only_view_is_not_discarded), CASE(an_empty_view_has_a_host_address))
