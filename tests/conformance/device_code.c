/* How code reaches a GPU compiler: SLEY_SOURCE, SLEY_CODE and SLEY_IMPORT, and C's meaning kept on the way. */
#include "device_code_kernels.h"
#include "support.h"
#include "table_kernels.h"

#define NUMBER int
#include "nested/generic.h"
#undef NUMBER
#define NUMBER float
#include "nested/generic.h"

#define LATE 1
SLEY_IMPORT(LATE)
SLEY_CODE(static inline int early(void) { return LATE; })
#undef LATE
#define LATE 2
SLEY_IMPORT(LATE)

/* A program's own macros may have the names of the kinds. */
#define in 0
#define value(x) x
SLEY_IMPORT(in)

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(use_earlier_blocks, (i), value(int, seven), in(int, 1, from), out(int, 1, result))
    {
        const int values[] = {early(), LATE, half_of_int(seven), (int)(10 * half_of_float((float)seven)), "a\"\\;{"[2]};
        sley_at(result, i) = values[sley_at(from, i)] + in;
    }
)
/* clang-format on */

TEST(headers_nest_and_macros_are_imported)
{
    sley_array result = sley_create(int, 8);
    assert_ok(use_macros(result.extent, result));
    assert_ints(result, 30, 7, 11, 1, 200, 40, 5, 1);
    assert_ok(sley_destroy(&result));
}

TEST(blocks_see_the_blocks_and_imports_before_them)
{
    sley_array from = counting(sley_dims(5)), result = sley_create(int, 5);
    assert_ok(use_earlier_blocks(result.extent, 7, from, result));
    assert_ints(result, 1, 2, 3, 35, '\\');
    assert_ok(sley_destroy(&from));
    assert_ok(sley_destroy(&result));
}

TEST(other_languages_names_are_free)
{
    sley_array result = sley_create(int, 2);
    assert_ok(step(result.extent, result, 1));
    assert_ints(result, 1000, 1001);
    assert_ok(sley_destroy(&result));
}

TEST(plain_c_means_what_it_does_on_the_host)
{
    double got[7] = {0};
    sley_array result = sley_wrap(got, LENGTH(got));
    assert_ok(use_plain_c(result.extent, result));
    assert_ok(sley_destroy(&result));
    for (int k = 0; k < LENGTH(got); k++)
        if (got[k] != plain_c(k))
            fail_msg("case %d gives %a, and %a on the host", k, got[k], plain_c(k));
}

TEST(tables_can_be_read_and_pointed_to)
{
    double got[TABLE_CASES] = {0};
    sley_array result = sley_wrap(got, LENGTH(got));
    assert_ok(use_tables(result.extent, result));
    assert_ok(sley_destroy(&result));
    for (int k = 0; k < LENGTH(got); k++)
        if (got[k] != from_tables(k))
            fail_msg("case %d gives %g, and %g on the host", k, got[k], from_tables(k));
}

RUN_TESTS(CASE(tables_can_be_read_and_pointed_to), CASE(headers_nest_and_macros_are_imported),
          CASE(blocks_see_the_blocks_and_imports_before_them), CASE(other_languages_names_are_free),
          CASE(plain_c_means_what_it_does_on_the_host))
