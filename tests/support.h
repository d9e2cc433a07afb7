/* What every test file uses: cmocka, assertions on Sley's errors, and seeded random numbers. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <sley/sley.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#ifdef _WIN32
#include "windows/posix.h"
#endif

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Defines main. The exit status is 77, which CTest shows as a skip, if SLEY_DEVICE asks for a GPU and there is none. */
#define RUN_TESTS(...)                                    \
    int main(void)                                        \
    {                                                     \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        start_tests();                                    \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }
#define CASE cmocka_unit_test

void start_tests(void);
_Noreturn void skip_all(const char *reason);

#define skip_because(reason) (print_message("skipped: %s\n", reason), skip())

#define SKIPPED_TEST(name, reason) \
    TEST(name)                     \
    {                              \
        skip_because(reason);      \
    }

#define assert_ok(...) check_ok((__VA_ARGS__), __FILE__, __LINE__)

/* The call gives this status, tells the handler once, and its message contains the text. */
#define assert_fails(status, text, ...) (errors_heard = 0, check_fails(status, text, (__VA_ARGS__), __FILE__, __LINE__))
#define assert_array_fails(status, text, ...) assert_fails(status, text, sley_status_of(__VA_ARGS__))

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

extern _Thread_local int errors_heard;

void check_ok(sley_status status, const char *file, int line);
void check_fails(sley_status expected, const char *text, sley_status status, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* From 0 to limit - 1. */
sley_index random_below(sley_index limit);
void random_bytes(void *bytes, size_t size);

/* 0, 1, each side of the widths of vectors, warps and blocks, and a large prime. */
extern const sley_index awkward_sizes[15];

/* Whether the current device is one of this back end's. */
bool on(const char *backend);

/* Whether it is PoCL's CPU, on which a million rows take many seconds. */
bool on_pocl(void);

/* The bytes moved to and from a device since the last call must be these; on the CPU none ever move. */
#define assert_moved(to_device, to_host) check_moved(to_device, to_host, __FILE__, __LINE__)
void check_moved(uint64_t to_device, uint64_t to_host, const char *file, int line);
void forget_moves(void);

/* The text lasts until the next call. Nothing between the two may fail, as its report would not be seen. */
void start_hearing_stderr(void);
const char *stop_hearing_stderr(void);

/* Memory that ends the test if there is none. */
void *allocate(sley_index bytes);

/* An array of int that holds 0, 1, 2 ... in row-major order. */
sley_array counting(sley_extent extent);

/* For the first call that opens an optional library: skips the test if the call has failed for the lack of it. */
void skip_without_library(sley_status status);

/* Makes a wrap resident, and returns it. */
sley_array resident(sley_array wrap);

/* The view's elements, which are int, are these. */
#define assert_ints(view, ...) \
    check_ints(view, (const int[]){__VA_ARGS__}, LENGTH(((const int[]){__VA_ARGS__})), __FILE__, __LINE__)
void check_ints(sley_array view, const int *expected, sley_index count, const char *file, int line);

/* Two arguments: a list of named arrays, and its length. */
#define NAMED(...) (const sley_named_array[]){__VA_ARGS__}, LENGTH(((const sley_named_array[]){__VA_ARGS__}))

#define destroy_all(...) destroy_each((sley_array[]){__VA_ARGS__}, LENGTH(((sley_array[]){__VA_ARGS__})))
void destroy_each(sley_array *arrays, int count);

/* The position in its buffer of the view's k-th element, worked out one axis at a time. */
sley_index position_of(sley_array view, sley_index k);

/* The numbers 0 to rank - 1 in a random order. */
sley_extent random_axes(int rank);

/* Slices and transposes at random, to a view of this extent if the array is large enough, which twice is. */
sley_array random_view(sley_array array, sley_extent extent);

#endif
