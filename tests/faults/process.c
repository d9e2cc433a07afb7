/* Forks, exit handlers, and libraries that come and go. */
#include "../conformance/common_kernels.h"
#include "plugin.h"
#include "support.h"

#include <sley/detail/companion.h>

#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1 << 20, PATIENCE = 60 };

static void require(bool holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "%s: %s\n", what, sley_error());
        _exit(EXIT_FAILURE);
    }
}
#define REQUIRE(condition) require(condition, #condition)

/* Enough work for the CPU's threads. */
static void *compute(void *unused)
{
    int last = 0;
    sley_array cells = sley_zeros(int, COUNT);
    for (int k = 0; k < 3; k++)
        REQUIRE(increase(cells.extent, cells, 2) == SLEY_OK);
    REQUIRE(sley_get(&last, cells, COUNT - 1) == SLEY_OK && last == 6);
    REQUIRE(sley_destroy(&cells) == SLEY_OK);
    return unused;
}

static void assert_exits_well(pid_t child)
{
    int status = -1;
    assert_true(child > 0 && waitpid(child, &status, 0) == child);
    assert_int_equal(status, 0);
}

static void use_what_was_inherited(sley_array cells, sley_array wrapped, const char *device)
{
    int value = 0;
    const sley_status wanted = strchr(device, ':') ? SLEY_ERROR_LOST : SLEY_OK;
    sley_array fresh = sley_create(int, 4);
    REQUIRE(sley_status_of(fresh) == wanted && (wanted == SLEY_OK || strstr(sley_error(), "forked")));
    REQUIRE(increase(cells.extent, cells, 100) == wanted);
    REQUIRE(sley_wait() == wanted && sley_use_device(device) == wanted);
    REQUIRE(sley_use_device("cpu") == SLEY_OK);
    REQUIRE(sley_get(&value, cells, 0) == wanted && (wanted != SLEY_OK || value == 107));
    REQUIRE(increase(wrapped.extent, wrapped, 100) == SLEY_OK);
    compute(NULL);
    REQUIRE(sley_destroy(&cells) == SLEY_OK && sley_destroy(&fresh) == SLEY_OK && sley_destroy(&wrapped) == SLEY_OK);
}

TEST(a_forked_child_has_the_cpu_but_not_its_parents_gpu)
{
    int host[] = {1, 2};
    const char *const device = sley_device_name();
    sley_array cells = sley_zeros(int, 2), wrapped = sley_wrap(host, 2), spare = sley_create(int, 4);
    assert_ok(sley_destroy(&spare));
    assert_ok(sley_use_device("cpu"));
    compute(NULL);
    assert_ok(sley_use_device(device));
    assert_ok(twice(cells.extent, cells, wrapped));
    assert_ok(write_slowly(cells.extent, cells, 7, 100000));
    assert_int_equal(fflush(NULL), 0);
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE);
        use_what_was_inherited(cells, wrapped, device);
        exit(EXIT_SUCCESS);
    }
    assert_exits_well(child);
    assert_ints(cells, 7, 7);
    assert_ints(wrapped, 1, 2);
    destroy_all(cells, wrapped);
}

/* Without SLEY_DEVICE, libsley-mpi looks at OpenCL's devices, and may take none of them. */
__attribute__((constructor)) static void be_the_dealer(void)
{
    const char *name;
    int status = -1;
    if (!getenv("SLEY_TEST_DEALER"))
        return;
    alarm(PATIENCE);
    REQUIRE(sley_deal_device_(&name, 0) == SLEY_OK);
    const pid_t child = fork();
    if (child == 0)
        _exit(sley_use_device(strncmp(name, "cuda", 4) == 0 ? "cuda" : "opencl") != SLEY_ERROR_LOST);
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    exit(EXIT_SUCCESS);
}

