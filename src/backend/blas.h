/* A device's BLAS, which its back end finds at run time. */
#ifndef SLY_BACKEND_BLAS_H
#define SLY_BACKEND_BLAS_H

#include "layout/type.h"

typedef enum sly_blas_op { SLY_AS_STORED, SLY_TRANSPOSED, SLY_CONJUGATE_TRANSPOSED } sly_blas_op;

/* Column-major matrices in an allocation. */
typedef struct sly_blas_matrix {
    void *memory;
    sley_index offset;                /* in bytes */
    sley_index leading, batch_stride; /* in elements; neither is negative */
    sly_blas_op op;
} sly_blas_matrix;

/* A real or a complex number, in the precision of the matrices. */
typedef union sly_blas_scalar {
    _Alignas(16) double doubles[2];
    float floats[2];
} sly_blas_scalar;

/* c = alpha op(a) op(b) + beta c, for each of a batch. Every size and leading dimension is from 1 to INT32_MAX. */
typedef struct sly_gemm {
    sley_scalar scalar;
    bool replaces_c; /* beta is 0 */
    bool allows_tf32;
    sley_index m, n, k, batch;
    sly_blas_matrix a, b, c;
    sly_blas_scalar alpha, beta;
} sly_gemm;

typedef struct sly_blas {
    /* Makes it ready for a device, and gives its name and version. SLEY_ERROR_UNSUPPORTED means that it is missing. */
    sley_status (*open)(void *state, const char **version);
    /* May be NULL. */
    sley_index (*workspace_bytes)(const sly_gemm *gemm);
    /* As one of the back end's commands. */
    sley_status (*gemm)(void *queue, const sly_gemm *gemm, void *workspace);
    bool has_32_bit_indices; /* for the elements of an allocation */
} sly_blas;

/* The place of a type in BLAS's order: S, D, C, Z. */
static inline int sly_blas_kind(sley_scalar scalar)
{
    return (int)scalar - SLEY_FLOAT32;
}

/* y = alpha op(matrix) x + beta y, where the matrix is stored with that many rows and columns. */
typedef struct sly_gemv {
    sly_blas_matrix matrix, x, y; /* a vector's `leading` is its increment */
    sley_index rows, columns;
} sly_gemv;

/* Whether the first product of the batch is one of a matrix and a vector, for which libraries have faster code. */
bool sly_is_gemv(const sly_gemm *gemm, sly_gemv *gemv);

#endif
