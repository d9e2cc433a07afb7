/* Replays of many rounds, and temporaries. */
#include "common_kernels.h"
#include "support.h"

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(correct, (i), out(float, 1, change), in(float, 1, root), in(float, 1, square))
    {
        sley_at(change, i) = (sley_at(square, i) / sley_at(root, i) - sley_at(root, i)) / 2;
    }

    SLEY_KERNEL(apply, (i), inout(float, 1, root), in(float, 1, change), maximum(int, more))
    {
        sley_at(root, i) += sley_at(change, i);
        sley_contribute(more, sley_at(change, i) > 1e-3F || sley_at(change, i) < -1e-3F);
    }

    SLEY_KERNEL(add_orbits, (i), sum(float, total))
    {
        float x = (float)i / 7;
        while (x < 5000)
            x = x * 1.37F + 0.1F;
        sley_contribute(total, x);
    }

    SLEY_KERNEL(insist_below, (i), in(int, 1, cells), value(int, limit))
    {
        sley_assert(sley_at(cells, i) < limit);
    }
)
/* clang-format on */

static sley_sequence end_sequence(void)
{
    sley_sequence sequence;
    assert_ok(sley_end_sequence(&sequence));
    return sequence;
}

static sley_sequence record_increase(sley_array cells, int amount)
{
    assert_ok(sley_begin_sequence());
    assert_ok(increase(cells.extent, cells, amount));
    return end_sequence();
}

TEST(a_sequence_repeats_as_often_as_asked)
{
    sley_array a = counting(sley_dims(3));
    sley_sequence sequence = record_increase(a, 1);
    assert_ok(sley_replay_times(sequence, 0));
    assert_ints(a, 0, 1, 2);
    assert_ok(sley_replay_times(sequence, 101));
    assert_ints(a, 101, 102, 103);
    assert_fails(SLEY_ERROR_ARGUMENT, "is -1", sley_replay_times(sequence, -1));
    assert_ok(sley_destroy(&a));
    assert_fails(SLEY_ERROR_DESTROYED, "cells of increase", sley_replay_times(sequence, 0));
    assert_ok(sley_destroy_sequence(&sequence));
}

TEST(a_plain_wrap_moves_once_for_all_the_rounds)
{
    int host[2] = {1, 2};
    sley_array a = sley_wrap(host, 2);
    sley_sequence sequence = record_increase(a, 1);
    forget_moves();
    assert_ok(sley_replay_times(sequence, 5));
    assert_moved(8, 8);
    assert_true(host[0] == 6 && host[1] == 7);
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy(&a));
}

TEST(rounds_go_on_until_a_reduction_clears_the_flag)
{
    sley_array square = sley_create(float, 100), root = sley_create(float, 100);
    sley_array more = sley_create(int), rounds = sley_zeros(int, 1);
    float last;
    assert_ok(sley_iota(square, 1, 1));
    assert_ok(sley_fill(root, 1));
    assert_ok(sley_fill(more, 1));
    assert_ok(sley_begin_sequence());
    sley_array change = sley_create(float, 100);
    assert_ok(correct(root.extent, change, root, square));
    assert_ok(apply(root.extent, root, change, more));
    assert_ok(sley_destroy(&change));
    assert_ok(increase(rounds.extent, rounds, 1));
    sley_sequence step = end_sequence();
    assert_ok(sley_replay_while(step, more, 2));
    assert_ints(rounds, 2);
    assert_ok(sley_replay_while(step, more, 50));
    assert_ints(rounds, 7);
    assert_ok(sley_replay_while(step, more, 50));
    assert_ints(rounds, 7);
    assert_ok(sley_get(&last, root, 99));
    assert_float_equal(last, 10, 1e-5);
    assert_ok(sley_destroy_sequence(&step));
    destroy_all(square, root, more, rounds);
}

TEST(a_flag_is_any_integer_anywhere)
{
    int host[3] = {-3, -512, 0};
    sley_array cells = sley_wrap(host, 3), other = sley_create(int64_t), truth = sley_zeros(bool, 1, 1);
    sley_sequence sequence = record_increase(cells, 1);
    assert_ok(sley_replay_while(sequence, sley_project(cells, 0), INT64_MAX));
    assert_int_equal(host[2], 3);
    assert_ok(sley_replay_while(sequence, sley_project(cells, 1), (sley_index)1 << 32));
    assert_int_equal(host[2], 512);
    assert_ok(sley_fill(other, (int64_t)1 << 40));
    assert_ok(sley_replay_while(sequence, other, 4));
    assert_ok(sley_replay_while(sequence, other, 0));
    assert_ok(sley_replay_while(sequence, truth, 4));
    assert_int_equal(host[2], 516);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(cells, other, truth);
}

TEST(a_flag_may_be_copied_to_pinned_memory)
{
    sley_array count = sley_create(int, 1), pinned = sley_create_pinned(int, 1);
    *(int *)sley_host_data(pinned) = 1;
    assert_ok(sley_fill(count, -5));
    assert_ok(sley_begin_sequence());
    assert_ok(increase(count.extent, count, 1));
    assert_ok(sley_copy(pinned, count));
    sley_sequence sequence = end_sequence();
    assert_ok(sley_replay_while(sequence, pinned, 100));
    assert_ints(count, 0);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(count, pinned);
}

