#ifndef BENCH_CHAIN_OPERANDS_H
#define BENCH_CHAIN_OPERANDS_H

#include <stdint.h>

enum {
    CHAIN_SIZE = 64, /* a constant to the CUDA peers */
    CG_STEPS = 50,
    CG_SCALARS = 2 * CG_STEPS + 1, /* the CUDA peers keep each step's two sums apart */
};

typedef struct chain_operands {
    int64_t n, count;
    const float *x; /* `count` of each */
    float *y;
    double *u, *r, *p, *q; /* (n + 2)^3 of each, with a border of zeros */
    double *scalars;
    void *stream;
} chain_operands;

#endif