TEST(a_forked_child_is_kept_from_a_driver_that_was_only_asked_for_its_devices)
{
    if (!on("opencl"))
        skip_because("it takes an OpenCL device");
    const pid_t child = fork();
    if (child == 0) {
        setenv("SLEY_TEST_DEALER", "1", 1);
        unsetenv("SLEY_DEVICE");
        execl("/proc/self/exe", "dealer", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    assert_exits_well(child);
}

TEST(a_forked_child_may_let_go_of_queues_events_and_sequences)
{
    const sley_status wanted = strchr(sley_device_name(), ':') ? SLEY_ERROR_LOST : SLEY_OK;
    sley_array cells = sley_zeros(int, 2), pinned = sley_create_pinned(int, 2);
    sley_sequence sequence;
    sley_queue queue;
    assert_ok(sley_begin_sequence());
    assert_ok(increase(cells.extent, cells, 1));
    assert_ok(sley_end_sequence(&sequence));
    assert_ok(sley_create_queue(&queue));
    assert_ok(sley_use_queue(queue));
    assert_ok(sley_replay(sequence));
    const sley_event event = sley_mark();
    assert_int_equal(fflush(NULL), 0);
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE);
        REQUIRE(sley_is_done(event) && sley_wait_for(event) == wanted && sley_replay(sequence) == wanted);
        REQUIRE(sley_destroy(&cells) == SLEY_OK && sley_destroy(&pinned) == SLEY_OK && sley_trim() == SLEY_OK);
        REQUIRE(sley_destroy_sequence(&sequence) == SLEY_OK && sley_destroy_queue(&queue) == wanted);
        exit(EXIT_SUCCESS);
    }
    assert_exits_well(child);
    assert_ints(cells, 1, 1);
    assert_ok(sley_destroy_sequence(&sequence));
    assert_ok(sley_destroy_queue(&queue));
    destroy_all(cells, pinned);
}

static sley_array kept_to_the_end;

/* CUDA's driver has an exit handler too, which runs before this one. */
static void compute_after_the_drivers(void)
{
    if (on("cuda")) {
        REQUIRE(sley_wait() == SLEY_ERROR_LOST && strstr(sley_error(), "driver has shut down"));
        REQUIRE(sley_use_device("cpu") == SLEY_OK);
    }
    compute(NULL);
    REQUIRE(sley_destroy(&kept_to_the_end) == SLEY_OK);
}

/* A compiler's own exit handlers, which it has added since this one, have run by now. What it has built still works. */
static void compile_at_exit(void)
{
    int value = 0;
    sley_array doubled = sley_create(int, 4);
    REQUIRE(increase(kept_to_the_end.extent, kept_to_the_end, 1) == SLEY_OK);
    if (on("cuda") || on("opencl")) {
        REQUIRE(twice(doubled.extent, doubled, kept_to_the_end) == SLEY_ERROR_LOST);
        REQUIRE(strstr(sley_error(), "compiler has shut down") && sley_use_device("cpu") == SLEY_OK);
    }
    REQUIRE(twice(doubled.extent, doubled, kept_to_the_end) == SLEY_OK);
    REQUIRE(sley_get(&value, doubled, 3) == SLEY_OK && value == 16);
    REQUIRE(sley_destroy(&doubled) == SLEY_OK && sley_use_device(NULL) == SLEY_OK);
}

/* This one was added after the last compilation, so it comes before the compiler's. */
static void compile_early_in_the_exit(void)
{
    compute(NULL);
    REQUIRE(write_slowly(kept_to_the_end.extent, kept_to_the_end, 7, 1) == SLEY_OK && sley_wait() == SLEY_OK);
}

static void *begin_to_compute(void *unused)
{
    REQUIRE(sley_wait() == SLEY_OK && atexit(compile_at_exit) == 0);
    return compute(unused);
}

