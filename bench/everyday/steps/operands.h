#ifndef BENCH_STEPS_OPERANDS_H
#define BENCH_STEPS_OPERANDS_H

#include <stdint.h>

enum { TIME_STEPS = 60, MOST_FIELDS = 4 };

/* Each array is a square or a cube of side n. A run copies `start` to the fields that hold the state, which come first,
 * and then takes its time steps. */
typedef struct steps_operands {
    int64_t n;
    const float *start;
    float *fields[MOST_FIELDS];
    void *stream;
} steps_operands;

#endif
