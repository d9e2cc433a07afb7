/* cuBLAS, cuFFT and cuSPARSE. An inverse transform is followed by the scaling that cuFFT leaves out. */
#include "peers.h"

#ifndef BENCH_HAS_CUDA_LIBRARIES

contender prepare_cuda_library(const library_call *call, int form)
{
    (void)call, (void)form;
    return (contender){0};
}

#else

#include <cublas_v2.h>
#include <cufftXt.h>
#include <cusparse.h>

static library_call wanted;
static cublasHandle_t blas;

#define must(...) check((int)(__VA_ARGS__), #__VA_ARGS__)

static void check(int status, const char *call)
{
    if (status != 0)
        give_up(wanted.problem->name, call);
}

static void multiply(const void *unused)
{
    static const float floats[] = {1, 0, 0};
    static const double doubles[] = {1, 0, 0};
    const problem *const it = wanted.problem;
    const int m = it->sizes[0], n = it->sizes[1], k = it->sizes[2];
    const cublasOperation_t op = CUBLAS_OP_N;
    void *const a = wanted.a, *const b = wanted.b, *const c = wanted.result;
    (void)unused;
    if (n == 1)
        must(cublasSgemv(blas, CUBLAS_OP_T, k, m, floats, a, k, b, 1, floats + 1, c, 1));
    else if (it->batch > 1)
        must(cublasSgemmStridedBatched(blas, op, op, n, m, k, floats, b, n, (int64_t)k * n, a, k, (int64_t)m * k,
                                       floats + 1, c, n, (int64_t)m * n, it->batch));
    else if (it->scalar == SLEY_FLOAT32)
        must(cublasSgemm(blas, op, op, n, m, k, floats, b, n, a, k, floats + 1, c, n));
    else if (it->scalar == SLEY_FLOAT64)
        must(cublasDgemm(blas, op, op, n, m, k, doubles, b, n, a, k, doubles + 1, c, n));
    else
        must(cublasCgemm(blas, op, op, n, m, k, &(cuComplex){1, 0}, b, n, a, k, &(cuComplex){0, 0}, c, n));
}

static cufftHandle plan;

static void transform(const void *unused)
{
    const problem *const it = wanted.problem;
    const bool is_inverse = it->kind == INVERSE_FFT || it->kind == INVERSE_REAL_FFT;
    const double scale = 1 / (double)points_of(it, false);
    const int reals = (int)points_of(it, false) * it->batch * (it->kind == INVERSE_FFT ? 2 : 1);
    (void)unused;
    must(cufftXtExec(plan, wanted.a, wanted.result, is_inverse ? CUFFT_INVERSE : CUFFT_FORWARD));
    if (is_inverse && is_in_doubles(it))
        must(cublasDscal(blas, reals, &scale, wanted.result, 1));
    else if (is_inverse)
        must(cublasSscal(blas, reals, &(float){(float)scale}, wanted.result, 1));
}

static void plan_transform(const problem *it)
{
    static const cufftType types[][2] = {[FFT] = {CUFFT_C2C, CUFFT_Z2Z},
                                         [INVERSE_FFT] = {CUFFT_C2C, CUFFT_Z2Z},
                                         [REAL_FFT] = {CUFFT_R2C, CUFFT_D2Z},
                                         [INVERSE_REAL_FFT] = {CUFFT_C2R, CUFFT_Z2D}};
    static bool has_plan;
    int sizes[] = {it->sizes[0], it->sizes[1], it->sizes[2]};
    if (has_plan)
        must(cufftDestroy(plan));
    must(cufftPlanMany(&plan, rank_of(it), sizes, NULL, 1, 0, NULL, 1, 0, types[it->kind][is_in_doubles(it)],
                       it->batch));
    must(cufftSetStream(plan, wanted.stream));
    has_plan = true;
}

enum { SPARSE_FORMS = 2 };

static cusparseHandle_t sparse;
static const float one = 1, zero = 0;