/* The first use is on a second thread, and the last ones are in exit handlers. */
__attribute__((constructor)) static void be_the_late_user(void)
{
    pthread_t thread;
    if (!getenv("SLEY_TEST_LATE_USER"))
        return;
    alarm(PATIENCE);
    REQUIRE(atexit(compute_after_the_drivers) == 0);
    REQUIRE(pthread_create(&thread, NULL, begin_to_compute, NULL) == 0 && pthread_join(thread, NULL) == 0);
    REQUIRE(sley_valid(kept_to_the_end = sley_zeros(int, 4)) && increase(sley_dims(4), kept_to_the_end, 1) == SLEY_OK);
    REQUIRE(sley_wait() == SLEY_OK && atexit(compile_early_in_the_exit) == 0);
    exit(EXIT_SUCCESS);
}

TEST(the_first_use_may_be_on_any_thread_and_the_last_during_exit)
{
    const pid_t child = fork();
    if (child == 0) {
        setenv("SLEY_TEST_LATE_USER", "1", 1);
        setenv("SLEY_CACHE_DIR", "/dev/null", 1);
        execl("/proc/self/exe", "late", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    assert_exits_well(child);
}

static const plugin_calls *open_plugin(void **handle)
{
    assert_null(dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD));
    assert_non_null(*handle = dlopen(PLUGIN, RTLD_NOW));
    return dlsym(*handle, "plugin");
}

TEST(a_librarys_queued_work_outlasts_it)
{
    void *handle;
    sley_array cells = sley_zeros(int, 2), bits = sley_create(int);
    for (int amount = 1; amount <= 3; amount++) {
        const plugin_calls *const calls = open_plugin(&handle);
        assert_ok(calls->add(cells, amount));
        if (amount == 3)
            assert_ok(sley_reduce(bits, cells, calls->any_bit()));
        assert_int_equal(dlclose(handle), 0);
    }
    assert_ints(cells, 6, 6);
    assert_ints(bits, 6);

    sley_status status = open_plugin(&handle)->add(cells, -1);
    assert_int_equal(dlclose(handle), 0);
    assert_int_equal(status == SLEY_OK ? sley_wait() : status, SLEY_ERROR_CHECK);
    assert_contains(sley_error(), "add_checked");
    destroy_all(cells, bits);
}

TEST(what_refers_to_a_closed_library_is_refused)
{
    void *handle;
    sley_sequence adding, reducing;
    sley_array cells = sley_zeros(int, 2), bits = sley_create(int);
    const plugin_calls *const calls = open_plugin(&handle);
    const sley_op op = calls->any_bit();
    assert_ok(sley_begin_sequence());
    assert_ok(calls->add(cells, 1));
    assert_ok(sley_end_sequence(&adding));
    assert_ok(sley_begin_sequence());
    assert_ok(sley_reduce(bits, cells, op));
    assert_ok(sley_end_sequence(&reducing));
    assert_ok(sley_replay(adding));
    assert_int_equal(dlclose(handle), 0);

    for (int is_open_again = 0; is_open_again < 2; is_open_again++) {
        assert_fails(SLEY_ERROR_SEQUENCE, "add_checked has been closed", sley_replay(adding));
        assert_fails(SLEY_ERROR_SEQUENCE, "any_bit has been closed", sley_replay(reducing));
        assert_fails(SLEY_ERROR_ARGUMENT, "library has been closed", sley_reduce(bits, cells, op));
        if (!is_open_again)
            assert_ok(open_plugin(&handle)->add(cells, 1));
    }
    assert_int_equal(dlclose(handle), 0);
    assert_ints(cells, 2, 2);
    assert_ok(sley_destroy_sequence(&adding));
    assert_ok(sley_destroy_sequence(&reducing));
    destroy_all(cells, bits);
}

RUN_TESTS(CASE(a_forked_child_has_the_cpu_but_not_its_parents_gpu),
          CASE(a_forked_child_is_kept_from_a_driver_that_was_only_asked_for_its_devices),
          CASE(a_forked_child_may_let_go_of_queues_events_and_sequences),
          CASE(the_first_use_may_be_on_any_thread_and_the_last_during_exit), CASE(a_librarys_queued_work_outlasts_it),
          CASE(what_refers_to_a_closed_library_is_refused))
