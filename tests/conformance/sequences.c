/* Recording and replay. */
#include "common_kernels.h"
#include "support.h"

SLEY_CODE(
    SLEY_KERNEL(add_up, (i), in(int, 1, cells), sum(int, total)) {
        sley_contribute(total, sley_at(cells, i));
    } SLEY_KERNEL(insist, (i), in(int, 1, cells)) { sley_assert(sley_at(cells, i) < 2); })

static sley_sequence end_sequence(void)
{
    sley_sequence sequence;
    assert_ok(sley_end_sequence(&sequence));
    return sequence;
}

TEST(a_replay_does_what_the_calls_would_have)
{
    sley_array a = counting(sley_dims(2, 2)), b = sley_zeros(int, 4), many = counting(sley_dims(10000)),
               total = sley_zeros(int);
    const sley_array flat = sley_reshape(a, sley_dims(4));
    assert_ok(sley_begin_sequence());
    assert_ok(increase(flat.extent, flat, 10));
    assert_ok(sley_copy(a, sley_transpose(a)));
    assert_ok(sley_copy(b, flat));
    assert_ok(sley_fill(sley_slice(b, 0, 0, 2, 3), 258));
    assert_fails(SLEY_ERROR_RANK, "rank", increase(a.extent, a, 1));
    assert_ok(increase(many.extent, many, 1));
    assert_ok(add_up(many.extent, many, total));
    sley_sequence sequence = end_sequence();
    assert_ints(a, 0, 1, 2, 3);

    assert_ok(sley_replay(sequence));
    assert_ints(b, 258, 12, 11, 258);
    assert_ints(total, 50005000);
    assert_ok(sley_replay(sequence));
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ints(a, 20, 21, 22, 23);
    assert_ints(total, 50015000);
    destroy_all(a, b, many, total);
}

TEST(a_replay_keeps_wrapped_memory_coherent)
{
    int in[4] = {1, 2, 3, 4}, out[4] = {0};
    sley_array from = resident(sley_wrap(in, 4)), to = resident(sley_wrap(out, 4));
    forget_moves();
    assert_ok(sley_begin_sequence());
    assert_ok(twice(to.extent, to, from));
    assert_ok(increase(to.extent, to, 1));
    sley_sequence sequence = end_sequence();
    assert_moved(0, 0);
    assert_ok(sley_replay(sequence));
    assert_moved(16, 0);
    in[2] = 50;
    assert_ok(sley_host_changed(sley_project(from, 2)));
    assert_ok(sley_replay(sequence));
    assert_ok(sley_update_host(to));
    assert_moved(4, 16);
    assert_memory_equal(out, ((const int[]){3, 5, 101, 9}), sizeof out);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(from, to);
}

TEST(a_sequence_copies_to_and_from_pinned_arrays)
{
    sley_array in = sley_create_pinned(int, 2), out = sley_create_pinned(int, 2), a = sley_create(int, 2);
    int *const given = sley_host_data(in), *const got = sley_host_data(out);
    assert_ok(sley_begin_sequence());
    assert_ok(sley_copy(sley_slice(a, 0, 1, 2, -1), in));
    assert_ok(increase(a.extent, a, 1));
    assert_ok(sley_copy(out, a));
    if (!on("cpu"))
        assert_fails(SLEY_ERROR_SEQUENCE, "straight to or from the host", increase(out.extent, out, 1));
    sley_sequence sequence = end_sequence();
    forget_moves();
    for (int round = 0; round < 3; round++) {
        assert_ok(sley_update_host(in));
        given[0] = round, given[1] = 10 * round;
        assert_ok(sley_replay(sequence));
        assert_ok(sley_update_host(out));
        assert_true(got[0] == 10 * round + 1 && got[1] == round + 1);
        assert_moved(8, 8);
    }
    sley_forbid_transfers(true);
    if (!on("cpu"))
        assert_fails(SLEY_ERROR_TRANSFER, "8 bytes", sley_replay(sequence));
    sley_forbid_transfers(false);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(in, out, a);
}