/* The factors are vectors if they are 1 wide. */
static struct sparse_form {
    int algorithm;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    cusparseDnMatDescr_t b, c;
    void *buffer;
} forms[SPARSE_FORMS];

#define SPMV_ARGUMENTS(it)                                                                        \
    sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (it)->a, (it)->x, &zero, (it)->y, CUDA_R_32F, \
        (cusparseSpMVAlg_t)(it)->algorithm
#define SPMM_ARGUMENTS(it)                                                                                     \
    sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (it)->a, (it)->b, &zero, \
        (it)->c, CUDA_R_32F, (cusparseSpMMAlg_t)(it)->algorithm

static void multiply_sparse(const void *form)
{
    const struct sparse_form *const it = form;
    must(it->x ? cusparseSpMV(SPMV_ARGUMENTS(it), it->buffer) : cusparseSpMM(SPMM_ARGUMENTS(it), it->buffer));
}

static void release_sparse(struct sparse_form *it)
{
    if (!it->a)
        return;
    must(cusparseDestroySpMat(it->a));
    must(it->x ? cusparseDestroyDnVec(it->x) : cusparseDestroyDnMat(it->b));
    must(it->x ? cusparseDestroyDnVec(it->y) : cusparseDestroyDnMat(it->c));
    must(cudaFree(it->buffer));
    *it = (struct sparse_form){0};
}

static void plan_sparse(struct sparse_form *it, int form)
{
    const int rows = wanted.problem->sizes[0], width = wanted.problem->sizes[1];
    size_t bytes = 0;
    if (!sparse)
        must(cusparseCreate(&sparse));
    must(cusparseSetStream(sparse, wanted.stream));
    release_sparse(it);
    must(cusparseCreateCsr(&it->a, rows, rows, wanted.entries, wanted.start, wanted.column, wanted.a,
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    if (width == 1) {
        it->algorithm = form == 0 ? CUSPARSE_SPMV_CSR_ALG1 : CUSPARSE_SPMV_CSR_ALG2;
        must(cusparseCreateDnVec(&it->x, rows, wanted.b, CUDA_R_32F));
        must(cusparseCreateDnVec(&it->y, rows, wanted.result, CUDA_R_32F));
        must(cusparseSpMV_bufferSize(SPMV_ARGUMENTS(it), &bytes));
    } else {
        it->algorithm = form == 0 ? CUSPARSE_SPMM_CSR_ALG2 : CUSPARSE_SPMM_CSR_ALG1;
        must(cusparseCreateDnMat(&it->b, rows, width, width, wanted.b, CUDA_R_32F, CUSPARSE_ORDER_ROW));
        must(cusparseCreateDnMat(&it->c, rows, width, width, wanted.result, CUDA_R_32F, CUSPARSE_ORDER_ROW));
        must(cusparseSpMM_bufferSize(SPMM_ARGUMENTS(it), &bytes));
    }
    must(cudaMalloc(&it->buffer, bytes + 1));
#if CUSPARSE_VERSION >= 12300
    if (width == 1)
        must(cusparseSpMV_preprocess(SPMV_ARGUMENTS(it), it->buffer));
#endif
}

contender prepare_cuda_library(const library_call *call, int form)
{
    static const char *const sparse_names[] = {"cuSPARSE", "cuSPARSE, its other algorithm"};
    const problem *const it = call->problem;
    if (form >= (it->kind == SPARSE_PRODUCT ? SPARSE_FORMS : 1))
        return (contender){0};
    wanted = *call;
    if (it->kind == SPARSE_PRODUCT) {
        plan_sparse(&forms[form], form);
        return (contender){sparse_names[form], multiply_sparse, .work = &forms[form]};
    }
    if (!blas)
        must(cublasCreate(&blas));
    must(cublasSetStream(blas, call->stream));
    if (it->kind == PRODUCT)
        return (contender){"cuBLAS", .run = multiply};
    plan_transform(it);
    return (contender){"cuFFT", .run = transform};
}

#endif
