#ifndef TESTS_DEVICE_CODE_KERNELS_H
#define TESTS_DEVICE_CODE_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(device_code_kernels)

#include <limits.h>
#include <math.h>
#include <stdio.h>

#define OUTER_SCALE 100
#include "nested/config.h"
#include "nested/inner.h"

SLEY_IMPORT(GAIN, PRIMES, FLAG, ABSENT, FROM_THE_COMMAND_LINE)

#ifndef ABSENT
#define ABSENT 11
#endif

#if defined(FLAG) && GAIN * 2 == 6 && FROM_THE_COMMAND_LINE > 4
#define CHOICE 1
#elif 1
#define CHOICE 2
#else
#error never reached
#endif

#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b

static const int primes[] = PRIMES;

/* Host-only, and never sent to a GPU. */
typedef struct host_state {
    sley_array arrays[2];
    FILE *log;
} host_state;
extern host_state first_state, second_state;

static inline void print_primes(FILE *file)
{
    (void)fprintf(file, "%d\n", primes[0]);
}

SLEY_KERNEL(use_macros, (i), out(int, 1, result))
{
    const int values[] = {GAIN * 10,    primes[3], ABSENT, CHOICE, scaled(2), INDIRECT, FROM_THE_COMMAND_LINE,
                          __LINE__ > 40};
    sley_at(result, i) = values[i];
}

/* Each of these names means something to C++, CUDA or OpenCL. */
typedef struct float3 {
    int new, class;
} float3;

static inline int min(int local, int half)
{
    return local < half ? 1000 : 2000;
}

SLEY_KERNEL(step, (threadIdx), out(int, 1, this), value(int, template))
{
    const float3 operator= {template, 2};
    sley_at(this, threadIdx) = min(operator.new, operator.class) + (int)threadIdx;
}

typedef enum { RED, GREEN = 5 } colour;

struct __attribute__((aligned(16))) span {
    int32_t low, high;
};

static inline int width_of(struct span range);

static inline int first_of(const int *restrict list)
{
    return *list;
}

static inline double plain_c(int which)
{
    static const float limits[] = {INFINITY, NAN};
    const float tenth = 0.1F;
    const colour shade = GREEN;
    switch (which) {
    case 0:
        return sqrt(tenth); /* NOLINT(performance-type-promotion-in-math-fn): a double, as in C */
    case 1:
        return sqrtf(tenth);
    case 2:
        return abs(-which) + (int)lroundf(2.5F) + fabs(-2.5) + floorf(-tenth);
    case 3:
        return width_of((struct span){1, 9}) + (int)sizeof(struct span);
    case 4:
        return (sley_float2){(float)which, 0.5F}.x + (float)first_of(&which) + (float)shade;
    case 5:
        return (double)(INT_MAX + (long long)UINT8_MAX);
    default:
        return (isnan(limits[which - 5]) != 0) + (isinf(limits[which - 6]) != 0) + (true && !false);
    }
}

static inline int width_of(struct span range)
{
    return range.high - range.low;
}

SLEY_KERNEL(use_plain_c, (i), out(double, 1, result))
{
    sley_at(result, i) = plain_c((int)i);
}

#endif
