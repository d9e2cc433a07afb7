/* What Sley calls of cuBLAS and cuFFT, declared here so that building needs no toolkit. */
#ifndef SLY_BACKEND_CUDA_MATH_API_H
#define SLY_BACKEND_CUDA_MATH_API_H

#include <stddef.h>

enum { SLY_CUDA_MAJOR_VERSION = 0, SLY_CUDA_MINOR_VERSION = 1 };

enum { SLY_CUBLAS_STATUS_ALLOC_FAILED = 3, SLY_CUBLAS_DEFAULT_MATH = 0, SLY_CUBLAS_TF32_TENSOR_OP_MATH = 3 };

/* The arrays are in BLAS's order of types, and cuBLAS numbers its operations as sly_blas_op does. */
typedef struct sly_cublas_api {
    int (*get_property)(int property, int *value);
    int (*create)(void **handle);
    int (*set_stream)(void *handle, void *stream);
    int (*set_workspace)(void *handle, void *workspace, size_t bytes);
    int (*set_math_mode)(void *handle, int mode);
    int (*gemv[4])(void *handle, int op, int rows, int columns, const void *alpha, const void *a, int lda,
                   const void *x, int incx, const void *beta, void *y, int incy);
    int (*gemm[4])(void *handle, int op_a, int op_b, int m, int n, int k, const void *alpha, const void *a, int lda,
                   const void *b, int ldb, const void *beta, void *c, int ldc);
    int (*gemm_batch[4])(void *handle, int op_a, int op_b, int m, int n, int k, const void *alpha, const void *a,
                         int lda, long long stride_a, const void *b, int ldb, long long stride_b, const void *beta,
                         void *c, int ldc, long long stride_c, int count);
} sly_cublas_api;

enum { SLY_CUFFT_ALLOC_FAILED = 2, SLY_CUFFT_FORWARD = -1, SLY_CUFFT_INVERSE = 1 };
enum {
    SLY_CUFFT_C2C = 0x29,
    SLY_CUFFT_R2C = 0x2a,
    SLY_CUFFT_C2R = 0x2c,
    SLY_CUFFT_Z2Z = 0x69,
    SLY_CUFFT_D2Z = 0x6a,
    SLY_CUFFT_Z2D = 0x6c
};

typedef struct sly_cufft_api {
    int (*get_property)(int property, int *value);
    int (*create)(int *plan);
    int (*destroy)(int plan);
    int (*set_auto_allocation)(int plan, int allocates);
    int (*make_plan)(int plan, int rank, long long *sizes, long long *from_sizes, long long from_stride,
                     long long from_distance, long long *to_sizes, long long to_stride, long long to_distance, int type,
                     long long count, size_t *workspace_bytes);
    int (*set_stream)(int plan, void *stream);
    int (*set_work_area)(int plan, void *workspace);
    int (*execute)(int plan, void *from, void *to, int direction);
} sly_cufft_api;

#endif
