/* Data that crosses between devices: through the ring, from pinned memory, and not at all. */
#include "common_kernels.h"
#include "support.h"

static void check_counting(const int *values, sley_index count, int added)
{
    for (sley_index k = 0; k < count; k++)
        if (values[k] != k + added)
            fail_msg("element %ld is %d, not %ld", k, values[k], k + added);
}

/* CUDA has a quicker way for these, once there have been some, and while the device has one queue. */
TEST(a_few_words_that_are_read_again_and_again_are_the_latest)
{
    enum { COUNT = 40 };
    int got[COUNT + 1];
    sley_array cells = counting(sley_dims(COUNT));
    for (int round = 1; round <= 200; round++) {
        const sley_index first = random_below(COUNT), count = 1 + random_below(COUNT - first);
        assert_ok(increase(cells.extent, cells, 1));
        got[count] = -1;
        forget_moves();
        assert_ok(sley_download(got, count, sley_slice(cells, 0, first, count, 1)));
        assert_moved(0, 4 * (uint64_t)count);
        check_counting(got, count, (int)first + round);
        assert_int_equal(got[count], -1);
    }
    assert_ok(write_slowly(cells.extent, cells, 7, 100000));
    assert_ok(sley_get(got, cells, COUNT - 1));
    assert_int_equal(got[0], 7);
    assert_ok(sley_destroy(&cells));
}

TEST(long_transfers_go_round_the_ring)
{
    enum { ROWS = 1201, COLUMNS = 1009, COUNT = ROWS * COLUMNS };
    int *const host = allocate(COUNT * sizeof(int));
    forget_moves();
    sley_array a = counting(sley_dims(COLUMNS, ROWS)), b = sley_create(int, ROWS, COLUMNS);
    assert_ok(sley_download(host, COUNT, a));
    check_counting(host, COUNT, 0);
    assert_ok(sley_upload(sley_transpose(b), host, COUNT));
    memset(host, 0, COUNT * sizeof(int));
    assert_ok(sley_download(host, COUNT, sley_transpose(b)));
    check_counting(host, COUNT, 0);
    assert_moved(8L * COUNT, 8L * COUNT);
    assert_ok(sley_trim());
    assert_ints(sley_slice(sley_project(b, 1), 0, 0, 2, 1), 1, 1 + ROWS);
    free(host);
    destroy_all(a, b);
}

/* Each chunk goes up, through a kernel and down, each stage on its own queue. */
static void run_pipeline(int *in, int *out, sley_index chunks, sley_index length)
{
    sley_queue queues[3];
    sley_event last = {0};
    sley_array slots = sley_create(int, 2, length);
    for (int k = 0; k < LENGTH(queues); k++)
        assert_ok(sley_create_queue(&queues[k]));
    for (int k = 0; k < chunks * length; k++)
        in[k] = k;
    forget_moves();
    for (sley_index chunk = 0; chunk < chunks; chunk++) {
        const sley_array slot = sley_project(slots, chunk % 2);
        assert_ok(sley_use_queue(queues[0]));
        assert_ok((sley_status)sley_upload_async(slot, in + chunk * length, length).status);
        assert_ok(sley_use_queue(queues[1]));
        assert_ok(increase(slot.extent, slot, 5));
        assert_ok(sley_use_queue(queues[2]));
        last = sley_download_async(out + chunk * length, length, slot);
    }
    assert_ok(sley_wait_for(last));
    check_counting(out, chunks * length, 5);
    assert_moved((uint64_t)(4 * chunks * length), (uint64_t)(4 * chunks * length));
    assert_ok(sley_use_device(NULL));
    for (int k = 0; k < LENGTH(queues); k++)
        assert_ok(sley_destroy_queue(&queues[k]));
    assert_ok(sley_destroy(&slots));
}

TEST(a_pipeline_works_from_pinned_and_ordinary_memory)
{
    enum { CHUNKS = 9, PER_CHUNK = 5003 };
    static int in[CHUNKS * PER_CHUNK], out[CHUNKS * PER_CHUNK];
    sley_array pinned = sley_create_pinned(int, 2, CHUNKS *PER_CHUNK);
    run_pipeline(in, out, CHUNKS, PER_CHUNK);
    run_pipeline(sley_host_data(pinned), sley_host_data(sley_project(pinned, 1)), CHUNKS, PER_CHUNK);
    assert_ok(sley_destroy(&pinned));
}

