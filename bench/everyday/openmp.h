/* What the workloads' OpenMP peers share. */
#ifndef BENCH_EVERYDAY_OPENMP_H
#define BENCH_EVERYDAY_OPENMP_H

#include "../peers/openmp.h"
#include "peers.h"

#include <math.h>
#include <stddef.h>

/* glibc declares its vector math only under -ffast-math. Sley's header declares it, so the peers do too. */
#if defined __x86_64__ && defined __GLIBC__ && !defined __clang__
#define VECTORIZED __attribute__((simd("notinbranch"), const))
VECTORIZED double exp(double);
VECTORIZED float expf(float);
VECTORIZED float logf(float);
#if __GLIBC_PREREQ(2, 35)
VECTORIZED float tanhf(float);
VECTORIZED float erff(float);
#endif
#endif

#endif
