/* Kernels that the host compiler takes and a GPU compiler can't. */
#include "support.h"

static int host_function(void)
{
    return 1;
}

#include "compile_error_kernels.h"

const int defined_elsewhere = 1;

int declared_only(void)
{
    return 1;
}

enum { HOST_ONLY = 3 };

enum { LINE_OF_CONSTANT = __LINE__ + 7 };
/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(use_a_host_constant, (i), out(int, 1, result))
    {
        int sum = 0;
        /* a comment, so that lines and tokens differ */
        sum += HOST_ONLY;
        sley_at(result, i) = sum;
    }
)
/* clang-format on */

SLEY_KERNEL(stand_outside, (i), out(int, 1, result))
{
    sley_at(result, i) = 1;
}

static void assert_refused(sley_status (*kernel)(sley_extent, sley_array), const char *file, int line, const char *text)
{
    int host[2] = {8, 9};
    char place[200];
    if (on("cpu") || strstr(sley_device_description(), "no GPU compiler"))
        skip_all("this device has no GPU compiler");
    sley_array result = sley_wrap(host, 2);
    (void)snprintf(place, sizeof place, line ? "%s:%d:" : "%s", file, line);
    assert_fails(SLEY_ERROR_COMPILE, text, kernel(result.extent, result));
    assert_contains(sley_error(), place);
    assert_ints(result, 8, 9);
    assert_ok(be_correct(result.extent, result));
    assert_ints(result, 4, 4);
    assert_ok(sley_destroy(&result));
}

TEST(an_error_in_a_header_names_its_file_and_line)
{
    assert_refused(call_the_host, "compile_error_kernels.h", LINE_OF_CALL, "host_function");
}

TEST(an_error_in_sley_code_names_its_file_and_line)
{
    assert_refused(use_a_host_constant, "compile_errors.c", LINE_OF_CONSTANT, "HOST_ONLY");
    assert_contains(sley_error(), "SLEY_IMPORT");
}

TEST(what_would_differ_silently_is_refused)
{
    assert_refused(read_a_variable, "compile_error_kernels.h", 0, "mutable_global");
    assert_refused(read_a_second_variable, "compile_error_kernels.h", 0, "second_of_two");
    assert_refused(read_a_pointer, "compile_error_kernels.h", 0, "mutable_pointer");
    assert_refused(read_a_struct, "compile_error_kernels.h", 0, "with_its_type");
    assert_refused(read_an_extern, "compile_error_kernels.h", 0, "defined_elsewhere");
    assert_refused(read_a_prototype, "compile_error_kernels.h", 0, "declared_only");
    assert_refused(keep_a_static, "compile_error_kernels.h", 0, "static can't be used");
    assert_refused(use_long_double, "compile_error_kernels.h", 0, "long double can't be used");
    assert_refused(use_long_double_constant, "compile_error_kernels.h", 0, "long double can't be used");
}

TEST(a_kernel_must_be_in_device_code)
{
    assert_refused(stand_outside, "stand_outside: ", 0, "not in device code");
}

RUN_TESTS(CASE(an_error_in_a_header_names_its_file_and_line), CASE(an_error_in_sley_code_names_its_file_and_line),
          CASE(what_would_differ_silently_is_refused), CASE(a_kernel_must_be_in_device_code))
