/* What allocates, and what follows if that fails. The linker sends the static library's allocations here. */
#include "common_kernels.h"
#include "support.h"

#include <pthread.h>

SLEY_CODE(SLEY_KERNEL(count_twice, (i), sum(int, first), sum(int, second)) {
    sley_contribute(first, 1);
    sley_contribute(second, 1);
})

static int allocations, doomed; /* the allocation with that number fails */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
#define COUNTED(name, parameters, arguments)                             \
    void *__real_##name parameters;                                      \
    void *__wrap_##name parameters;                                      \
    void *__wrap_##name parameters                                       \
    {                                                                    \
        return ++allocations == doomed ? NULL : __real_##name arguments; \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *old, size_t size), (old, size))
#ifndef _WIN32
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
#endif
/* NOLINTEND(bugprone-reserved-identifier) */

#ifdef _WIN32
SKIPPED_TEST(only_a_first_launch_allocates, "gcc allocates a worker's thread-local variables at their first use")
#else
TEST(only_a_first_launch_allocates)
{
    static int host[100000];
    if (on("check"))
        skip_because("the checking device keeps a record of each launch");
    sley_array from = sley_wrap(host, LENGTH(host)), to = sley_create(int, LENGTH(host));
    for (int round = 0; round < 20; round++) {
        allocations = 0;
        assert_ok(twice(to.extent, to, from));
        assert_ok(increase(from.extent, from, 1));
        assert_int_equal(allocations > 0, round == 0);
    }
    assert_ok(sley_destroy(&from));
    assert_ok(sley_destroy(&to));
}
#endif

/* With no indices, the launch is a fill of each total. */
TEST(a_call_that_fails_midway_leaves_nothing_in_a_sequence)
{
    sley_array totals = counting(sley_dims(3));
    sley_sequence sequence;
    assert_ok(sley_begin_sequence());
    assert_ok(sley_fill(sley_project(totals, 0), 7));
    doomed = allocations + 2;
    assert_fails(SLEY_ERROR_MEMORY, "memory",
                 count_twice(sley_dims(0), sley_project(totals, 1), sley_project(totals, 2)));
    doomed = 0;
    assert_ok(sley_fill(sley_project(totals, 2), 9));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_replay(sequence));
    assert_ints(totals, 7, 1, 9);
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy(&totals));
}

/* The copy overlaps itself, so the recording takes scratch memory of the array's size. */
static void *record_and_exit(void *array)
{
    const sley_array *const a = array;
    const sley_array reversed = sley_slice(*a, 0, sley_count(*a) - 1, sley_count(*a), -1);
    return sley_begin_sequence() == SLEY_OK && sley_copy(*a, reversed) == SLEY_OK ? array : NULL;
}

TEST(a_thread_that_exits_while_recording_gives_its_memory_back)
{
    if (on("check"))
        skip_because("the checking device keeps no pool");
    sley_array a = sley_create(int, 5000);
    pthread_t thread;
    void *result = NULL;
    assert_ok(sley_trim());
    assert_true(pthread_create(&thread, NULL, record_and_exit, &a) == 0 && pthread_join(thread, &result) == 0 &&
                result);
    allocations = 0;
    sley_array b = sley_create(int, 5000);
    assert_int_equal(allocations, 0);
    destroy_all(a, b);
}

RUN_TESTS(CASE(only_a_first_launch_allocates), CASE(a_call_that_fails_midway_leaves_nothing_in_a_sequence),
          CASE(a_thread_that_exits_while_recording_gives_its_memory_back))
