#ifndef BENCH_LLM_OPERANDS_H
#define BENCH_LLM_OPERANDS_H

#include <stdint.h>

typedef struct llm_operands {
    int64_t n, d;        /* d is n / 2, and a multiple of 128 */
    const float *x;      /* n x d activations; the multiply's factors are its two halves */
    const float *w, *v;  /* n x n weights, and a vector of n */
    const uint16_t *w16; /* the weights as halves */
    float *y, *u;        /* results: n x d, and n */
    void *stream;
} llm_operands;

#endif
