#ifndef TESTS_COMPILE_ERROR_KERNELS_H
#define TESTS_COMPILE_ERROR_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(compile_error_kernels)

enum { LINE_OF_CALL = __LINE__ + 3 };
SLEY_KERNEL(call_the_host, (i), out(int, 1, result))
{
    sley_at(result, i) = host_function();
}

static int mutable_global;

SLEY_KERNEL(read_a_variable, (i), out(int, 1, result))
{
    sley_at(result, i) = mutable_global;
}

SLEY_KERNEL(use_long_double, (i), out(int, 1, result))
{
    sley_at(result, i) = (int)((long double)i / 2);
}

SLEY_KERNEL(be_correct, (i), out(int, 1, result))
{
    sley_at(result, i) = 4;
}

#endif
