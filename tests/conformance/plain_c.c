/* Ordinary C gives the host compiler's answers on every device. */
#include "support.h"

#include "corpus/control.h"
#include "corpus/extensions.h"
#include "corpus/initializers.h"
#include "corpus/math_library.h"
#include "corpus/numbers.h"
#include "corpus/pointers.h"
#include "corpus/structs.h"
#include "corpus/tables.h"
#include "corpus/text.h"

typedef struct function {
    const char *name;
    double (*call)(int n);
} function;

static void assert_agree(sley_status (*kernel)(sley_extent, sley_array), const function *functions, int count)
{
    enum { MOST_FUNCTIONS = 32, ARGUMENTS = 6 };
    double got[MOST_FUNCTIONS][ARGUMENTS] = {0};
    int wrong = 0;
    assert_in_range(count, 1, MOST_FUNCTIONS);
    sley_array results = sley_wrap(got, count, ARGUMENTS);
    const sley_status status = kernel(results.extent, results);
    assert_ok(sley_destroy(&results));
    assert_ok(status);
    for (int which = 0; which < count; which++) {
        for (int n = 0; n < ARGUMENTS; n++) {
            const double expected = functions[which].call(n);
            if (got[which][n] != expected) {
                print_error("%s(%d) is %.17g, and %.17g on the host\n", functions[which].name, n, got[which][n],
                            expected);
                wrong++;
            }
        }
    }
    assert_int_equal(wrong, 0);
}

#define ENTRY(name) {#name, name},
#define TEST_TOPIC(topic, LIST)                                  \
    TEST(the_host_agrees_on_##topic)                             \
    {                                                            \
        static const function functions[] = {LIST(ENTRY)};       \
        assert_agree(run_##topic, functions, LENGTH(functions)); \
    }

TEST_TOPIC(numbers, NUMBERS)
TEST_TOPIC(initializers, INITIALIZERS)
TEST_TOPIC(structs, STRUCTS)
TEST_TOPIC(pointers, POINTERS)
TEST_TOPIC(tables, TABLES)
TEST_TOPIC(control, CONTROL)
TEST_TOPIC(text, TEXT)
TEST_TOPIC(extensions, EXTENSIONS)
TEST_TOPIC(math, MATH)

RUN_TESTS(CASE(the_host_agrees_on_numbers), CASE(the_host_agrees_on_initializers), CASE(the_host_agrees_on_structs),
          CASE(the_host_agrees_on_pointers), CASE(the_host_agrees_on_tables), CASE(the_host_agrees_on_control),
          CASE(the_host_agrees_on_text), CASE(the_host_agrees_on_extensions), CASE(the_host_agrees_on_math))
