/* The parts of base/os/windows that no conformance suite reaches. */
#include "base/os/lock.h"
#include "base/os/module.h"
#include "base/os/process.h"
#include "base/os/stack.h"
#include "base/os/thread.h"
#include "base/os/windows/win32.h"
#include "support.h"

#include <fenv.h>
#include <xmmintrin.h>

static const char *const awkward[] = {"", "a b", "\"", "a\\", "a\\\\\"b", "\\ \\\\", "%PATH% & ^|", "größe 場"};

/* The program runs itself with those. */
__attribute__((constructor)) static void act_as_child(void)
{
    char *const *const given = sly_utf8_arguments(NULL);
    if (!given || !given[1])
        return;
    for (int k = 0; k < LENGTH(awkward); k++)
        if (!given[k + 1] || strcmp(given[k + 1], awkward[k]) != 0)
            _Exit(EXIT_FAILURE);
    _Exit(given[LENGTH(awkward) + 1] ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* A process looks once, so this comes first. No process has that id. */
TEST(the_folder_of_a_process_that_has_ended_is_removed)
{
    char abandoned[2 * MAX_PATH], other[2 * MAX_PATH];
    sly_text own = {0};
    sly_file_facts facts;
    (void)snprintf(abandoned, sizeof abandoned, "%s/sley-build-4000000000-1f", sly_variable("TMP"));
    (void)snprintf(other, sizeof other, "%s/sley-build-4000000000-mine", sly_variable("TMP"));
    sly_make_private_folders(abandoned);
    sly_make_private_folders(other);
    assert_ok(sly_make_private_folder(&own));
    assert_true(!sly_examine_path(abandoned, &facts) && sly_examine_path(other, &facts));
    sly_remove_folder(other);
    sly_remove_folder(own.data);
    sly_text_free(&own);
}

TEST(arguments_reach_another_program_as_they_are)
{
    sly_text own = {0}, folder = {0}, log = {0};
    const char *arguments[LENGTH(awkward) + 2] = {NULL};
    assert_true(sly_find_own_path(&own));
    assert_ok(sly_make_private_folder(&folder));
    sly_text_format(&log, "%s/log", folder.data);
    arguments[0] = own.data;
    memcpy(arguments + 1, awkward, sizeof awkward);
    assert_ok(sly_run_program(arguments, folder.data, log.data));
    arguments[2] = "other";
    assert_int_equal(sly_run_program(arguments, folder.data, log.data), SLEY_ERROR_COMPILE);
    sly_remove_folder(folder.data);
    sly_text_free(&own);
    sly_text_free(&folder);
    sly_text_free(&log);
}

TEST(a_private_folder_is_removed_with_its_files)
{
    sly_text folder = {0}, file = {0};
    sly_file_facts facts;
    assert_ok(sly_make_private_folder(&folder));
    assert_ok(sly_check_writers(folder.data, -1, true));
    sly_text_format(&file, "%s/größe", folder.data);
    assert_true(sly_close_file(sly_create_file(file.data)) && sly_examine_path(file.data, &facts));
    sly_remove_folder(folder.data);
    assert_false(sly_examine_path(folder.data, &facts));
    sly_text_free(&folder);
    sly_text_free(&file);
}

TEST(patterns_match_the_newest_version_first)
{
    static const char *const names[] = {"v11.8", "v13.0", "other", "V12.4"};
    static const char expected[] = "kits\\v13.0\\bin\0kits\\v11.8\\bin\0kits\\V12.4\\bin";
    sly_text paths = {0};
    char path[32];
    for (int k = 0; k < LENGTH(names); k++) {
        (void)snprintf(path, sizeof path, "kits/%s/bin", names[k]);
        sly_make_private_folders(path);
    }
    assert_ok(sly_match_paths(&paths, "kits", "/v*/bin"));
    assert_int_equal(paths.size, sizeof expected);
    assert_memory_equal(paths.data, expected, sizeof expected);
    sly_text_free(&paths);
}

static sly_rwlock lock;
static atomic_bool has_written;

static void *write_locked(void *unused)
{
    sly_lock_to_write(&lock);
    has_written = true;
    sly_unlock_rwlock(&lock);
    return unused;
}

TEST(a_thread_may_read_twice_while_a_writer_waits)
{
    sly_thread writer;
    sly_lock_to_read(&lock);
    const unsigned alone = lock.state;
    assert_true(sly_start_thread(&writer, 1 << 20, write_locked, NULL));
    while (lock.state == alone)
        sly_yield();
    sly_lock_to_read(&lock);
    sly_unlock_rwlock(&lock);
    assert_false(has_written);
    sly_unlock_rwlock(&lock);
    sly_join_thread(writer);
    assert_true(has_written && lock.state == 0);
}

static sley_status use_much_stack(void *rounding)
{
    volatile char bytes[6 << 20];
    bytes[0] = 1;
    const bool is_sse_upward = _MM_GET_ROUNDING_MODE() == _MM_ROUND_UP;
    *(int *)rounding = is_sse_upward == (fegetround() == FE_UPWARD) ? fegetround() : -1;
    return bytes[0] == 1 ? SLEY_ERROR_CHECK : SLEY_OK;
}

TEST(a_spare_stack_has_the_room_and_the_callers_mode)
{
    static const int modes[] = {FE_UPWARD, FE_TONEAREST};
    assert_false(sly_has_stack(7 << 20));
    for (int k = 0; k < LENGTH(modes); k++) {
        int rounding = -1;
        assert_int_equal(fesetround(modes[k]), 0);
        assert_int_equal(sly_call_with_stack(7 << 20, use_much_stack, &rounding), SLEY_ERROR_CHECK);
        assert_true(rounding == modes[k] && !IsThreadAFiber());
    }
}

/* Its workers are dismissed while the system holds the loader's lock. */
static DWORD WINAPI sort_and_end(void *status)
{
    sley_array keys = sley_zeros(int, 1 << 20);
    *(sley_status *)status = sley_sort(keys);
    (void)sley_destroy(&keys);
    return 0;
}

TEST(a_thread_of_the_systems_own_can_end)
{
    sley_status status = SLEY_ERROR_LOST;
    HANDLE thread = CreateThread(NULL, 0, sort_and_end, &status, 0, NULL);
    assert_int_equal(WaitForSingleObject(thread, INFINITE), WAIT_OBJECT_0);
    assert_true(CloseHandle(thread) && status == SLEY_OK);
}

RUN_TESTS(CASE(the_folder_of_a_process_that_has_ended_is_removed), CASE(arguments_reach_another_program_as_they_are),
          CASE(a_private_folder_is_removed_with_its_files), CASE(patterns_match_the_newest_version_first),
          CASE(a_thread_may_read_twice_while_a_writer_waits), CASE(a_spare_stack_has_the_room_and_the_callers_mode),
          CASE(a_thread_of_the_systems_own_can_end))
