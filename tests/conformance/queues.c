/* Queues and events. The checking device runs a queue only as far as it must, so there a missing order is certain to
 * show; on a GPU the slow kernels make it likely. */
#include "common_kernels.h"
#include "support.h"

#include <pthread.h>

enum { SLOW = 300000 };

static sley_queue new_queue(void)
{
    sley_queue queue;
    assert_ok(sley_create_queue(&queue));
    return queue;
}

static void finish(sley_queue *a, sley_queue *b)
{
    assert_ok(sley_destroy_queue(a));
    assert_ok(sley_destroy_queue(b));
    assert_ok(sley_use_queue((sley_queue){0}));
}

TEST(the_first_queue_follows_the_work_before_it)
{
    sley_array a = sley_zeros(int, 2);
    assert_ok(write_slowly(a.extent, a, 7, SLOW));
    sley_queue queue = new_queue();
    assert_ok(sley_use_queue(queue));
    assert_ints(a, 7, 7);
    assert_ok(sley_destroy(&a));
    finish(&queue, &queue);
}

TEST(uses_from_two_queues_keep_the_order_of_the_calls)
{
    sley_queue first = new_queue(), second = new_queue();
    sley_array a = sley_zeros(int, 2), b = sley_zeros(int, 2), delay = sley_create(int, 1);
    assert_ok(sley_use_queue(first));
    assert_ok(write_slowly(a.extent, a, 7, SLOW));
    assert_ok(sley_use_queue(second));
    assert_ok(write_slowly(delay.extent, delay, 1, SLOW));
    assert_ok(twice(b.extent, b, a)); /* a read after a write */
    assert_ok(sley_use_queue(first));
    assert_ok(sley_fill(a, 1)); /* a write after a read */
    assert_ints(a, 1, 1);
    assert_ints(b, 14, 14);
    assert_ok(write_slowly(a.extent, a, 3, SLOW));
    assert_ok(sley_use_queue(second));
    assert_ok(sley_fill(sley_slice(a, 0, 1, 1, 1), 4)); /* a write after a write */
    assert_ok(sley_wait());
    assert_ok(sley_resize(&a, 3));
    assert_ok(sley_use_queue(first));
    assert_ints(a, 3, 4, 0);
    destroy_all(a, b, delay);
    finish(&first, &second);
}

TEST(the_pool_keeps_a_busy_block_from_other_queues)
{
    sley_queue first = new_queue(), second = new_queue();
    assert_ok(sley_use_queue(first));
    sley_array old = sley_create(int, 3);
    assert_ok(write_slowly(old.extent, old, 1, SLOW));
    assert_ok(sley_destroy(&old));
    assert_ok(sley_use_queue(second));
    sley_array fresh = sley_create(int, 3);
    assert_ok(sley_fill(fresh, 2));
    assert_ok(sley_wait_all());
    assert_ints(fresh, 2, 2, 2);

    assert_ok(write_slowly(fresh.extent, fresh, 1, SLOW));
    assert_ok(sley_destroy(&fresh));
    fresh = sley_create(int, 3); /* the same block, which then goes to the other queue after all */
    assert_ok(sley_use_queue(first));
    assert_ok(sley_fill(fresh, 2));
    assert_ok(sley_wait_all());
    assert_ints(fresh, 2, 2, 2);
    assert_ok(sley_destroy(&fresh));
    finish(&first, &second);
}

/* Only there can a test see that work has not run. */
TEST(queues_wait_for_no_more_than_they_must)
{
    if (!on("check"))
        skip_because("only the checking device runs nothing until it must");
    sley_queue first = new_queue(), second = new_queue();
    sley_array a = sley_zeros(int, 3, 1), flag = sley_create_pinned(int, 1);
    int *const has_run = sley_host_data(flag);
    *has_run = 0;
    assert_ok(sley_use_queue(first));
    assert_ok(sley_fill(sley_project(a, 0), 5));
    assert_ok(sley_use_queue(second));
    assert_ok(sley_use_queue(first));
    assert_ok(sley_fill(sley_project(a, 1), 6));
    const sley_event copied = sley_download_async(has_run, 1, sley_project(a, 1));
    assert_ok(sley_use_queue(second));
    assert_ok(sley_copy(sley_project(a, 2), sley_project(a, 0)));
    assert_ints(sley_project(a, 2), 5);
    assert_int_equal(*has_run, 0);
    assert_ok(sley_queue_after(copied));
    assert_ok(sley_wait());
    assert_int_equal(*has_run, 6);
    destroy_all(a, flag);
    finish(&first, &second);
}

TEST(more_queues_and_parts_than_a_history_holds)
{
    enum { QUEUES = 20 };
    sley_queue queues[QUEUES];
    sley_array source = sley_zeros(int, 1), results = sley_zeros(int, 3 * QUEUES, 1);
    for (int k = 0; k < QUEUES; k++)
        queues[k] = new_queue();
    assert_ok(write_slowly(source.extent, source, 4, SLOW));
    for (int k = 0; k < 3 * QUEUES; k++) {
        assert_ok(sley_use_queue(queues[k < QUEUES ? k : k % 2]));
        assert_ok(twice(source.extent, sley_project(results, k), source));
    }
    assert_ok(sley_use_device(NULL));
    assert_ok(sley_fill(source, 0));
    assert_ints(source, 0);
    for (int k = 0; k < 3 * QUEUES; k++)
        assert_ints(sley_project(results, k), 8);
    for (int k = 0; k < QUEUES; k++)
        assert_ok(sley_destroy_queue(&queues[k]));
    destroy_all(source, results);
}

