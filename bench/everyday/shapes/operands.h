#ifndef BENCH_SHAPES_OPERANDS_H
#define BENCH_SHAPES_OPERANDS_H

#include <stdbool.h>

/* jobs.c says what each job keeps in these. */
typedef struct shape_operands {
    int planes, rows, columns; /* 1 plane for an input of rank 2 */
    bool is_double;
    void *y; /* the result */
    const void *x, *v, *w;
    const int *start, *column; /* compressed sparse rows */
    const void *taps;          /* a convolution's 49 weights, on the host */
    void *scratch;             /* SCRATCH_FLOATS of them */
    void *stream;
} shape_operands;

enum { SCRATCH_FLOATS = 1 << 14 };

/* The parameters of the kernels, and the peers' copy of the lattice. */
#define FORCE_SOFTENING 0.01F

#define RELAXATION 1.2F
#define LATTICE_X                    \
    {                                \
        0, 1, 0, -1, 0, 1, -1, -1, 1 \
    }
#define LATTICE_Y                    \
    {                                \
        0, 0, 1, 0, -1, 1, 1, -1, -1 \
    }
#define LATTICE_WEIGHTS                                                                     \
    {                                                                                       \
        4 / 9.F, 1 / 9.F, 1 / 9.F, 1 / 9.F, 1 / 9.F, 1 / 36.F, 1 / 36.F, 1 / 36.F, 1 / 36.F \
    }

/* The bilateral filter's 1 / (2 sigma^2), for distances in pixels and for differences of value. */
#define SPACE_FALLOFF 0.125F
#define RANGE_FALLOFF 2.0F

#endif
