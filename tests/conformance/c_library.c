/* <string.h>, <stdlib.h>, <ctype.h> and the compilers' functions on integers, beside the host's. */
#include "c_library_kernels.h"
#include "support.h"

/* SLEY_CODE carries what the host's macros expand to, which for glibc's is look-ups in its own tables. */
/* clang-format off */
SLEY_CODE(
    static inline void use_macros(long *to, int n)
    {
        const char narrow = (char)(n - 1);
        to[0] = isdigit(n - 1) + isspace(n - 1) + isupper((unsigned char)narrow);
        to[1] = tolower(n - 1) + toupper(n - 1);
        to[2] = tolower(narrow) - toupper((unsigned char)narrow) + toupper('q');
    }

    SLEY_KERNEL(try_macros, (n), inout(long, 2, to)) { use_macros(&sley_at(to, n, 0), (int)n); }
)
/* clang-format on */

static void compare_rows(sley_array rows, void (*on_host)(long *, int))
{
    const sley_index count = rows.extent.size[0];
    long(*const got)[ROW] = allocate(count * (sley_index)sizeof *got);
    sley_array wrap = sley_wrap(got, count, ROW);
    assert_ok(sley_copy(wrap, rows));
    destroy_all(wrap, rows);
    for (int n = 0; n < count; n++) {
        long wanted[ROW] = {0};
        on_host(wanted, n);
        for (int k = 0; k < ROW; k++)
            if (got[n][k] != wanted[k])
                fail_msg("result %d of case %d is %ld, and %ld on the host", k, n, got[n][k], wanted[k]);
    }
    free(got);
}

TEST(strings_agree_with_the_host)
{
    const sley_array rows = sley_zeros(long, TEXTS *TEXTS, ROW);
    assert_ok(try_strings(sley_dims(TEXTS * TEXTS), rows));
    compare_rows(rows, use_strings);
}

TEST(characters_agree_with_the_host)
{
    const sley_array rows = sley_zeros(long, 257, ROW);
    assert_ok(try_characters(sley_dims(257), rows));
    compare_rows(rows, use_characters);
}

#ifdef _WIN32
SKIPPED_TEST(the_hosts_macros_for_characters_work, "it is about glibc's macros")
#else
TEST(the_hosts_macros_for_characters_work)
{
    const sley_array rows = sley_zeros(long, 257, ROW);
    assert_ok(try_macros(sley_dims(257), rows));
    compare_rows(rows, use_macros);
}
#endif

TEST(integers_agree_with_the_host)
{
    const sley_array rows = sley_zeros(long, NUMBERS *NUMBERS, ROW);
    assert_ok(try_integers(sley_dims(NUMBERS * NUMBERS), rows));
    compare_rows(rows, use_integers);
}

RUN_TESTS(CASE(strings_agree_with_the_host), CASE(characters_agree_with_the_host),
          CASE(the_hosts_macros_for_characters_work), CASE(integers_agree_with_the_host))