static void *count_on_own_queue(void *array)
{
    const sley_array *const counts = array;
    sley_queue queue;
    sley_status status = sley_create_queue(&queue);
    status = status ? status : sley_use_queue(queue);
    for (int k = 0; status == SLEY_OK && k < 100; k++)
        status = increase(counts->extent, *counts, 1);
    return status == SLEY_OK && sley_destroy_queue(&queue) == SLEY_OK ? array : NULL;
}

TEST(threads_with_their_own_queues_share_an_array)
{
    pthread_t threads[4];
    sley_array counts = sley_zeros(int, 2);
    for (int k = 0; k < LENGTH(threads); k++)
        assert_int_equal(pthread_create(&threads[k], NULL, count_on_own_queue, &counts), 0);
    for (int k = 0; k < LENGTH(threads); k++) {
        void *result;
        assert_true(pthread_join(threads[k], &result) == 0 && result);
    }
    assert_ints(counts, 400, 400);
    assert_ok(sley_destroy(&counts));
}

TEST(events_are_in_order_and_outlive_their_queue)
{
    sley_queue queue = new_queue();
    sley_array a = sley_create(int, 1);
    double forwards = 0, backwards = 0;
    const sley_event start = sley_mark();
    assert_ok(sley_use_queue(queue));
    assert_ok(sley_queue_after(start));
    assert_ok(write_slowly(a.extent, a, 1, SLOW));
    const sley_event end = sley_mark();
    while (!sley_is_done(end))
        continue;
    finish(&queue, &queue);
    assert_ok(sley_wait_for(end));
    assert_ok(sley_elapsed(&forwards, start, end));
    assert_ok(sley_elapsed(&backwards, end, start));
    assert_true(forwards > 0 && backwards == -forwards);

    for (int k = 0; k < 1024; k++)
        assert_ok((sley_status)sley_mark().status);
    assert_ok(sley_wait_for(start));
    assert_fails(SLEY_ERROR_RANGE, "the first event's time is gone", sley_elapsed(&forwards, start, end));
    assert_ok(sley_destroy(&a));
}

TEST(bad_queues_and_events_are_refused)
{
    sley_queue queue = new_queue(), stale = queue;
    double seconds;
    assert_ok(sley_use_queue(queue));
    assert_int_equal(sley_current_queue().id, queue.id);
    assert_ok(sley_destroy_queue(&queue));
    assert_ok(sley_wait());
    queue = new_queue();
    assert_fails(SLEY_ERROR_DESTROYED, "has been destroyed", sley_use_queue(stale));
    assert_fails(SLEY_ERROR_DESTROYED, "has been destroyed", sley_destroy_queue(&stale));
    stale = sley_current_queue();
    assert_fails(SLEY_ERROR_NOT_OWNER, "own queue", sley_destroy_queue(&stale));
    assert_fails(SLEY_ERROR_ARGUMENT, "NULL", sley_create_queue(NULL));

    const sley_event here = sley_mark();
    assert_ok(sley_wait_for((sley_event){0}));
    assert_fails(SLEY_ERROR_ARGUMENT, "cleared", sley_elapsed(&seconds, (sley_event){0}, here));
    assert_fails(SLEY_ERROR_ARGUMENT, "not one that Sley made", sley_wait_for((sley_event){1, 4000, 0}));
    assert_fails(SLEY_ERROR_DESTROYED, "sley_upload_async: the array has been destroyed",
                 sley_queue_after(sley_upload_async((sley_array){0}, &seconds, 1)));
    assert_ok(sley_use_device(on("cpu") ? "check" : "cpu"));
    assert_ok(sley_queue_after(here));
    assert_fails(SLEY_ERROR_ARGUMENT, "different clocks", sley_elapsed(&seconds, here, sley_mark()));
    finish(&queue, &queue);
}

static void *destroy_queue(void *queue)
{
    return sley_destroy_queue(queue) == SLEY_OK ? queue : NULL;
}

TEST(a_queue_destroyed_by_another_thread_is_an_error)
{
    sley_queue queue = new_queue();
    pthread_t thread;
    void *result = NULL;
    assert_ok(sley_use_queue(queue));
    assert_true(pthread_create(&thread, NULL, destroy_queue, &queue) == 0 && pthread_join(thread, &result) == 0 &&
                result);
    assert_fails(SLEY_ERROR_DESTROYED, "current queue has been destroyed", sley_wait());
    assert_ok(sley_use_device(NULL));
    assert_ok(sley_wait());
}

TEST(a_failed_event_is_done_and_keeps_its_status)
{
    const int one = 1;
    const sley_event failed = sley_upload_async((sley_array){0}, &one, 1);
    assert_true(sley_is_done(failed));
    for (int k = 0; k < 200; k++) /* so that its message is gone */
        assert_int_equal(sley_upload_async((sley_array){0}, &one, 1).status, SLEY_ERROR_DESTROYED);
    assert_fails(SLEY_ERROR_DESTROYED, "an event that had failed earlier", sley_wait_for(failed));
    assert_fails(SLEY_ERROR_ARGUMENT, "not one that Sley made", sley_wait_for((sley_event){0, 0, 1 << 16}));
    assert_fails(SLEY_ERROR_ARGUMENT, "not one that Sley made", sley_queue_after((sley_event){5, 0, 999}));
}

RUN_TESTS(CASE(the_first_queue_follows_the_work_before_it), CASE(uses_from_two_queues_keep_the_order_of_the_calls),
          CASE(the_pool_keeps_a_busy_block_from_other_queues), CASE(queues_wait_for_no_more_than_they_must),
          CASE(more_queues_and_parts_than_a_history_holds), CASE(threads_with_their_own_queues_share_an_array),
          CASE(events_are_in_order_and_outlive_their_queue), CASE(bad_queues_and_events_are_refused),
          CASE(a_queue_destroyed_by_another_thread_is_an_error), CASE(a_failed_event_is_done_and_keeps_its_status))
