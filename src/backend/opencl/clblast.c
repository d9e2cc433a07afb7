/* Products by CLBlast, which compiles its kernels when they are first used. */
#include "backend/blas.h"
#include "backend/opencl/queue.h"
#include "base/optional_library.h"
#include "base/os/vendor_files.h"
#include "base/vendor_call.h"

#include <stdio.h>

enum { COLUMN_MAJOR = 102, FIRST_OP = 111 }; /* its operations are in the order of sly_blas_op */

/* It takes alpha and beta by value, so each type has its own signatures. */
#define TYPES(X) X(S, cl_float) X(D, cl_double) X(C, cl_float2) X(Z, cl_double2)

#define MEMBERS(letter, T)                                                                                            \
    int (*gemv_##letter)(int, int, size_t, size_t, T, cl_mem, size_t, size_t, cl_mem, size_t, size_t, T, cl_mem,      \
                         size_t, size_t, cl_command_queue *, cl_event *);                                             \
    int (*gemm_##letter)(int, int, int, size_t, size_t, size_t, T, cl_mem, size_t, size_t, cl_mem, size_t, size_t, T, \
                         cl_mem, size_t, size_t, cl_command_queue *, cl_event *);                                     \
    int (*batch_##letter)(int, int, int, size_t, size_t, size_t, T, cl_mem, size_t, size_t, size_t, cl_mem, size_t,   \
                          size_t, size_t, T, cl_mem, size_t, size_t, size_t, size_t, cl_command_queue *, cl_event *);
typedef struct clblast_api {
    TYPES(MEMBERS)
} clblast_api;

/* clang-format off */
#define SYMBOLS(letter, T)                                                           \
    {"CLBlast" #letter "gemv", offsetof(clblast_api, gemv_##letter)},                \
    {"CLBlast" #letter "gemm", offsetof(clblast_api, gemm_##letter)},                \
    {"CLBlast" #letter "gemmStridedBatched", offsetof(clblast_api, batch_##letter)},
/* clang-format on */
static const sly_symbol symbols[] = {TYPES(SYMBOLS)};

static clblast_api api;

static bool start(sly_optional_library *self)
{
    (void)snprintf(self->version, sizeof self->version, "CLBlast"); /* it has no call that gives its version */
    return true;
}

static sley_status open_clblast(void *state, const char **version)
{
    static const char *const files[] = {SLY_LIBRARY_NAME("libclblast.so.1", "clblast.dll"), NULL};
    static sly_optional_library library = {
        "CLBlast",     "SLEY_CLBLAST",      "the package libclblast1 (Debian) or clblast (conda-forge)",
        symbols,       SLY_LENGTH(symbols), &api,
        .start = start};
    (void)state;
    *version = library.version;
    return sly_find_library(&library, files);
}

typedef union factor {
    sly_blas_scalar given;
    cl_float as_S;
    cl_double as_D;
    cl_float2 as_C;
    cl_double2 as_Z;
} factor;

/* The arguments for a matrix or a vector, and the statements that make each type's call. */
#define PLACE(matrix) (matrix).memory, (size_t)((matrix).offset / size), (size_t)(matrix).leading
#define SHAPE FIRST_OP + (int)gemm->a.op, FIRST_OP + (int)gemm->b.op, (size_t)gemm->m, (size_t)gemm->n, (size_t)gemm->k
#define GEMV(letter)                                                                                            \
    api.gemv_##letter(COLUMN_MAJOR, FIRST_OP + (int)gemv->matrix.op, (size_t)gemv->rows, (size_t)gemv->columns, \
                      alpha.as_##letter, PLACE(gemv->matrix), PLACE(gemv->x), beta.as_##letter, PLACE(gemv->y), \
                      &queue, NULL)
#define GEMM(letter)                                                                                            \
    api.gemm_##letter(COLUMN_MAJOR, SHAPE, alpha.as_##letter, PLACE(gemm->a), PLACE(gemm->b), beta.as_##letter, \
                      PLACE(gemm->c), &queue, NULL)
#define BATCH(letter)                                                                                        \
    api.batch_##letter(COLUMN_MAJOR, SHAPE, alpha.as_##letter, PLACE(gemm->a), (size_t)gemm->a.batch_stride, \
                       PLACE(gemm->b), (size_t)gemm->b.batch_stride, beta.as_##letter, PLACE(gemm->c),       \
                       (size_t)gemm->c.batch_stride, (size_t)gemm->batch, &queue, NULL)
#define RETURN_FOR_TYPE(CALL) \
    switch (gemm->scalar) {   \
    case SLEY_FLOAT32:        \
        return CALL(S);       \
    case SLEY_FLOAT64:        \
        return CALL(D);       \
    case SLEY_COMPLEX64:      \
        return CALL(C);       \
    default:                  \
        return CALL(Z);       \
    }

static int enqueue(cl_command_queue queue, const sly_gemm *gemm, const sly_gemv *gemv)
{
    const sley_index size = sly_scalar_type(gemm->scalar).size;
    const factor alpha = {gemm->alpha}, beta = {gemm->beta};
    if (gemv)
        RETURN_FOR_TYPE(GEMV)
    if (gemm->batch > 1)
        RETURN_FOR_TYPE(BATCH)
    RETURN_FOR_TYPE(GEMM)
}

typedef struct request {
    sly_gpu_queue *queue;
    const sly_gemm *gemm;
} request;

/* Its gemv multiplies y by beta even if that is 0, and so keeps a NaN. A y with no gaps is zeroed first, and any other
 * goes to its gemm. */
static sley_status submit(void *argument)
{
    const request *const wanted = argument;
    const sly_gemm *const gemm = wanted->gemm;
    sly_gemv gemv;
    const bool is_gemv = gemm->batch == 1 && sly_is_gemv(gemm, &gemv) && (!gemm->replaces_c || gemv.y.leading == 1);
    if (is_gemv && gemm->replaces_c) {
        const sley_index bytes = gemm->m * gemm->n * sly_scalar_type(gemm->scalar).size;
        const sley_status status = sly_gpu_zero(wanted->queue, gemv.y.memory, gemv.y.offset, bytes);
        if (status != SLEY_OK)
            return status;
    }
    const int result = enqueue(wanted->queue->native, gemm, is_gemv ? &gemv : NULL);
    return sly_opencl_check(sly_opencl_flush(wanted->queue, result), "in CLBlast's product");
}

static sley_status multiply(void *queue, const sly_gemm *gemm, void *workspace)
{
    (void)workspace;
    return sly_call_vendor(submit, &(request){queue, gemm});
}

const sly_blas sly_clblast = {open_clblast, .gemm = multiply, .has_32_bit_indices = true};
