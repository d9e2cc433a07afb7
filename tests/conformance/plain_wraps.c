/* A plain wrap agrees with the program's memory after every call, and `out` keeps what a kernel doesn't write. */
#include "common_kernels.h"
#include "support.h"

#include <sley/dlpack.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(average_inside, (i), out(int, 1, to), in(int, 1, from))
    {
        if (i == 0 || i == sley_size(from, 0) - 1)
            return;
        sley_at(to, i) = (sley_at(from, i - 1) + sley_at(from, i + 1)) / 2;
    }

    SLEY_KERNEL(double_in_place, (i), out(int, 1, cells))
    {
        sley_at(cells, i) = 2 * sley_at(cells, i);
    }

    SLEY_KERNEL(set_x, (i), out(sley_int2, 1, points))
    {
        sley_at(points, i).x = 9;
    }

    SLEY_TILE_KERNEL(number_tiles, (t), (2), out(int, 1, cells))
    {
        sley_phase(x) {
            if (x == 0)
                sley_at(cells, t) = 7;
        }
    }

    SLEY_KERNEL(add_up, (i), sum(int, total), in(int, 1, cells))
    {
        sley_contribute(total, sley_at(cells, i));
    }

    SLEY_RECORD(pair, 4, field(int, first), field(short, second))

    SLEY_KERNEL(add_fields, (i), each(pair, one))
    {
        sley_field(one, first) += sley_field(one, second);
    }
)
/* clang-format on */

#define assert_host(host, ...) \
    assert_memory_equal(host, ((const int[]){__VA_ARGS__}), sizeof((const int[]){__VA_ARGS__}))

TEST(each_launch_sees_the_programs_writes_and_leaves_its_own)
{
    int host[3] = {1, 2, 3}, total = -1;
    sley_array a = sley_wrap(host, 3), sum = sley_wrap(&total);
    forget_moves();
    assert_ok(increase(a.extent, a, 10));
    assert_host(host, 11, 12, 13);
    assert_moved(12, 12);
    host[1] = 100;
    assert_ok(add_up(a.extent, sum, a));
    assert_int_equal(total, 124);
    assert_moved(12, 4);
    assert_ok(add_up(sley_dims(0), sum, a));
    assert_int_equal(total, 0);
    host[0] = 5;
    forget_moves();
    assert_ok(sley_update_host(a));
    assert_ok(sley_host_changed(a));
    destroy_all(a, sum);
    assert_moved(0, 0);
    assert_host(host, 5, 100, 13);
}

TEST(the_program_may_write_what_a_queued_kernel_reads)
{
    static int host[1 << 17];
    sley_queue other;
    sley_array from = sley_wrap(host, LENGTH(host)), to = sley_create(int, 2, LENGTH(host));
    assert_ok(sley_create_queue(&other));
    for (int k = 0; k < 2; k++) {
        host[LENGTH(host) - 1] = k + 1;
        assert_ok(sley_use_queue(k ? other : (sley_queue){0}));
        assert_ok(twice(from.extent, sley_project(to, k), from));
    }
    host[LENGTH(host) - 1] = 0;
    assert_ints(sley_project(sley_transpose(to), LENGTH(host) - 1), 2, 4);
    assert_ok(sley_use_queue((sley_queue){0}));
    assert_ok(sley_destroy_queue(&other));
    destroy_all(from, to);
}

TEST(fills_copies_and_algorithms_keep_it_in_step)
{
    int host[4] = {0}, one = 8;
    double reals[4] = {0};
    sley_array a = sley_wrap(host, 4), b = sley_wrap(reals, 4), owned = counting(sley_dims(4));
    assert_ok(sley_fill(a, 6));
    assert_host(host, 6, 6, 6, 6);
    assert_ok(sley_copy(a, sley_slice(owned, 0, 3, 4, -1)));
    assert_host(host, 3, 2, 1, 0);
    host[1] = 9;
    assert_ok(sley_copy(owned, a));
    assert_ok(sley_copy(b, owned));
    assert_true(reals[0] == 3 && reals[1] == 9);
    host[2] = 5;
    assert_ok(sley_sort(a));
    assert_host(host, 0, 3, 5, 9);
    assert_ok(sley_set(a, &one, 0));
    host[3] = 1;
    assert_ok(sley_get(&one, a, 3));
    assert_true(one == 1 && host[0] == 8);
    assert_ok(sley_copy(owned, sley_broadcast(sley_project(a, 2), owned.extent)));
    assert_ok(sley_append(&owned, a));
    assert_ints(owned, 5, 5, 5, 5, 8, 3, 5, 1);
    destroy_all(a, b, owned);
}

