/* Other libraries' memory and streams. An array and a queue of Sley's own stand in for theirs. */
#include "common_kernels.h"
#include "support.h"

enum { BOTH = SLEY_READ | SLEY_WRITE, SLOW = 200000 };

static void count_release(void *count)
{
    ++*(int *)count;
}

static sley_span span_of(sley_array view)
{
    sley_span span;
    assert_ok(sley_access(&span, view, BOTH));
    return span;
}

static sley_array wrap_ints(sley_span span, int use)
{
    return sley_wrap_span(sley_type_of(int), &span, use, NULL, NULL);
}

static void need_foreign_memory(void)
{
    if (on("check"))
        skip_because("no other library has memory on the checking device");
}

TEST(any_view_of_foreign_memory_is_used_in_place)
{
    need_foreign_memory();
    for (int round = 0; round < 12; round++) {
        const sley_extent extent = sley_dims(1 + random_below(40), 1 + random_below(70));
        sley_array theirs = counting(sley_dims(141, 141));
        const sley_array part = random_view(theirs, extent);
        const sley_index count = sley_count(theirs);
        int *const wanted = allocate(4 * count), released = 0;
        for (int k = 0; k < count; k++)
            wanted[k] = k;
        for (sley_index k = 0; k < sley_count(part); k++)
            wanted[position_of(part, k)] = round;

        const sley_span span = span_of(part);
        forget_moves();
        sley_array mine = sley_wrap_span(theirs.type, &span, BOTH, count_release, &released);
        assert_ok(round % 2 ? mark(extent, mine, round) : sley_fill(mine, round));
        assert_int_equal(released, 0);
        assert_ok(sley_destroy(&mine));
        assert_int_equal(released, 1);
        assert_moved(0, 0);
        check_ints(theirs, wanted, count, __FILE__, __LINE__);
        free(wanted);
        assert_ok(sley_destroy(&theirs));
    }
}

TEST(wide_accesses_allow_for_an_odd_address)
{
    enum { COUNT = 5000 };
    need_foreign_memory();
    for (int first = 1; first < 4; first++) {
        sley_array theirs = counting(sley_dims(COUNT + 4)), total = sley_create(int64_t);
        const sley_span span = span_of(sley_slice(theirs, 0, first, COUNT, 1));
        sley_array mine = on("opencl") ? wrap_ints(span, BOTH) : sley_wrap_device((int *)span.data, COUNT);
        int64_t sum;
        assert_ok(increase(mine.extent, mine, 1));
        assert_ok(sley_reduce(total, mine, SLEY_SUM));
        assert_ok(sley_get(&sum, total));
        assert_int_equal(sum, COUNT * (COUNT + 1) / 2 + first * COUNT);
        assert_ok(sley_sort_descending(mine));
        assert_ok(sley_destroy(&mine));
        assert_ints(sley_slice(theirs, 0, first - 1, 2, 1), first - 1, first + COUNT);
        assert_ints(sley_slice(theirs, 0, first + COUNT - 1, 2, 1), first + 1, first + COUNT);
        destroy_all(theirs, total);
    }
}

TEST(foreign_memory_is_finished_with_when_it_is_given_back)
{
    need_foreign_memory();
    const sley_queue usual = sley_current_queue();
    sley_queue other;
    sley_array theirs = sley_zeros(int, 3), mine = wrap_ints(span_of(theirs), BOTH);
    assert_ok(sley_create_queue(&other));
    assert_ok(sley_use_queue(other));
    assert_ok(write_slowly(sley_dims(2), mine, 7, SLOW));
    assert_ok(sley_use_queue(usual));
    assert_ok(sley_destroy(&mine));
    assert_ints(theirs, 7, 7, 0);

    mine = wrap_ints(span_of(theirs), BOTH);
    assert_ok(sley_use_device("cpu"));
    assert_ok(increase(mine.extent, mine, 1));
    assert_ok(sley_use_queue(usual));
    assert_ok(sley_destroy(&mine));
    assert_ints(theirs, 8, 8, 1);
    assert_ok(sley_destroy_queue(&other));
    assert_ok(sley_destroy(&theirs));
}

TEST(what_foreign_memory_does_not_allow_is_refused)
{
    int released = 0, on_the_host[4] = {0};
    sley_array theirs = counting(sley_dims(8));
    const sley_span span = span_of(theirs);
    if (on("check")) {
        assert_array_fails(SLEY_ERROR_UNSUPPORTED, "use sley_wrap", wrap_ints(span, BOTH));
        assert_ok(sley_destroy(&theirs));
        return;
    }
    sley_array mine = wrap_ints(span, SLEY_READ);
    assert_fails(SLEY_ERROR_READ_ONLY, "read-only", sley_fill(mine, 1));
    assert_fails(SLEY_ERROR_NOT_OWNER, "can't resize", sley_resize(&mine, 9));
    if (!on("cpu"))
        assert_fails(SLEY_ERROR_ARGUMENT, "wraps no host memory", sley_update_host(mine));
    if (!on("opencl"))
        assert_array_fails(SLEY_ERROR_OVERLAP, "already wrapped", wrap_ints(span, BOTH));
    assert_ok(sley_destroy(&mine));

    mine = wrap_ints((sley_span){span.data, 0, sley_dims(3, 2), {1, 1}, NULL}, BOTH);
    assert_ints(mine, 0, 1, 1, 2, 2, 3);
    assert_fails(SLEY_ERROR_READ_ONLY, "can't be written", sley_fill(mine, 1));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "is not a multiple of 4",
                       sley_wrap_span(theirs.type, &(sley_span){span.data, 2, sley_dims(1), {1}, NULL}, BOTH,
                                      count_release, &released));
    assert_int_equal(released, 0);
    assert_array_fails(SLEY_ERROR_SIZE, "overflows",
                       wrap_ints((sley_span){span.data, 0, sley_dims(3), {1LL << 62}, NULL}, BOTH));
    assert_array_fails(SLEY_ERROR_ARGUMENT, "is NULL", sley_wrap_device((int *)NULL, 3));
    assert_array_fails(SLEY_ERROR_SIZE, "is negative", sley_wrap_device(on_the_host, -3));
    if (on("cuda"))
        assert_array_fails(SLEY_ERROR_ARGUMENT, "not in a GPU's memory", sley_wrap_device(on_the_host, 4));
    if (on("opencl"))
        assert_array_fails(SLEY_ERROR_RANGE, "of a buffer of",
                           wrap_ints((sley_span){span.data, 0, sley_dims(9999), {1}, NULL}, BOTH));
    sley_array none = sley_wrap_device((int *)NULL, 0, 5);
    assert_ok(sley_fill(none, 1));
    destroy_all(none, mine, theirs);
}

