#ifndef BENCH_IMAGE_OPERANDS_H
#define BENCH_IMAGE_OPERANDS_H

#include <stdint.h>

enum { IMAGE_SIZE = 8192 }; /* a constant to the CUDA peers */

typedef struct image_operands {
    int64_t n;
    const uint8_t *rgb;
    uint8_t *greys, *blurred, *gradient, *edges; /* each stage reads the one before */
    const float *field, *weights;
    float *convolved;
    void *stream;
} image_operands;

#endif
