/* After a kernel's fault on CUDA, which ends the context. It is one test, as a process has only one such fault in it.
 */
#include "../conformance/common_kernels.h"
#include "support.h"

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(overrun, (i), inout(int, 1, cells), value(sley_index, distance))
    {
        sley_at(cells, i + labs(distance)) = 1; /* hidden from the check before a launch */
    }
)
/* clang-format on */

#define assert_lost(...) assert_fails(SLEY_ERROR_LOST, "newest first: overrun, increase, twice", __VA_ARGS__)

static void check_every_call_says_so(sley_array cells, sley_sequence sequence, sley_event event)
{
    int value = 0;
    sley_queue queue;
    sley_span span;
    struct DLManagedTensor *tensor;
    assert_lost(sley_wait());
    assert_lost(sley_wait_all());
    assert_lost(sley_wait_for(event));
    assert_true(sley_is_done(event));
    assert_lost(sley_status_of(sley_create(int, 4))); /* of which the pool has one */
    assert_lost(sley_status_of(sley_create_pinned(int, 4)));
    assert_lost(increase(cells.extent, cells, 1));
    assert_lost(sley_fill(cells, 1));
    assert_lost(sley_sort(cells));
    assert_lost(sley_get(&value, cells, 0));
    assert_lost(sley_set(cells, &value, 0));
    assert_lost(sley_resize(&cells, 2));
    assert_lost(sley_access(&span, cells, SLEY_READ));
    assert_lost(sley_to_legacy_dlpack(&tensor, cells, NULL));
    assert_lost(sley_replay(sequence));
    assert_lost(sley_begin_sequence());
    assert_lost(sley_create_queue(&queue));
    assert_lost((sley_status)sley_mark().status);
}

TEST(every_later_call_says_so_and_the_cpu_still_works)
{
    int kept[] = {1, 2, 3, 4}, stranded[] = {5, 6, 7, 8};
    sley_array cells = sley_zeros(int, 4), spare = sley_create(int, 4);
    sley_array input = resident(sley_wrap(kept, 4)), output = resident(sley_wrap(stranded, 4));
    sley_sequence sequence;
    sley_queue queue;
    assert_ok(sley_destroy(&spare));
    assert_ok(sley_begin_sequence());
    assert_ok(increase(cells.extent, cells, 1));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_create_queue(&queue));
    assert_ok(sley_use_queue(queue));
    assert_ok(twice(output.extent, output, input));
    assert_ok(increase(cells.extent, cells, 1));
    const sley_event event = sley_mark();
    assert_ok(overrun(cells.extent, cells, 1L << 44));

    assert_lost(sley_wait());
    assert_contains(sley_error(), "CUDA_ERROR_ILLEGAL_ADDRESS");
    check_every_call_says_so(cells, sequence, event);

    assert_ok(sley_use_device("cpu"));
    assert_ok(increase(input.extent, input, 1));
    assert_ints(input, 2, 3, 4, 5);
    assert_lost(increase(output.extent, output, 1));
    assert_lost(sley_destroy(&output));
    assert_false(sley_valid(output));
    assert_lost(sley_destroy_queue(&queue));
    assert_ok(sley_destroy_sequence(&sequence));
    destroy_all(cells, input);
}

RUN_TESTS(CASE(every_later_call_says_so_and_the_cpu_still_works))