/* Sley can't know that the two arrays are one, so only the streams order their uses. */
static void write_then_add(sley_queue writer, sley_queue adder, void (*between)(sley_queue, sley_queue, void *),
                           void *stream)
{
    sley_array theirs = sley_zeros(int, 2), mine = wrap_ints(span_of(theirs), BOTH);
    assert_ok(increase(mine.extent, mine, 0));
    assert_ok(sley_wait_all());
    assert_ok(sley_use_queue(writer));
    assert_ok(write_slowly(theirs.extent, theirs, 7, SLOW));
    between(writer, adder, stream);
    assert_ok(increase(mine.extent, mine, 1));
    assert_ok(sley_wait_all());
    assert_ints(mine, 8, 8);
    destroy_all(mine, theirs);
}

static void just_switch(sley_queue writer, sley_queue adder, void *stream)
{
    (void)writer, (void)stream;
    assert_ok(sley_use_queue(adder));
}

static void follow_stream(sley_queue writer, sley_queue adder, void *stream)
{
    just_switch(writer, adder, stream);
    assert_ok(sley_queue_after_stream(stream));
}

static void lead_stream(sley_queue writer, sley_queue adder, void *stream)
{
    assert_ok(sley_stream_after_queue(stream));
    just_switch(writer, adder, stream);
}

TEST(queues_and_foreign_streams_keep_their_order)
{
    need_foreign_memory();
    const sley_queue usual = sley_current_queue();
    sley_queue theirs, wrapping;
    assert_ok(sley_create_queue(&theirs));
    assert_ok(sley_use_queue(theirs));
    void *const stream = sley_current_stream();
    assert_ok(sley_wrap_stream(&wrapping, stream));
    write_then_add(theirs, wrapping, just_switch, stream);
    assert_ptr_equal(sley_current_stream(), stream);
    write_then_add(theirs, usual, follow_stream, stream);
    write_then_add(usual, theirs, lead_stream, stream);

    assert_ok(sley_destroy_queue(&wrapping));
    assert_ok(sley_create_queue(&wrapping));
    assert_ok(sley_use_queue(wrapping));
    assert_true(on("cpu") || sley_current_stream() != stream);
    assert_ok(sley_use_queue(usual));
    assert_ok(sley_destroy_queue(&wrapping));
    assert_ok(sley_destroy_queue(&theirs));
}

TEST(a_null_stream_is_the_host_or_the_default_one)
{
    sley_queue queue;
    sley_array cells = sley_zeros(int, 2);
    assert_ok(sley_queue_after_stream(NULL));
    assert_ok(sley_stream_after_queue(NULL));
    if (on("opencl")) {
        assert_fails(SLEY_ERROR_ARGUMENT, "the stream is NULL", sley_wrap_stream(&queue, NULL));
    } else {
        assert_fails(SLEY_ERROR_ARGUMENT, on("cuda") ? "per-thread" : "has no streams",
                     sley_wrap_stream(&queue, (void *)2)); /* NOLINT(performance-no-int-to-ptr) */
        assert_ok(sley_wrap_stream(&queue, NULL));
        assert_ok(sley_use_queue(queue));
        assert_ok(write_slowly(cells.extent, cells, 7, 1000));
        assert_ok(sley_destroy_queue(&queue));
        assert_ints(cells, 7, 7);
    }
    assert_ok(sley_destroy(&cells));
}

TEST(a_copy_between_an_array_and_a_wrap_of_its_memory_reads_first)
{
    if (on("check"))
        skip_because("the checking device has no foreign memory");
    sley_array a = counting(sley_dims(5));
    sley_span span;
    assert_ok(sley_access(&span, a, SLEY_READ));
    sley_array alias = sley_wrap_span(a.type, &span, SLEY_READ, NULL, NULL);
    assert_ok(sley_copy(a, sley_slice(alias, 0, 4, 5, -1)));
    assert_ints(a, 4, 3, 2, 1, 0);
    destroy_all(alias, a);
}

RUN_TESTS(CASE(a_copy_between_an_array_and_a_wrap_of_its_memory_reads_first),
          CASE(any_view_of_foreign_memory_is_used_in_place), CASE(wide_accesses_allow_for_an_odd_address),
          CASE(foreign_memory_is_finished_with_when_it_is_given_back),
          CASE(what_foreign_memory_does_not_allow_is_refused), CASE(queues_and_foreign_streams_keep_their_order),
          CASE(a_null_stream_is_the_host_or_the_default_one))
