/* The OpenMP loops that serve several workloads, each as NAME_float and NAME_double. */
#ifndef BENCH_EVERYDAY_OPENMP_LOOPS_H
#define BENCH_EVERYDAY_OPENMP_LOOPS_H

#include "openmp.h"

/* For a function whose callers pass constants. */
#define SPECIALIZED __attribute__((always_inline)) static inline

static inline int64_t clamp(int64_t i, int64_t n)
{
    if (i < 0)
        return 0;
    return i < n ? i : n - 1;
}

#define REAL float
#define TYPED(name) name##_float
#define MATH(name) name##f
#include "openmp_real_loops.h"

#define REAL double
#define TYPED(name) name##_double
#define MATH(name) name
#include "openmp_real_loops.h"

#endif
