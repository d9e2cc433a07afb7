#include "physics.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

#ifndef ROUNDING
#define ROUNDING 1
#endif

extern inline real twice(real x);

int calls;

const real masses[] = {
#define ISOTOPE(name, mass) mass,
#include "isotopes.def"
#undef ISOTOPE
};

static real helper(const table *one)
{
    real sum = 0;
    for (int k = 0; k < one->count; k++)
        sum += one->values[k];
    return sum;
}

real total(const table *first)
{
    assert(first);
    return helper(first) + (first->next ? helper(first->next) : 0);
}

real area(real radius)
{
    return ROUNDING * floor(M_PI * radius * radius / ROUNDING);
}

static int count_call(void)
{
    return ++calls;
}

real counted(void)
{
    return count_call();
}

real traced(void)
{
#if VERBOSITY > 1 /* NOLINT(clang-diagnostic-undef): device code must not guess at it */
    return 1;
#else
    return 0;
#endif
}

real *make_values(const journal *log, int count)
{
    (void)fprintf(log->file, "%d values\n", count);
    return malloc((size_t)count * sizeof(real));
}