TEST(replays_are_ordered_with_other_queues)
{
    enum { ARRAYS = 40 }; /* more than a launch can have */
    sley_array arrays[ARRAYS];
    sley_queue queue;
    for (int k = 0; k < ARRAYS; k++)
        arrays[k] = sley_zeros(int, 1);
    assert_ok(sley_begin_sequence());
    for (int k = 1; k < ARRAYS; k++)
        assert_ok(sley_copy(arrays[k], arrays[k - 1]));
    sley_sequence sequence = end_sequence();
    assert_ok(sley_create_queue(&queue));
    assert_ok(write_slowly(sley_dims(1), arrays[0], 9, 300000));
    assert_ok(sley_use_queue(queue));
    assert_ok(sley_replay(sequence));
    assert_ok(sley_use_device(NULL));
    assert_ints(arrays[ARRAYS - 1], 9);
    assert_ok(sley_destroy_queue(&queue));
    assert_ok(sley_destroy_sequence(&sequence));
    for (int k = 0; k < ARRAYS; k++)
        assert_ok(sley_destroy(&arrays[k]));
}

TEST(an_array_that_has_gone_or_moved_stops_the_whole_replay)
{
    sley_array a = sley_zeros(int, 2), b = sley_zeros(int, 2);
    assert_ok(sley_set_label(b, "speeds"));
    assert_ok(sley_begin_sequence());
    assert_ok(increase(a.extent, a, 1));
    assert_ok(increase(b.extent, b, 1));
    sley_sequence sequence = end_sequence(), stale = sequence;
    assert_ok(sley_resize(&b, 1));
    assert_fails(SLEY_ERROR_RANGE, "argument cells of increase ('speeds') reaches", sley_replay(sequence));
    assert_ok(sley_resize(&b, 3));
    assert_ok(sley_replay(sequence));
    assert_ok(sley_resize(&b, 100000));
    assert_fails(SLEY_ERROR_SEQUENCE, "('speeds') has moved", sley_replay(sequence));
    assert_ok(sley_destroy(&b));
    assert_fails(SLEY_ERROR_DESTROYED, "argument cells of increase has been destroyed", sley_replay(sequence));
    assert_ints(a, 1, 1);
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy_sequence(&sequence));
    assert_fails(SLEY_ERROR_DESTROYED, "the sequence has been destroyed", sley_replay(stale));
    assert_ok(sley_destroy(&a));
}

TEST(what_a_sequence_cannot_hold_is_refused)
{
    sley_array a = sley_zeros(int, 2);
    sley_sequence sequence;
    sley_span span;
    int one;
    assert_fails(SLEY_ERROR_SEQUENCE, "has not begun", sley_end_sequence(&sequence));
    assert_ok(sley_begin_sequence());
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_begin_sequence());
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_get(&one, a, 0));
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_resize(&a, 5));
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_access(&span, a, SLEY_READ));
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_discard(a));
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_wait());
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_wait_for(sley_mark()));
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_use_device("cpu"));
    sequence = end_sequence();
    assert_ok(sley_replay(sequence));
    assert_ok(sley_use_device(on("cpu") ? "check" : "cpu"));
    assert_fails(SLEY_ERROR_SEQUENCE, "was recorded for", sley_replay(sequence));
    assert_ok(sley_use_device(NULL));
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy(&a));
}

static sley_status replay_and_wait(sley_sequence sequence)
{
    const sley_status status = sley_replay(sequence);
    return status == SLEY_OK ? sley_wait() : status;
}

TEST(an_assertion_fails_in_the_replay_that_breaks_it)
{
    sley_array a = sley_zeros(int, 1);
    assert_ok(sley_begin_sequence());
    assert_ok(insist(a.extent, a));
    assert_ok(increase(a.extent, a, 2));
    sley_sequence sequence = end_sequence();
    assert_ok(replay_and_wait(sequence));
    assert_fails(SLEY_ERROR_CHECK, "kernel insist", replay_and_wait(sequence));
    assert_ints(a, 4);
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy(&a));
}

