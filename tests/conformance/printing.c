/* Printing views, and what it moves. The texts are NumPy 2.3's; tests/scripts/numpy_files.py compares many more. */
#include "common_kernels.h"
#include "npy_records.h"
#include "support.h"

#include <math.h>

#define OPTIONS(...) (&(sley_print_options){__VA_ARGS__})

#define assert_prints(array, options, expected) check_prints(array, options, expected "\n", __LINE__)
static void check_prints(sley_array array, const sley_print_options *options, const char *expected, int line)
{
    char text[1000] = "";
    FILE *const stream = tmpfile();
    assert_non_null(stream);
    check_ok(sley_print_to(stream, array, options), __FILE__, line);
    assert_int_equal(fseek(stream, 0, SEEK_SET), 0);
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    assert_int_equal(fclose(stream), 0);
    _assert_string_equal(text, expected, __FILE__, line);
}

TEST(only_what_is_shown_is_moved)
{
    sley_array grid = counting(sley_dims(100, 100));
    forget_moves();
    assert_prints(sley_slice(sley_transpose(grid), 0, 99, 50, -2), OPTIONS(.edge_items = 2),
                  "[[  99  199 ... 9899 9999]\n"
                  " [  97  197 ... 9897 9997]\n"
                  " ...\n"
                  " [   3  103 ... 9803 9903]\n"
                  " [   1  101 ... 9801 9901]]");
    assert_moved(0, 16 * sizeof(int));
    assert_prints(sley_broadcast(sley_project(sley_project(grid, 1), 2), sley_dims(1LL << 40)), NULL,
                  "[102 102 102 ... 102 102 102]");
    assert_ok(sley_destroy(&grid));
}

TEST(a_wrap_shows_what_a_kernel_wrote)
{
    static int host[5000] = {1, 2, 3};
    sley_array cells = resident(sley_wrap(host, LENGTH(host)));
    assert_ok(increase(cells.extent, cells, -2));
    forget_moves();
    assert_prints(cells, NULL, "[-1  0  1 ... -2 -2 -2]");
    assert_moved(0, 6 * sizeof(int));
    assert_ok(sley_destroy(&cells));
}

TEST(floats_and_halves_turn_scientific_where_their_digits_end)
{
    static const float floats[] = {999999, 1e6F, 1e-4F};
    static const sley_half halves[] = {{0x63ce}, {0x63d0}};
    sley_array a = sley_wrap(floats, 3), b = sley_wrap(halves, 2);
    assert_prints(sley_slice(a, 0, 0, 1, 1), NULL, "[999999.]");
    assert_prints(sley_slice(a, 0, 0, 2, 1), NULL, "[9.99999e+05 1.00000e+06]");
    assert_prints(sley_slice(a, 0, 2, 1, 1), NULL, "[0.0001]");
    assert_prints(sley_project(a, 1), NULL, "1e+06");
    assert_prints(sley_project(b, 0), NULL, "999.0");
    assert_prints(b, NULL, "[9.99e+02 1.00e+03]");
    destroy_all(a, b);
}

TEST(records_are_tuples)
{
    const probe host[] = {{-7, {{1, 2.5F, 3}, {4, NAN, 1e7F}}, true}, {12, {{1, 1, 1}, {2, 2, 2}}, false}};
    sley_array probes = sley_create_records(probe, 2);
    assert_ok(sley_upload(probes, host, 2));
    assert_prints(sley_project(probes, 0), NULL, "(-7, [[1.0, 2.5, 3.0], [4.0, nan, 1e+07]], True)");
    assert_prints(sley_slice(probes, 0, 1, 1, 1), OPTIONS(.threshold = 5, .edge_items = 1),
                  "[(12, [[1., ..., 1.], [2., ..., 2.]], False)]");
    assert_prints(sley_field_view(probes, probe, live), NULL, "[ True False]");
    assert_ok(sley_destroy(&probes));
}

TEST(mistakes_are_refused)
{
    sley_array a = counting(sley_dims(3));
    const sley_array stale = a;
#ifdef _WIN32
    FILE *const full = fopen("NUL", "r");
    const char *const reason = "write";
#else
    FILE *const full = fopen("/dev/full", "w");
    const char *const reason = "No space left";
#endif
    assert_true(full && setvbuf(full, NULL, _IONBF, 0) == 0);
    assert_fails(SLEY_ERROR_IO, reason, sley_print_to(full, a, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "the stream is NULL", sley_print_to(NULL, a, NULL));
    assert_fails(SLEY_ERROR_ARGUMENT, "precision is -2", sley_print_to(full, a, OPTIONS(.precision = -2)));
    assert_fails(SLEY_ERROR_RANGE, "index 3 is outside", sley_print(sley_project(a, 3)));
    assert_prints(a, OPTIONS(.threshold = 1, .edge_items = INT64_MAX, .line_width = INT32_MAX), "[0 1 2]");
    assert_ok(sley_destroy(&a));
    assert_fails(SLEY_ERROR_DESTROYED, "sley_print:", sley_print(stale));
    clearerr(full);
    assert_int_equal(fclose(full), 0);
}

RUN_TESTS(CASE(only_what_is_shown_is_moved), CASE(a_wrap_shows_what_a_kernel_wrote),
          CASE(floats_and_halves_turn_scientific_where_their_digits_end), CASE(records_are_tuples),
          CASE(mistakes_are_refused))
