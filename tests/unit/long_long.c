/* The rewriting that NVRTC needs on Windows. */
#include "compile/toolchain/long_long.h"

#include "support.h"

TEST(only_types_and_integers_are_widened)
{
    static const char *const cases[][2] = {
        {"long a; unsigned long long b; (long)c", "long long a; unsigned long long b; (long long)c"},
        {"1L + 0xfUL + 2lu + 3LL + 4U + 5", "1LL + 0xfULL + 2llu + 3LL + 4U + 5"},
        {"long double x = 1.5L; is_long, long2, a1L", "long double x = 1.5L; is_long, long2, a1L"},
        {"\"a \\\" long 1L\" '\"' long // long's\nlong /* \" */ long",
         "\"a \\\" long 1L\" '\"' long long // long's\nlong long /* \" */ long long"},
        {"\"cut \\", "\"cut \\"}};
    for (int k = 0; k < LENGTH(cases); k++) {
        sly_text widened = {0};
        sly_widen_longs(&widened, cases[k][0]);
        assert_string_equal(widened.data, cases[k][1]);
        sly_text_free(&widened);
    }
}

RUN_TESTS(CASE(only_types_and_integers_are_widened))
