/* A failed assertion arrives, once, at whatever call next hands the kernel's results to the host, on any queue. */
#include "common_kernels.h"
#include "support.h"

#include <sley/dlpack.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(insist, (i), inout(int, 1, cells))
    {
        sley_at(cells, i) = sley_assert(sley_at(cells, i) > 0) ? 1 : -1;
    }
)
/* clang-format on */

static sley_queue queues[3];

static void use(int queue)
{
    assert_ok(sley_use_queue(queues[queue]));
}

static int make_queues(__attribute__((unused)) void **state)
{
    for (int k = 0; k < LENGTH(queues); k++)
        assert_ok(sley_create_queue(&queues[k]));
    return 0;
}

/* Nothing is left to report. */
static int destroy_queues(__attribute__((unused)) void **state)
{
    for (int k = 0; k < LENGTH(queues); k++)
        assert_ok(sley_destroy_queue(&queues[k]));
    return 0;
}

static void need_queued_work(void)
{
    if (on("cpu"))
        skip_because("on the CPU the launch itself reports it");
}

enum {
    DOWNLOAD,
    GET,
    SAVE,
    PRINT,
    PLAIN_WRAP,
    RESIDENT_WRAP,
    END_OF_WRAP,
    PINNED,
    EVENT,
    WAIT,
    LEND,
    CPU_KERNEL,
    WAYS
};

/* For the ways that go through another array. */
static sley_status pass_on(int way, sley_array results)
{
    static int host[2];
    sley_array to = way == PINNED ? sley_create_pinned(int, 2) : sley_wrap(host, 2);
    if (way == RESIDENT_WRAP || way == END_OF_WRAP)
        assert_ok(sley_make_resident(to));
    if (way == CPU_KERNEL)
        assert_ok(sley_use_device("cpu"));
    sley_status status = way == PINNED ? sley_copy(to, results) : twice(to.extent, to, results);
    if (way != PLAIN_WRAP && way != CPU_KERNEL) {
        assert_ok(status);
        use(0);
        status = way == END_OF_WRAP ? sley_destroy(&to) : sley_update_host(to);
    }
    assert_ok(sley_destroy(&to));
    return status;
}

static sley_status hand_over(int way, sley_array results)
{
    int host[2];
    struct DLManagedTensorVersioned *tensor;
    switch (way) {
    case DOWNLOAD:
        return sley_download(host, 2, results);
    case GET:
        return sley_get(host, results, 1);
    case SAVE:
        return sley_save_npy("never-saved.npy", results);
    case PRINT:
        return sley_print(results);
    case EVENT:
    case WAIT:
        assert_ok(increase(results.extent, results, 1));
        return way == WAIT ? sley_wait() : sley_wait_for(sley_mark());
    case LEND:
        return sley_to_dlpack(&tensor, results, SLEY_READ, sley_current_stream());
    default:
        return pass_on(way, results);
    }
}

TEST(it_follows_the_results_through_other_arrays_and_queues)
{
    need_queued_work();
    for (int way = 0; way < WAYS; way++) {
        use(0);
        sley_array cells = sley_zeros(int, 2), results = sley_create(int, 2);
        use(1);
        assert_ok(insist(cells.extent, cells));
        use(2);
        assert_ok(twice(results.extent, results, cells));
        assert_ok(sley_destroy(&cells));
        use(0);
        assert_fails(SLEY_ERROR_CHECK, "fails the assertion", hand_over(way, results));
        use(0);
        assert_ok(sley_wait_all());
        assert_ok(sley_destroy(&results));
    }
}

TEST(it_stays_away_from_unrelated_data_and_earlier_events)
{
    need_queued_work();
    use(0);
    sley_array cells = sley_zeros(int, 2), other = counting(sley_dims(2));
    assert_ok(sley_wait());
    use(1);
    const sley_event before = sley_mark();
    assert_ok(insist(cells.extent, cells));
    const sley_event after = sley_mark();
    use(0);
    assert_ints(other, 0, 1);
    assert_ok(sley_wait_for(before));
    assert_fails(SLEY_ERROR_CHECK, "kernel insist", sley_wait_for(after));
    destroy_all(cells, other);
}

TEST(a_launch_that_writes_a_plain_wrap_reports_its_own)
{
    int host[1] = {0};
    sley_array cells = sley_wrap(host, 1);
    assert_fails(SLEY_ERROR_CHECK, "fails the assertion", insist(cells.extent, cells));
    assert_int_equal(host[0], on("check") ? 0 : -1); /* which stops the kernel */
    assert_ok(sley_destroy(&cells));
}

#define WITH_QUEUES(test) cmocka_unit_test_setup_teardown(test, make_queues, destroy_queues)

RUN_TESTS(WITH_QUEUES(it_follows_the_results_through_other_arrays_and_queues),
          WITH_QUEUES(it_stays_away_from_unrelated_data_and_earlier_events),
          WITH_QUEUES(a_launch_that_writes_a_plain_wrap_reports_its_own))
