/* Paths and safe saving on Windows. */
#include "support.h"

#include <pthread.h>
#include <windows.h>

static bool exists(const wchar_t *path)
{
    return GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES;
}

static sley_status save_counting(const char *path, sley_index count)
{
    sley_array array = counting(sley_dims(count));
    const sley_status status = sley_save_npy(path, array);
    destroy_all(array);
    return status;
}

static void assert_has(const char *path, sley_index count)
{
    sley_array loaded = sley_load_npy(path);
    int last = -1;
    assert_ok(sley_get(&last, loaded, count - 1));
    assert_true(last == count - 1 && sley_count(loaded) == count);
    destroy_all(loaded);
}

static void assert_nothing_is_left_over(void)
{
    assert_true(FindFirstFileW(L"*.part", &(WIN32_FIND_DATAW){0}) == INVALID_HANDLE_VALUE);
}

TEST(paths_are_in_utf8)
{
    assert_ok(save_counting("поле 場 🌊.npy", 3));
    assert_ok(save_counting(".\\поле 場 🌊.npy", 4));
    assert_has("./поле 場 🌊.npy", 4);
    assert_true(DeleteFileW(L"поле 場 🌊.npy"));
    assert_fails(SLEY_ERROR_IO, "not in UTF-8", save_counting("gr\xf6\xdf.npy", 3));
    assert_array_fails(SLEY_ERROR_IO, "not in UTF-8", sley_load_npy("gr\xf6\xdf.npy"));
}

TEST(a_path_may_be_longer_than_max_path)
{
    char path[MAX_PATH];
    wchar_t folder[MAX_PATH], whole[3 * MAX_PATH];
    (void)snprintf(path, sizeof path, "%0251d.npy", 7);
    assert_ok(save_counting(path, 3));
    assert_ok(save_counting(path, 5));
    assert_has(path, 5);
    assert_true(GetCurrentDirectoryW(MAX_PATH, folder) > 0);
    (void)swprintf(whole, LENGTH(whole), L"\\\\?\\%ls\\%0251d.npy", folder, 7);
    assert_true(DeleteFileW(whole));
}

TEST(names_that_are_no_files_are_refused)
{
    assert_fails(SLEY_ERROR_IO, "a name has none of", save_counting("run-12:30.npy", 3));
    assert_false(exists(L"run-12"));
    assert_fails(SLEY_ERROR_IO, "not a regular file", save_counting("NUL", 3));
    assert_fails(SLEY_ERROR_IO, "not a regular file", save_counting(".", 3));
    assert_fails(SLEY_ERROR_IO, "no file can be made", save_counting("no such/a.npy", 3));
    assert_fails(SLEY_ERROR_IO, "can't write", save_counting("", 3));
    assert_nothing_is_left_over();
}

TEST(a_file_that_cannot_be_replaced_stays_whole)
{
    assert_ok(save_counting("held.npy", 3));
    HANDLE held =
        CreateFileW(L"held.npy", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    assert_true(held != INVALID_HANDLE_VALUE);
    assert_fails(SLEY_ERROR_IO, "open elsewhere", save_counting("held.npy", 4));
    assert_true(CloseHandle(held));
    assert_has("held.npy", 3);
    assert_nothing_is_left_over();
    assert_true(DeleteFileW(L"held.npy"));
}

#define PIPE_NAME "\\\\.\\pipe\\sley-test"

static void *feed_pipe(void *pipe)
{
    char bytes[1000];
    DWORD written;
    FILE *const file = fopen("piped.npy", "rb");
    const size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (file)
        (void)fclose(file);
    ConnectNamedPipe(pipe, NULL);
    WriteFile(pipe, bytes, (DWORD)size, &written, NULL);
    FlushFileBuffers(pipe);
    CloseHandle(pipe);
    return NULL;
}

TEST(a_named_pipe_loads)
{
    pthread_t feeder;
    HANDLE pipe = CreateNamedPipeA(PIPE_NAME, PIPE_ACCESS_OUTBOUND, PIPE_TYPE_BYTE, 1, 4096, 4096, 0, NULL);
    assert_true(pipe != INVALID_HANDLE_VALUE);
    assert_ok(save_counting("piped.npy", 6));
    assert_int_equal(pthread_create(&feeder, NULL, feed_pipe, pipe), 0);
    assert_has(PIPE_NAME, 6);
    assert_int_equal(pthread_join(feeder, NULL), 0);
    assert_true(DeleteFileW(L"piped.npy"));
}

RUN_TESTS(CASE(paths_are_in_utf8), CASE(a_path_may_be_longer_than_max_path), CASE(names_that_are_no_files_are_refused),
          CASE(a_file_that_cannot_be_replaced_stays_whole), CASE(a_named_pipe_loads))
