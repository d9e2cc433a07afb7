/* The libraries, called directly, on the memory of Sley's arrays and on its stream. Arrays are row-major. */
#ifndef BENCH_LINEAR_ALGEBRA_PEERS_H
#define BENCH_LINEAR_ALGEBRA_PEERS_H

#include "../harness.h"

typedef enum operation { PRODUCT, FFT, INVERSE_FFT, REAL_FFT, INVERSE_REAL_FFT, SPARSE_PRODUCT } operation;

typedef struct problem {
    const char *name;
    operation kind;
    sley_scalar scalar; /* of a transform's complex side */
    int batch;
    /* A product's m, n and k; a transform's sizes, up to a 0; or a sparse matrix's rows and the width of its factor. */
    int sizes[3];
    bool has_power_law; /* in its rows' lengths, and not a stencil's */
} problem;

typedef struct library_call {
    const problem *problem;
    void *result, *a, *b; /* a transform's input is `a` */
    void *start, *column; /* of a sparse `a` */
    int entries;
    void *stream;
} library_call;

static inline bool is_in_doubles(const problem *it)
{
    return it->scalar == SLEY_FLOAT64 || it->scalar == SLEY_COMPLEX128;
}

static inline int rank_of(const problem *it)
{
    return 1 + (it->sizes[1] > 0) + (it->sizes[2] > 0);
}

/* Of one transform, and of its complex side. */
static inline int64_t points_of(const problem *it, bool of_spectrum)
{
    int64_t points = 1;
    for (int axis = 0; axis < rank_of(it); axis++) {
        const bool is_halved = of_spectrum && it->kind >= REAL_FFT && axis == rank_of(it) - 1;
        points *= is_halved ? it->sizes[axis] / 2 + 1 : it->sizes[axis];
    }
    return points;
}

/* These make the plans for one call at a time, and give a contender with no name if the library is missing. A library
 * may have several forms, which are numbered from 0. */
contender prepare_cpu_library(const library_call *call, int form);
contender prepare_cuda_library(const library_call *call, int form);

/* Comes before Sley's first transform, which would else leave oneMKL without its threads. */
void open_cpu_libraries(void);

#endif