TEST(each_replay_does_too)
{
    int from[2] = {1, 2}, to[2] = {0}, filled[2] = {0};
    sley_array a = sley_wrap(from, 2), b = sley_wrap(to, 2), c = sley_wrap(filled, 2);
    sley_sequence steps;
    assert_ok(sley_begin_sequence());
    assert_ok(twice(a.extent, b, a));
    assert_ok(sley_fill(c, 4));
    assert_ok(sley_copy(sley_project(c, 0), sley_project(b, 1)));
    assert_ok(sley_end_sequence(&steps));
    assert_host(to, 0, 0);
    for (int round = 0; round < 3; round++) {
        from[1] = filled[1] = 10 + round;
        assert_ok(sley_replay(steps));
        assert_host(to, 2, 20 + 2 * round);
        assert_host(filled, 20 + 2 * round, 4);
    }
    assert_ok(sley_destroy_sequence(&steps));
    destroy_all(a, b, c);
}

TEST(any_view_moves_its_own_elements_and_no_others)
{
    enum { SIDE = 8 };
    int host[SIDE * SIDE] = {0}, model[SIDE * SIDE] = {0};
    sley_array a = sley_wrap(host, SIDE, SIDE);
    for (int step = 0; step < 60; step++) {
        const sley_array view = random_view(a, sley_dims(1 + random_below(4), 1 + random_below(4)));
        const sley_index changed = random_below(LENGTH(host));
        host[changed] = model[changed] = -step;
        forget_moves();
        assert_ok(mark(view.extent, view, step));
        assert_moved(0, sizeof(int) * (uint64_t)sley_count(view));
        for (sley_index k = 0; k < sley_count(view); k++)
            model[position_of(view, k)] = step;
        assert_memory_equal(host, model, sizeof host);
    }
    assert_ok(sley_destroy(&a));
}

TEST(records_and_their_fields_are_written_back)
{
    struct {
        int first[4];
        short second[4], padding[4];
    } blocks[2] = {{{1, 2, 3, 4}, {10, 20, 30, 40}, {0}}, {{5, 6, 7, 8}, {50, 60, 70, 80}, {0}}};
    sley_array all = sley_wrap_records(pair, blocks, 6);
    assert_ok(add_fields(all.extent, all));
    assert_host(blocks[1].first, 55, 66, 7, 8);
    blocks[0].second[3] = 1;
    assert_ok(add_fields(sley_dims(2), sley_slice(all, 0, 3, 2, 1)));
    assert_ok(increase(all.extent, sley_field_view(all, pair, first), 100));
    assert_host(blocks[0].first, 111, 122, 133, 145);
    assert_host(blocks[1].first, 205, 166, 7, 8);
    assert_ok(sley_destroy(&all));
}

TEST(a_forbidden_write_back_stops_the_launch)
{
    int host[1][1] = {{3}};
    sley_array a = sley_wrap(host, 1, 1);
    if (!on("cpu")) {
        sley_forbid_transfers(true);
        assert_fails(SLEY_ERROR_TRANSFER, "to cpu", mark(a.extent, a, 4));
        sley_forbid_transfers(false);
    }
    assert_ok(sley_destroy(&a));
    assert_int_equal(host[0][0], 3);
}

/* Does what another library would, through the span of a view with a stride of 1. */
static void write_through(const sley_span *span, sley_index index, int number)
{
    if (on("check")) {
        ((int *)span->data)[index] = number;
        return;
    }
    sley_array alias = sley_wrap_span(sley_type_of(int), span, SLEY_READ | SLEY_WRITE, NULL, NULL);
    assert_ok(sley_set(alias, &number, index));
    assert_ok(sley_destroy(&alias));
}

