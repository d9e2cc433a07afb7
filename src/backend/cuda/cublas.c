/* Products by cuBLAS. A GPU has one handle, which each call points at its own stream and workspace. With a workspace
 * cuBLAS allocates nothing, so a graph can capture it, and its bits don't depend on what other streams do. */
#include "backend/blas.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/math_api.h"
#include "base/optional_library.h"
#include "base/os/vendor_files.h"
#include "base/vendor_call.h"

#include <stdio.h>

#define AT(member) offsetof(sly_cublas_api, member)
/* clang-format off */
#define OF_TYPE(letter, kind)                                    \
    {"cublas" letter "gemv_v2", AT(gemv[kind])},                 \
    {"cublas" letter "gemm_v2", AT(gemm[kind])},                 \
    {"cublas" letter "gemmStridedBatched", AT(gemm_batch[kind])}
/* clang-format on */

static const sly_symbol symbols[] = {
    {"cublasGetProperty", AT(get_property)},
    {"cublasCreate_v2", AT(create)},
    {"cublasSetStream_v2", AT(set_stream)},
    {"cublasSetWorkspace_v2", AT(set_workspace)},
    {"cublasSetMathMode", AT(set_math_mode)},
    OF_TYPE("S", 0),
    OF_TYPE("D", 1),
    OF_TYPE("C", 2),
    OF_TYPE("Z", 3),
};

static sly_cublas_api api;

static bool start(sly_optional_library *self)
{
    int major = 0, minor = 0;
    api.get_property(SLY_CUDA_MAJOR_VERSION, &major);
    api.get_property(SLY_CUDA_MINOR_VERSION, &minor);
    (void)snprintf(self->version, sizeof self->version, "cuBLAS %d.%d", major, minor);
    return true;
}

static sley_status check(int result, const char *doing)
{
    if (result == 0)
        return SLEY_OK;
    if (result == SLY_CUBLAS_STATUS_ALLOC_FAILED)
        return sly_fail(SLEY_ERROR_MEMORY, "cuBLAS has too little memory %s", doing);
    return sly_fail(SLEY_ERROR_DEVICE, "cuBLAS failed %s, with status %d", doing, result);
}

static sley_status make_handle(void *state)
{
    sly_cuda *const gpu = state;
    void *handle = NULL;
    sly_cu_context callers = sly_cuda_enter(gpu);
    sly_lock_mutex(&gpu->cublas_lock);
    const sley_status status = gpu->cublas ? SLEY_OK : check(api.create(&handle), "to start");
    if (status == SLEY_OK && handle)
        gpu->cublas = handle;
    sly_unlock_mutex(&gpu->cublas_lock);
    return sly_cuda_leave(callers, status);
}

static sley_status open_cublas(void *state, const char **version)
{
    static const char *const files[] = {SLY_LIBRARY_NAME("libcublas.so.13", "cublas64_13.dll"),
                                        SLY_LIBRARY_NAME("libcublas.so.12", "cublas64_12.dll"),
                                        SLY_LIBRARY_NAME("libcublas.so.11", "cublas64_11.dll"), NULL};
    static sly_optional_library library = {
        "cuBLAS",
        "SLEY_CUBLAS",
        "the package nvidia-cublas (pip; nvidia-cublas-cu12 for CUDA 12) or the CUDA toolkit",
        symbols,
        SLY_LENGTH(symbols),
        &api,
        .start = start};
    const sly_cuda *const gpu = state;
    *version = library.version;
    const sley_status status = sly_find_library(&library, files + gpu->toolkits_too_new);
    return status == SLEY_OK && !gpu->cublas ? sly_call_vendor(make_handle, state) : status;
}

/* NVIDIA advises 32 MiB from Hopper on, and 4 MiB before. Small products have no use for more. */
static sley_index workspace_bytes(const sly_gemm *gemm)
{
    const bool is_small = gemm->m * gemm->n < 16 * SLY_MIB / gemm->k / gemm->batch;
    return (is_small ? 4 : 32) * SLY_MIB;
}

static void *address_of(const sly_blas_matrix *matrix)
{
    return (char *)matrix->memory + matrix->offset;
}

static int enqueue(void *handle, const sly_gemm *gemm)
{
    const int kind = sly_blas_kind(gemm->scalar), m = (int)gemm->m, n = (int)gemm->n, k = (int)gemm->k;
    const sly_blas_matrix *const a = &gemm->a, *const b = &gemm->b, *const c = &gemm->c;
    sly_gemv gemv;
    if (gemm->batch > 1)
        return api.gemm_batch[kind](handle, (int)a->op, (int)b->op, m, n, k, &gemm->alpha, address_of(a),
                                    (int)a->leading, a->batch_stride, address_of(b), (int)b->leading, b->batch_stride,
                                    &gemm->beta, address_of(c), (int)c->leading, c->batch_stride, (int)gemm->batch);
    if (sly_is_gemv(gemm, &gemv))
        return api.gemv[kind](handle, (int)gemv.matrix.op, (int)gemv.rows, (int)gemv.columns, &gemm->alpha,
                              address_of(&gemv.matrix), (int)gemv.matrix.leading, address_of(&gemv.x),
                              (int)gemv.x.leading, &gemm->beta, address_of(&gemv.y), (int)gemv.y.leading);
    return api.gemm[kind](handle, (int)a->op, (int)b->op, m, n, k, &gemm->alpha, address_of(a), (int)a->leading,
                          address_of(b), (int)b->leading, &gemm->beta, address_of(c), (int)c->leading);
}

static sley_status multiply(void *state, const sly_gemm *gemm, void *workspace)
{
    const sly_gpu_queue *const queue = state;
    sly_cuda *const gpu = (sly_cuda *)queue->gpu;
    void *const handle = gpu->cublas;
    sly_lock_mutex(&gpu->cublas_lock);
    int result = api.set_stream(handle, queue->native);
    if (result == 0)
        result = api.set_workspace(handle, workspace, (size_t)workspace_bytes(gemm));
    if (result == 0)
        result =
            api.set_math_mode(handle, gemm->allows_tf32 ? SLY_CUBLAS_TF32_TENSOR_OP_MATH : SLY_CUBLAS_DEFAULT_MATH);
    if (result == 0)
        result = enqueue(handle, gemm);
    sly_unlock_mutex(&gpu->cublas_lock);
    return check(result, "to multiply");
}

const sly_blas sly_cublas = {open_cublas, workspace_bytes, .gemm = multiply};