TEST(a_copy_between_host_arrays_is_recorded_like_any_other)
{
    int first[2] = {1, 2}, last[2] = {0};
    sley_array from = sley_wrap(first, 2), pinned = sley_create_pinned(int, 2), to = sley_wrap(last, 2),
               a = sley_zeros(int, 2);
    int *const host = sley_host_data(pinned);
    host[0] = 0;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_copy(pinned, from));
    assert_ok(sley_copy(a, pinned));
    assert_ok(sley_copy(to, pinned));
    sley_sequence sequence = end_sequence();
    assert_int_equal(host[0], 0);
    first[0] = 7;
    assert_ok(sley_host_changed(from));
    assert_ok(sley_replay(sequence));
    assert_ints(pinned, 7, 2);
    assert_ints(a, 7, 2);
    assert_ints(to, 7, 2);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(from, pinned, to, a);
}

TEST(a_pinned_arrays_past_does_not_change_what_is_recorded)
{
    sley_array pinned = sley_create_pinned(int, 2), a = counting(sley_dims(2));
    const int *const host = sley_host_data(pinned);
    assert_ok(twice(pinned.extent, pinned, a));
    assert_ok(sley_begin_sequence());
    assert_ok(sley_copy(a, pinned));
    assert_ok(increase(a.extent, a, 1));
    assert_ok(sley_copy(pinned, a));
    if (!on("cpu")) {
        assert_fails(SLEY_ERROR_SEQUENCE, "straight to or from the host", sley_fill(pinned, 0));
        assert_fails(SLEY_ERROR_SEQUENCE, "straight to or from the host",
                     sley_copy(sley_slice(pinned, 0, 1, 2, -1), a));
    }
    sley_sequence sequence = end_sequence();
    assert_ok(sley_replay(sequence));
    assert_ok(sley_wait());
    assert_true(host[0] == 1 && host[1] == 3);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(pinned, a);
}

TEST(a_replay_uploads_nothing_that_it_overwrites_first)
{
    int host[6] = {0};
    sley_array scratch = resident(sley_wrap(host, 6)), a = sley_zeros(int, 2);
    assert_ok(sley_begin_sequence());
    assert_ok(sley_fill(sley_slice(scratch, 0, 0, 2, 1), 3));
    assert_ok(sley_fill(sley_slice(scratch, 0, 2, 2, 1), 4));
    assert_ok(twice(a.extent, a, sley_slice(scratch, 0, 1, 2, 1)));
    assert_ok(increase(a.extent, sley_slice(scratch, 0, 2, 2, 1), 1));
    assert_ok(increase(a.extent, sley_slice(scratch, 0, 4, 2, 1), 1));
    sley_sequence sequence = end_sequence();
    forget_moves();
    assert_ok(sley_replay(sequence));
    assert_moved(8, 0);
    assert_ints(a, 6, 8);
    assert_ints(scratch, 3, 3, 5, 5, 1, 1);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(scratch, a);
}

TEST(a_replay_uploads_what_one_call_both_reads_and_overwrites)
{
    int host[2][4] = {{1, 2, 3, 4}, {1, 2, 3, 4}};
    sley_array square = resident(sley_wrap(host[0], 2, 2)), row = sley_wrap(host[1], 4);
    assert_ok(sley_begin_sequence());
    assert_ok(sley_copy(square, sley_transpose(square)));
    assert_ok(twice(row.extent, row, row));
    sley_sequence sequence = end_sequence();
    assert_ok(sley_replay(sequence));
    assert_ints(square, 1, 3, 2, 4);
    assert_ints(row, 2, 4, 6, 8);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(square, row);
}

TEST(waiting_for_all_reports_another_queues_failed_assertion)
{
    if (on("cpu"))
        skip_because("on the CPU the launch itself reports it");
    sley_array a = sley_zeros(int, 1);
    sley_queue queue;
    assert_ok(sley_create_queue(&queue));
    assert_ok(sley_use_queue(queue));
    assert_ok(increase(a.extent, a, 2));
    assert_ok(insist(a.extent, a));
    assert_ok(sley_use_device(NULL));
    assert_fails(SLEY_ERROR_CHECK, "kernel insist", sley_wait_all());
    assert_ok(sley_destroy_queue(&queue));
    assert_ok(sley_destroy(&a));
}

