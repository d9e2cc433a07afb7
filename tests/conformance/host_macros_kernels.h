/* A header whose names the host defines out of its sight, before it and after its start. */
#ifndef HOST_MACROS_KERNELS_H
#define HOST_MACROS_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(host_macros_kernels)
SLEY_IMPORT(LARGER(a, b))

#include "nested/late_macros.h"

SLEY_KERNEL(use_early_macros, (i), out(double, 1, result), value(double, x))
{
    sley_at(result, i) = abs(x) + M_PI + LARGER(x, 10);
}

SLEY_KERNEL(use_a_late_macro, (i), out(double, 1, result), value(double, x))
{
    sley_at(result, i) = round(x);
}

SLEY_KERNEL(test_the_compiler, (i), out(double, 1, result), value(double, x))
{
#if defined(__GNUC__) && !defined(_MSC_VER)
    sley_at(result, i) = x;
#endif
}

#endif
