/* Several threads of the program, and Sley's own. */
#include "common_kernels.h"
#include "support.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { THREADS = 16, ROUNDS = 40, QUEUES = 3, COUNT = 1000 };

static sley_array shared_total, shared_table;
static sley_queue queues[QUEUES];
static atomic_int failures, turns;

static void *work(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 8 == 1)
            failures += sley_use_queue(queues[turns++ % QUEUES]) != SLEY_OK;
        sley_array mine = sley_create(int, COUNT);
        int last = 0;
        failures += twice(mine.extent, mine, shared_table) != SLEY_OK;
        failures += increase(shared_total.extent, shared_total, 1) != SLEY_OK;
        failures += sley_get(&last, mine, COUNT - 1) != SLEY_OK || last != 6;
        failures += sley_destroy(&mine) != SLEY_OK;
    }
    failures += sley_use_device(NULL) != SLEY_OK;
    return unused;
}

static void share_arrays(void (*run_threads)(void))
{
    static int table[COUNT], expected[COUNT];
    for (int k = 0; k < COUNT; k++) {
        table[k] = 3;
        expected[k] = THREADS * ROUNDS;
    }
    shared_table = sley_wrap((const int *)table, COUNT);
    shared_total = sley_zeros(int, COUNT);
    for (int k = 0; k < QUEUES; k++)
        assert_ok(sley_create_queue(&queues[k]));
    run_threads();
    for (int k = 0; k < QUEUES; k++)
        assert_ok(sley_destroy_queue(&queues[k]));
    assert_int_equal(failures, 0);
    check_ints(shared_total, expected, COUNT, __FILE__, __LINE__);
    assert_ok(sley_destroy(&shared_table));
    assert_ok(sley_destroy(&shared_total));
}

static void run_posix_threads(void)
{
    pthread_t threads[THREADS];
    for (int k = 0; k < THREADS; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, work, NULL), 0);
    for (int k = 0; k < THREADS; k++)
        assert_int_equal(pthread_join(threads[k], NULL), 0);
}

static void run_openmp_threads(void)
{
#pragma omp parallel for num_threads(THREADS)
    for (int k = 0; k < THREADS; k++)
        work(NULL);
}

TEST(threads_share_arrays_queues_and_a_first_compilation)
{
    share_arrays(run_posix_threads);
}

TEST(sley_works_inside_a_parallel_region)
{
    share_arrays(run_openmp_threads);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Outside device code, since only the CPU runs it. Inside a team, a call would get no threads of its own. */
SLEY_KERNEL(note_team, (i), out(bool, 1, is_in_team), value(double, seconds))
{
    for (const double start = seconds > 0 ? now() : 0; seconds > 0 && now() - start < seconds;)
        continue;
    sley_at(is_in_team, i) = sley_cpu_threads() == 1;
}

static int launches_with_a_team(int launches, sley_index indices, double seconds)
{
    sley_array notes = sley_create(bool, indices);
    int count = 0;
    for (int k = 0; k < launches; k++) {
        bool was_in_team;
        assert_ok(note_team(notes.extent, notes, seconds));
        assert_ok(sley_get(&was_in_team, notes, indices - 1));
        count += was_in_team;
    }
    assert_ok(sley_destroy(&notes));
    return count;
}

/* A busy machine can make a few small launches look large, but not the reverse. */
TEST(threads_are_used_for_slow_launches_however_few_their_indices)
{
    if (!on("cpu"))
        skip_because("it is about the CPU's threads");
    omp_set_num_threads(2);
    assert_int_equal(sley_cpu_threads(), 2);
    assert_int_equal(launches_with_a_team(3, 8, 1e-3), 3);
    assert_in_range(launches_with_a_team(20000, 2, 0), 0, 10000);
    assert_in_range(launches_with_a_team(20, 8, 1e-4), 10, 20);
}

RUN_TESTS(CASE(threads_share_arrays_queues_and_a_first_compilation), CASE(sley_works_inside_a_parallel_region),
          CASE(threads_are_used_for_slow_launches_however_few_their_indices))