TEST(calls_that_leave_the_current_queue_alone_work_while_recording)
{
    sley_queue current, other;
    double seconds = -1;
    assert_ok(sley_create_queue(&current));
    assert_ok(sley_use_queue(current));
    const sley_event earlier = sley_mark();
    assert_ok(sley_begin_sequence());
    assert_ok(sley_wait_for(earlier));
    assert_ok(sley_elapsed(&seconds, earlier, earlier));
    assert_true(seconds == 0);
    assert_ok(sley_trim());
    assert_ok(sley_create_queue(&other));
    assert_ok(sley_destroy_queue(&other));
    assert_fails(SLEY_ERROR_SEQUENCE, "being recorded", sley_destroy_queue(&current));
    sley_cancel_sequence();
    assert_int_equal(sley_current_queue().id, current.id);
    assert_ok(sley_destroy_queue(&current));
    assert_ok(sley_use_device(NULL));
}

TEST(a_cancelled_recording_runs_nothing)
{
    sley_array a = counting(sley_dims(2));
    sley_sequence sequence;
    sley_cancel_sequence();
    assert_false(sley_is_recording());
    assert_ok(sley_begin_sequence());
    assert_true(sley_is_recording());
    assert_ok(sley_fill(a, 5));
    sley_cancel_sequence();
    assert_false(sley_is_recording());
    assert_fails(SLEY_ERROR_SEQUENCE, "has not begun", sley_end_sequence(&sequence));
    assert_ints(a, 0, 1);
    assert_ok(sley_destroy(&a));
}

TEST(an_array_destroyed_while_recording_fails_the_end)
{
    sley_array a = sley_zeros(int, 2);
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(increase(a.extent, a, 1));
    assert_ok(sley_destroy(&a));
    assert_fails(SLEY_ERROR_DESTROYED, "argument cells of increase has been destroyed", sley_end_sequence(&sequence));
    assert_true(sequence.id == 0 && !sley_is_recording());
}

TEST(an_array_may_shrink_around_a_recorded_view)
{
    sley_array a = sley_zeros(int, 8);
    assert_ok(sley_begin_sequence());
    assert_ok(sley_fill(sley_slice(a, 0, 0, 2, 1), 1));
    sley_sequence sequence = end_sequence();
    assert_ok(sley_resize(&a, 3));
    assert_ok(sley_replay(sequence));
    assert_ints(a, 1, 1, 0);
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy(&a));
}

TEST(an_array_made_while_recording_is_zeroed_then_and_by_each_replay)
{
    sley_array entries;
    assert_ok(sley_begin_sequence());
    sley_array a = sley_zeros(int, 2);
    sley_log events = sley_create_log(int, 2);
    assert_ok(increase(a.extent, a, 1));
    sley_sequence sequence = end_sequence();
    assert_ints(a, 0, 0);
    assert_ok(sley_read_log(&entries, events));
    assert_int_equal(sley_count(entries), 0);
    assert_ok(sley_replay(sequence));
    assert_ok(sley_replay(sequence));
    assert_ints(a, 1, 1);
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy_log(&events));
    assert_ok(sley_destroy(&a));
}

RUN_TESTS(CASE(a_replay_does_what_the_calls_would_have), CASE(a_replay_keeps_wrapped_memory_coherent),
          CASE(a_sequence_copies_to_and_from_pinned_arrays), CASE(replays_are_ordered_with_other_queues),
          CASE(an_array_that_has_gone_or_moved_stops_the_whole_replay), CASE(what_a_sequence_cannot_hold_is_refused),
          CASE(an_assertion_fails_in_the_replay_that_breaks_it),
          CASE(a_copy_between_host_arrays_is_recorded_like_any_other),
          CASE(a_pinned_arrays_past_does_not_change_what_is_recorded),
          CASE(a_replay_uploads_nothing_that_it_overwrites_first),
          CASE(a_replay_uploads_what_one_call_both_reads_and_overwrites),
          CASE(waiting_for_all_reports_another_queues_failed_assertion),
          CASE(calls_that_leave_the_current_queue_alone_work_while_recording), CASE(a_cancelled_recording_runs_nothing),
          CASE(an_array_destroyed_while_recording_fails_the_end), CASE(an_array_may_shrink_around_a_recorded_view),
          CASE(an_array_made_while_recording_is_zeroed_then_and_by_each_replay))
