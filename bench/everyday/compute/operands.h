#ifndef BENCH_COMPUTE_OPERANDS_H
#define BENCH_COMPUTE_OPERANDS_H

#include <stdint.h>

enum { COMPUTE_SIZE = 512 }; /* a constant to the CUDA peers */

typedef struct compute_operands {
    int64_t n;
    const float *cells; /* n^3, whose first three quarters also give the options' spots, strikes and years */
    float *smoothed;
    int *counts;       /* 8n x 8n */
    float *call, *put; /* n^3 / 4 each */
    void *stream;
} compute_operands;

#endif
