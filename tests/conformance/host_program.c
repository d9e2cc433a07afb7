/* The algorithms, and the drivers and compilers behind them, in a program with small stacks and signal handlers. */
#include "support.h"

#include <pthread.h>
#include <signal.h>

enum { STACK_BYTES = 64 << 10, SIGNALS = 32 };

typedef struct outcome {
    sley_status status;
    int64_t distinct, total;
} outcome;

#define TRY(call) (result->status = result->status == SLEY_OK ? (call) : result->status)

/* The keys share their highest bytes, so that the sort's recursion is at its deepest. */
static void *run_algorithms(void *argument)
{
    outcome *const result = argument;
    const sley_index rows = on("cpu") ? 1 << 17 : 1 << 8, count = 64 * rows;
    sley_array keys = sley_create(int64_t, count), other = sley_zeros(int64_t, count);
    sley_array sums = sley_create(int64_t, 64), one = sley_create(int64_t);
    TRY(sley_iota(keys, (double)count - 1, -1));
    TRY(sley_sort(keys));
    TRY(sley_scatter(other, keys, keys));
    TRY(sley_scan(other, other, SLEY_MAX));
    if (on("cpu")) { /* only there do these have large frames */
        TRY(sley_reduce_by_key(keys, other, one, sley_broadcast(sley_project(other, 0), keys.extent), keys, SLEY_MAX));
        TRY(sley_iota(keys, 0, 1));
        TRY(sley_scan_by_key(other, keys, keys, SLEY_SUM));
        TRY(sley_set_intersection(other, one, keys, keys));
    }
    TRY(sley_unique(keys, one, other));
    TRY(sley_get(&result->distinct, one));
    TRY(sley_histogram(other, keys, 0, (double)count));
    TRY(sley_reduce_axes(sums, sley_reshape(other, sley_dims(rows, 64)), sley_dims(0), SLEY_SUM));
    TRY(sley_reduce(one, other, SLEY_SUM));
    TRY(sley_get(&result->total, one));
    result->distinct -= count;
    result->total -= count;
    sley_array *const arrays[] = {&keys, &other, &sums, &one};
    for (int k = 0; k < LENGTH(arrays); k++)
        TRY(sley_destroy(arrays[k]));
    return NULL;
}

TEST(algorithms_run_on_a_small_stack)
{
    outcome result = {SLEY_OK, -1, -1};
    pthread_attr_t attributes;
    pthread_t thread;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip_because("sanitizers make frames larger");
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    skip_because("sanitizers make frames larger");
#endif
#endif
    assert_int_equal(pthread_attr_init(&attributes), 0);
    if (pthread_attr_setstacksize(&attributes, STACK_BYTES) != 0)
        skip_because("this system's threads need a larger stack");
    assert_int_equal(pthread_create(&thread, &attributes, run_algorithms, &result), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(pthread_attr_destroy(&attributes), 0);
    assert_true(result.status == SLEY_OK && result.distinct == 0 && result.total == 0);
}

#ifdef _WIN32
SKIPPED_TEST(signal_handlers_stay_the_programs, "Windows has no such signals")
#else
static struct sigaction before[SIGNALS];
static volatile sig_atomic_t heard;

static void hear(int number)
{
    heard = number;
}

/* Before anything has loaded a driver. */
__attribute__((constructor)) static void note_handlers(void)
{
    (void)signal(SIGUSR1, hear);
    for (int number = 1; number < SIGNALS; number++)
        (void)sigaction(number, NULL, &before[number]);
}

/* cmocka has handlers of its own for faults while a test runs. */
TEST(signal_handlers_stay_the_programs)
{
    sley_array cells = sley_create(int, 4);
    for (int k = 0; sley_list_device(k);) /* which loads every driver */
        k++;
    assert_ok(sley_iota(cells, 1, 1));
    assert_ints(cells, 1, 2, 3, 4);
    destroy_all(cells);
    for (int number = 1; number < SIGNALS; number++) {
        struct sigaction now;
        if (number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGBUS || number == SIGSYS)
            continue;
        assert_int_equal(sigaction(number, NULL, &now), 0);
        assert_true(now.sa_handler == before[number].sa_handler);
    }
    assert_int_equal(raise(SIGUSR1), 0);
    assert_int_equal(heard, SIGUSR1);
}
#endif

RUN_TESTS(CASE(algorithms_run_on_a_small_stack), CASE(signal_handlers_stay_the_programs))
