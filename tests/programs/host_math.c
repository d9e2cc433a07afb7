/* Beside a kernel that shares its helper, the program's own math keeps the C library's results, errno and traps. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <sley/sley.h>

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 4096 };

static inline float wave(float x)
{
    return expf(x) + sinf(x);
}

static inline float inverse(float x)
{
    return x != 0 ? 1 / x : 0;
}

SLEY_KERNEL(apply, (i), inout(float, 1, a))
{
    sley_at(a, i) = wave(sley_at(a, i)) + inverse(sley_at(a, i)) + sqrtf(sley_at(a, i) - 1);
}

static float operands[COUNT], results[COUNT];

static int complain(bool is_wrong, const char *what)
{
    if (is_wrong)
        (void)fprintf(stderr, "%s\n", what);
    return is_wrong;
}

static int count_errno_faults(void)
{
    volatile float negative = -1, large = 1000, result;
    errno = 0;
    result = sqrtf(negative);
    int faults = complain(errno != EDOM || !isnan(result), "sqrtf(-1) is no domain error");
    errno = 0;
    result = (float)sqrt((double)negative);
    faults += complain(errno != EDOM, "sqrt(-1) is no domain error");
    errno = 0;
    result = wave(large);
    return faults + complain(errno != ERANGE, "expf(1000) is no range error");
}

static int count_result_faults(void)
{
    float (*volatile plain_expf)(float) = expf, (*volatile plain_sinf)(float) = sinf;
    int differences = 0;
    for (int k = 0; k < COUNT; k++)
        results[k] = wave(operands[k]);
    for (int k = 0; k < COUNT; k++)
        differences += results[k] != plain_expf(operands[k]) + plain_sinf(operands[k]);
    return complain(differences > 0, "the program's loop differs from the C library");
}

/* A trap would end the program. clang itself assumes that there are none. */
static int count_trap_faults(void)
{
    (void)feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    const int traps = fegetexcept();
#ifndef __clang__
    for (int k = 0; k < COUNT; k++)
        results[k] = inverse(operands[k]);
#endif
    sley_array all = sley_wrap(operands, COUNT);
    sley_must(apply(all.extent, all));
    sley_must(sley_destroy(&all));
    return complain(fegetexcept() != traps || fetestexcept(FE_DIVBYZERO | FE_INVALID), "a launch changed the traps");
}

int main(void)
{
    for (int k = 0; k < COUNT; k++)
        operands[k] = 0.003F * (float)k;
    sley_must(sley_use_device("cpu"));
    int faults = count_errno_faults();
    faults += count_result_faults();
    faults += count_trap_faults();
    return faults > 0;
}