TEST(what_is_no_flag_is_refused)
{
    sley_array a = counting(sley_dims(2)), real = sley_zeros(float);
    sley_sequence sequence = record_increase(a, 1);
    assert_fails(SLEY_ERROR_SIZE, "a flag is one element", sley_replay_while(sequence, a, 1));
    assert_fails(SLEY_ERROR_TYPE, "holds float", sley_replay_while(sequence, real, 1));
    assert_fails(SLEY_ERROR_DESTROYED, "argument flag", sley_replay_while(sequence, (sley_array){0}, 1));
    assert_ints(a, 0, 1);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(a, real);
}

TEST(no_rounds_leave_what_a_round_would_overwrite)
{
    int host[2] = {4, 5};
    sley_array a = resident(sley_wrap(host, 2)), flag = sley_zeros(int);
    assert_ok(sley_begin_sequence());
    assert_ok(sley_fill(a, 9));
    sley_sequence sequence = end_sequence();
    assert_ok(sley_replay_while(sequence, flag, 3));
    assert_ok(sley_replay_times(sequence, 0));
    assert_ints(a, 4, 5);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(a, flag);
}

TEST(a_gpu_tests_the_flag_by_itself)
{
    if (!on("cuda") && !on("opencl"))
        skip_because("only CUDA and OpenCL have loops of their own");
    sley_array count = sley_create(int, 1);
    assert_ok(sley_fill(count, -300));
    sley_sequence sequence = record_increase(count, 1);
    const uint64_t before = sley_counter(SLEY_BYTES_TO_HOST);
    assert_ok(sley_replay_while(sequence, count, 1000));
    const bool host_has_read = sley_counter(SLEY_BYTES_TO_HOST) > before;
    assert_ints(count, 0);
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy(&count));
    if (host_has_read && on("cuda"))
        skip_because("this driver made no loop, so the host tested the flag");
    assert_false(host_has_read);
}

TEST(a_failed_assertion_ends_only_rounds_that_test_a_flag)
{
    sley_array a = sley_zeros(int, 1), flag = sley_create(int);
    assert_ok(sley_fill(flag, 1));
    assert_ok(sley_begin_sequence());
    assert_ok(increase(a.extent, a, 1));
    assert_ok(insist_below(a.extent, a, 3));
    sley_sequence sequence = end_sequence();
    assert_fails(SLEY_ERROR_CHECK, "insist_below", sley_replay_while(sequence, flag, 10));
    assert_ints(a, 3);
    assert_ok(sley_fill(a, 0));
    errors_heard = 0;
    sley_status status = sley_replay_times(sequence, 4);
    if (status == SLEY_OK)
        status = sley_wait();
    assert_int_equal(status, SLEY_ERROR_CHECK);
    assert_ints(a, 4);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(a, flag);
}

/* Each link is alive with the one before and the one after, and so can share with neither. */
TEST(temporaries_outlast_their_arrays_and_keep_apart)
{
    sley_array a = counting(sley_dims(3));
    assert_ok(sley_begin_sequence());
    sley_array link = sley_zeros(int, 3), sums = sley_create(int, 3), unused = sley_create(int, 3);
    assert_ok(sley_copy(link, a));
    for (int k = 0; k < 5; k++) {
        sley_array next = sley_create(int, 3);
        assert_ok(twice(a.extent, next, sley_slice(link, 0, 2, 3, -1)));
        assert_ok(sley_destroy(&link));
        link = next;
    }
    assert_ok(sley_scan(sums, link, SLEY_SUM));
    assert_ok(sley_copy(a, sums));
    destroy_all(link, sums, unused);
    sley_sequence sequence = end_sequence();
    sley_array later = sley_zeros(int, 3);
    assert_ok(sley_replay(sequence));
    assert_ints(a, 64, 96, 96);
    assert_ints(later, 0, 0, 0);
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(a, later);
}

/* Together the launches are large enough for a CPU's generated code, which sums in another order. */
TEST(many_small_sums_have_the_bits_of_one)
{
    if (!on("cpu"))
        skip_because("only the CPU chooses its code by a whole sequence");
    sley_array total = sley_create(float);
    for (sley_index count = 2000; count <= 6000; count += 250) {
        float alone, replayed;
        assert_ok(add_orbits(sley_dims(count), total));
        assert_ok(sley_get(&alone, total));
        assert_ok(sley_begin_sequence());
        for (int k = 0; k < 100; k++)
            assert_ok(add_orbits(sley_dims(count), total));
        sley_sequence sequence = end_sequence();
        assert_ok(sley_replay(sequence));
        assert_ok(sley_get(&replayed, total));
        assert_memory_equal(&replayed, &alone, sizeof alone);
        assert_ok(sley_destroy_sequence(&sequence));
    }
    destroy_all(total);
}

RUN_TESTS(CASE(many_small_sums_have_the_bits_of_one), CASE(a_sequence_repeats_as_often_as_asked),
          CASE(a_plain_wrap_moves_once_for_all_the_rounds), CASE(rounds_go_on_until_a_reduction_clears_the_flag),
          CASE(a_flag_is_any_integer_anywhere), CASE(a_flag_may_be_copied_to_pinned_memory),
          CASE(what_is_no_flag_is_refused), CASE(no_rounds_leave_what_a_round_would_overwrite),
          CASE(a_gpu_tests_the_flag_by_itself), CASE(a_failed_assertion_ends_only_rounds_that_test_a_flag),
          CASE(temporaries_outlast_their_arrays_and_keep_apart))