TEST(another_librarys_writes_and_the_programs_are_merged)
{
    if (on("cpu"))
        skip_because("the span is the program's memory");
    int host[3] = {1, 2, 3};
    sley_array a = sley_wrap(host, 3);
    sley_span span;
    assert_ok(sley_access(&span, a, SLEY_WRITE));
    write_through(&span, 0, 10);
    assert_ok(sley_wait());
    assert_host(host, 10, 2, 3);
    host[0] = 11;
    write_through(&span, 1, 20);
    assert_ok(increase(a.extent, a, 1));
    assert_host(host, 12, 21, 4);

    struct DLManagedTensorVersioned *tensor;
    assert_ok(sley_to_dlpack(&tensor, a, SLEY_READ | SLEY_WRITE, NULL));
    assert_fails(SLEY_ERROR_NOT_OWNER, "lent through DLPack", sley_make_resident(a));
    assert_ok(increase(a.extent, a, 1));
    host[0] = 0;
    write_through(&span, 2, 30);
    assert_ok(sley_destroy(&a));
    assert_host(host, 0, 22, 30);
    const struct {
        uint32_t major, minor;
        void *context;
        void (*deleter)(struct DLManagedTensorVersioned *);
    } *const head = (const void *)tensor;
    head->deleter(tensor);
}

TEST(out_keeps_what_is_not_written_and_reads_the_old_value)
{
    for (int is_resident = 0; is_resident < 2; is_resident++) {
        int host[4] = {100, 0, 0, 200};
        sley_array a = sley_wrap(host, 4), from = counting(sley_dims(4));
        if (is_resident)
            assert_ok(sley_make_resident(a));
        assert_ok(average_inside(a.extent, a, from));
        assert_ints(a, 100, 1, 2, 200);
        assert_ok(sley_host_changed(a));
        assert_ok(double_in_place(a.extent, a));
        assert_ints(a, 200, 2, 4, 400);
        host[3] = 5;
        assert_ok(sley_host_changed(a));
        assert_ok(number_tiles(a.extent, a));
        assert_ints(a, 7, 7, 4, 5);
        destroy_all(a, from);
    }
    sley_int2 points[1] = {{1, 2}};
    sley_array a = sley_wrap(points, 1);
    assert_ok(set_x(a.extent, a));
    assert_true(points[0].x == 9 && points[0].y == 2);
    assert_ok(sley_destroy(&a));
}

TEST(a_discard_spares_the_next_call_its_upload)
{
    int host[4] = {0};
    sley_array a = sley_wrap(host, 4), from = counting(sley_dims(4));
    forget_moves();
    assert_ok(sley_discard(a));
    assert_ok(average_inside(a.extent, a, from));
    assert_moved(0, 16);
    host[0] = 7;
    host[3] = 8;
    assert_ok(average_inside(a.extent, a, from));
    assert_moved(16, 16);
    assert_host(host, 7, 1, 2, 8);
    destroy_all(a, from);
}

TEST(a_wrap_becomes_resident_after_it_has_been_used)
{
    int host[2] = {1, 2};
    sley_array a = sley_wrap(host, 2);
    assert_ok(increase(a.extent, a, 1));
    host[0] = 10;
    assert_ok(sley_make_resident(sley_project(a, 1)));
    assert_ok(sley_make_resident(a));
    forget_moves();
    assert_ok(increase(a.extent, a, 1));
    assert_ok(increase(a.extent, a, 1));
    assert_moved(8, 0);
    assert_ok(sley_destroy(&a));
    assert_host(host, 12, 5);
}

RUN_TESTS(CASE(each_launch_sees_the_programs_writes_and_leaves_its_own),
          CASE(the_program_may_write_what_a_queued_kernel_reads), CASE(fills_copies_and_algorithms_keep_it_in_step),
          CASE(each_replay_does_too), CASE(any_view_moves_its_own_elements_and_no_others),
          CASE(records_and_their_fields_are_written_back), CASE(a_forbidden_write_back_stops_the_launch),
          CASE(another_librarys_writes_and_the_programs_are_merged),
          CASE(out_keeps_what_is_not_written_and_reads_the_old_value), CASE(a_discard_spares_the_next_call_its_upload),
          CASE(a_wrap_becomes_resident_after_it_has_been_used))