TEST(the_host_waits_for_copies_of_a_pinned_array)
{
    sley_array pinned = sley_create_pinned(int, 2, 2), a = sley_zeros(int, 2, 2), flat = sley_reshape(a, sley_dims(4));
    int *const host = sley_host_data(pinned);
    assert_ok(write_slowly(flat.extent, flat, 7, 300000));
    assert_ok(sley_copy(pinned, a));
    assert_ints(pinned, 7, 7, 7, 7);
    host[1] = 8;
    assert_ok(write_slowly(flat.extent, flat, 0, 300000));
    assert_ok(sley_copy(a, pinned));
    assert_ok(sley_update_host(pinned));
    host[1] = 9;
    assert_ints(a, 7, 8, 7, 7);
    forget_moves();
    assert_ok(sley_copy(a, sley_transpose(pinned)));
    assert_ok(increase(sley_dims(2), sley_project(pinned, 0), 1));
    assert_ok(sley_update_host(pinned));
    assert_moved(24, 8);
    assert_true(host[0] == 8 && host[1] == 10);
    assert_ints(a, 7, 7, 9, 7);

    assert_fails(SLEY_ERROR_NOT_OWNER, "pinned", sley_resize(&pinned, 3));
    assert_array_fails(SLEY_ERROR_OVERLAP, "already wrapped", sley_wrap(host, 1));
    assert_null(sley_host_data(a));
    assert_contains(sley_error(), "wraps no host memory");
    assert_ok(sley_copy(pinned, a));
    assert_ok(sley_destroy(&pinned)); /* with that under way */
    assert_ok(sley_destroy(&a));
}

TEST(a_copy_between_devices_moves_only_its_elements)
{
    enum { ROWS = 701, COLUMNS = 400, BYTES = ROWS * COLUMNS / 2 * 4 };
    const char *const others[] = {"cpu", "check"};
    float *const host = allocate(BYTES);
    sley_array a = counting(sley_dims(ROWS, COLUMNS));
    for (int k = 0; k < LENGTH(others); k++) {
        const bool crosses = !on(others[k]), leaves = crosses && !on("cpu"), arrives = crosses && k > 0;
        const sley_array source = sley_transpose(sley_slice(a, 1, 1, COLUMNS / 2, 2));
        assert_ok(sley_use_device(others[k]));
        sley_array b = sley_create(float, COLUMNS / 2, ROWS);
        const uint64_t to_host = sley_counter(SLEY_BYTES_TO_HOST), to_device = sley_counter(SLEY_BYTES_TO_DEVICE);
        assert_ok(sley_use_device(NULL));
        assert_ok(sley_copy(b, source));
        assert_int_equal(sley_counter(SLEY_BYTES_TO_HOST) - to_host, leaves ? BYTES : 0);
        assert_int_equal(sley_counter(SLEY_BYTES_TO_DEVICE) - to_device, arrives ? BYTES : 0);
        assert_ok(sley_download(host, BYTES / 4, b));
        for (sley_index at = 0; at < BYTES / 4; at++)
            assert_true(host[at] == (float)position_of(source, at));
        assert_ok(sley_destroy(&b));
    }
    free(host);
    assert_ok(sley_destroy(&a));
}

TEST(a_forbidden_transfer_fails_and_loses_nothing)
{
    int host[2] = {1, 2}, one;
    sley_array wrapped = resident(sley_wrap(host, 2)), a = sley_zeros(int, 2);
    if (on("cpu")) {
        assert_false(sley_forbid_transfers(true));
        assert_ok(increase(wrapped.extent, wrapped, 2));
    } else {
        assert_ok(sley_set_label(wrapped, "speeds"));
        assert_false(sley_forbid_transfers(true));
        assert_fails(SLEY_ERROR_TRANSFER, "increase: 8 bytes of argument cells ('speeds') would move from cpu to",
                     increase(wrapped.extent, wrapped, 1));
        assert_true(sley_forbid_transfers(false));
        assert_ok(increase(wrapped.extent, wrapped, 1));
        sley_forbid_transfers(true);
        assert_ok(increase(wrapped.extent, wrapped, 1));
        assert_ok(sley_copy(a, wrapped));
        assert_fails(SLEY_ERROR_TRANSFER, "4 bytes of the array would move", sley_get(&one, a, 0));
        assert_fails(SLEY_ERROR_TRANSFER, "from cpu", sley_upload(a, host, 2));
        assert_fails(SLEY_ERROR_TRANSFER, "to cpu", sley_destroy(&wrapped));
        assert_true(sley_valid(wrapped));
    }
    assert_true(sley_forbid_transfers(false));
    assert_ok(sley_destroy(&wrapped));
    assert_true(host[0] == 3 && host[1] == 4);
    assert_ok(sley_destroy(&a));
}

enum { FILLED, READ_BY_KERNEL, WRITTEN_BY_KERNEL, APPENDED, REFUSED, RECORDED, PASTS };

