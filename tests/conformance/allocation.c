/* A launch allocates nothing. The linker sends the static library's allocations here to be counted. */
#include "common_kernels.h"
#include "support.h"

static int allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
#define COUNTED(name, parameters, arguments) \
    void *__real_##name parameters;          \
    void *__wrap_##name parameters;          \
    void *__wrap_##name parameters           \
    {                                        \
        allocations++;                       \
        return __real_##name arguments;      \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *old, size_t size), (old, size))
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
/* NOLINTEND(bugprone-reserved-identifier) */

TEST(only_a_first_launch_allocates)
{
    static int host[100000];
    if (on("check"))
        skip_because("the checking device keeps a record of each launch");
    sley_array from = sley_wrap(host, LENGTH(host)), to = sley_create(int, LENGTH(host));
    for (int round = 0; round < 20; round++) {
        allocations = 0;
        assert_ok(twice(to.extent, to, from));
        assert_ok(increase(from.extent, from, 1));
        assert_int_equal(allocations > 0, round == 0);
    }
    assert_ok(sley_destroy(&from));
    assert_ok(sley_destroy(&to));
}

RUN_TESTS(CASE(only_a_first_launch_allocates))