static void give_past(sley_array pinned, sley_array other, int past)
{
    sley_array list = sley_create(int, 0);
    sley_sequence sequence = {0};
    if (past == FILLED) {
        assert_ok(sley_fill(pinned, 1));
    } else if (past == READ_BY_KERNEL) {
        assert_ok(twice(other.extent, other, pinned));
    } else if (past == WRITTEN_BY_KERNEL) {
        assert_ok(increase(pinned.extent, pinned, 1));
    } else if (past == APPENDED) {
        assert_ok(sley_append(&list, pinned));
    } else if (past == REFUSED && !on("cpu")) {
        sley_forbid_transfers(true);
        assert_fails(SLEY_ERROR_TRANSFER, "forbidden", increase(pinned.extent, pinned, 1));
        sley_forbid_transfers(false);
    } else if (past == RECORDED) {
        assert_ok(sley_begin_sequence());
        assert_ok(increase(pinned.extent, pinned, 1));
        assert_ok(sley_end_sequence(&sequence));
    }
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy(&list));
}

TEST(the_hosts_writes_to_a_pinned_array_are_seen_whatever_its_past)
{
    for (int past = 0; past < PASTS; past++) {
        sley_array pinned = sley_create_pinned(int, 2), a = sley_zeros(int, 2);
        int *const host = sley_host_data(pinned);
        host[0] = host[1] = 0;
        give_past(pinned, a, past);
        for (int round = 1; round <= 2; round++) {
            assert_ok(sley_update_host(pinned));
            host[0] = host[1] = 10 * round;
            assert_ok(sley_copy(a, pinned));
            assert_ints(a, 10 * round, 10 * round);
            assert_ok(twice(a.extent, a, pinned));
            assert_ints(a, 20 * round, 20 * round);
        }
        assert_ok(sley_copy(pinned, a));
        assert_ok(sley_wait());
        assert_int_equal(host[1], 40); /* so it went straight there */
        destroy_all(pinned, a);
    }
}

TEST(a_pinned_array_is_filled_and_copied_where_it_is_newest)
{
    sley_array pinned = sley_create_pinned(int, 2), a = sley_zeros(int, 2);
    const int *const host = sley_host_data(pinned);
    assert_ok(sley_copy(pinned, a));
    assert_ok(sley_fill(pinned, 1));
    assert_ok(sley_wait());
    assert_int_equal(host[1], 1);
    assert_ok(increase(pinned.extent, pinned, 1));
    forget_moves();
    assert_ok(sley_fill(sley_slice(pinned, 0, 0, 1, 1), 0));
    assert_ok(sley_copy(a, pinned));
    assert_moved(0, 0);
    assert_ints(a, 0, 2);
    destroy_all(pinned, a);
}

TEST(a_queued_copy_to_pinned_memory_is_not_taken_for_the_programs_change)
{
    sley_array pinned = sley_create_pinned(int, 2), a = counting(sley_dims(2));
    int *const host = sley_host_data(pinned);
    host[0] = host[1] = -1;
    assert_ok(sley_copy(pinned, a));
    assert_ok(twice(pinned.extent, pinned, a));
    assert_ok(sley_wait());
    assert_ok(sley_update_host(pinned));
    assert_true(host[0] == 0 && host[1] == 2);
    destroy_all(pinned, a);
}

TEST(a_pinned_array_that_is_partly_on_the_device_is_copied_onto_itself)
{
    sley_array pinned = sley_create_pinned(int, 3), a = sley_create(int, 3);
    const sley_array last = sley_slice(pinned, 0, 2, 1, 1);
    assert_ok(sley_upload(pinned, ((const int[]){1, 2, 3}), 3));
    assert_ok(increase(last.extent, last, 10));
    assert_ok(sley_copy(sley_slice(pinned, 0, 0, 2, 1), sley_slice(pinned, 0, 1, 2, 1)));
    assert_ok(twice(a.extent, a, pinned));
    assert_ints(a, 4, 26, 26);
    destroy_all(pinned, a);
}

RUN_TESTS(CASE(a_few_words_that_are_read_again_and_again_are_the_latest), CASE(long_transfers_go_round_the_ring),
          CASE(a_pipeline_works_from_pinned_and_ordinary_memory), CASE(the_host_waits_for_copies_of_a_pinned_array),
          CASE(a_copy_between_devices_moves_only_its_elements), CASE(a_forbidden_transfer_fails_and_loses_nothing),
          CASE(the_hosts_writes_to_a_pinned_array_are_seen_whatever_its_past),
          CASE(a_pinned_array_is_filled_and_copied_where_it_is_newest),
          CASE(a_queued_copy_to_pinned_memory_is_not_taken_for_the_programs_change),
          CASE(a_pinned_array_that_is_partly_on_the_device_is_copied_onto_itself))
