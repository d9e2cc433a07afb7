/* The CUDA driver, and a GPU's context and streams. */
#ifndef SLY_BACKEND_CUDA_DRIVER_H
#define SLY_BACKEND_CUDA_DRIVER_H

#include "backend/cuda/driver_api.h"
#include "backend/gpu/gpu.h"
#include "base/os/lock.h"
#include "compile/toolchain/nvrtc.h"

typedef struct sly_cuda_mailbox {
    sly_mutex lock;
    uint64_t reads;
    sly_cu_function send;
    _Atomic uint64_t *slots; /* pinned; NULL until it is opened */
    uint32_t ticket;
} sly_cuda_mailbox;

enum { SLY_CUDA_RECENT = 4 };

typedef struct sly_cuda_loss {
    atomic_uint launches;
    const void *_Atomic recent[SLY_CUDA_RECENT]; /* functions, and NULL for a graph */
    atomic_bool has_happened;
    char message[1024];
    struct sly_cuda *next;
} sly_cuda_loss;

typedef struct sly_cuda {
    sly_gpu common;
    sly_nvrtc nvrtc;
    sly_cu_context context; /* the primary one, which the CUDA runtime shares */

    sley_index memory_size;
    sley_index granule; /* of mapped memory; 0 if the GPU can't map */
    sly_cu_placement placement;
    sly_mutex range_lock;
    struct sly_cuda_range *ranges;
    sly_cuda_mailbox mailbox;
    sly_cuda_loss loss;
    sly_cu_function loop_test; /* of graphs.c, once it is loaded */
    int toolkits_too_new;      /* how many of CUDA 13, 12 and 11 the driver or the GPU is too old for */
    sly_mutex cublas_lock;
    void *_Atomic cublas; /* its handle, once a product has needed one */
} sly_cuda;

/* Filled in once sly_cuda_count has found a GPU. */
extern sly_cuda_api sly_cu;

int sly_cuda_count(void);
sley_status sly_cuda_open(int ordinal, sly_device_facts *facts);

sley_status sly_cuda_open_queue(void *state, void **queue, void **stream);
sley_status sly_cuda_fetch(void *state, void *host, const void *memory, sley_index offset, sley_index bytes);

extern const sly_events sly_cuda_events;
extern const sly_graphs sly_cuda_graphs;
extern const sly_sharing sly_cuda_sharing;
extern const struct sly_blas sly_cublas;
extern const struct sly_fft_library sly_cufft;

/* The context is bound. */
sly_cu_result sly_cuda_finish_all(const sly_cuda *gpu);
sley_status sly_cuda_run_builtin(sly_gpu_queue *queue, const sly_builtin_launch *launch, const void *params);
sley_status sly_cuda_run_grid(sly_gpu_queue *queue, const sly_grid_launch *work);

/* Whether a graph's kernels can start early; the second launches one so. */
bool sly_cuda_can_overlap(const sly_cuda *gpu);
sly_cu_result sly_cuda_launch_overlapping(const sly_gpu_queue *queue, const sly_grid_launch *work, void **parameters);

/* What it takes to say that a fault has ended a context, and after which kernels. */
void sly_cuda_watch(sly_cuda *gpu);
sley_status sly_cuda_name_function(const void *function, const char *name);
sley_status sly_cuda_check_alive(void *state);

/* Fails if the bound context has ended, by this error or an earlier one. */
sley_status sly_cuda_note_loss(sly_cu_result result, const char *error);

/* Two threads may take one entry, which is cheaper than keeping them apart. */
static inline void sly_cuda_note_launch(const sly_gpu_queue *queue, const void *function)
{
    sly_cuda_loss *const loss = &((sly_cuda *)queue->gpu)->loss;
    const unsigned count = atomic_load_explicit(&loss->launches, memory_order_relaxed);
    atomic_store_explicit(&loss->recent[count % SLY_CUDA_RECENT], function, memory_order_relaxed);
    atomic_store_explicit(&loss->launches, count + 1, memory_order_relaxed);
}

/* `doing` completes "CUDA failed ...". */
sley_status sly_cuda_failure(sly_cu_result result, const char *doing);

static inline sley_status sly_cuda_check(sly_cu_result result, const char *doing)
{
    return result == 0 ? SLEY_OK : sly_cuda_failure(result, doing);
}

/* Driver calls stand between these two, which bind the GPU's context and put the caller's back. A thread that had
 * none keeps this one, as it would after a call to the CUDA runtime. If binding fails, so do the calls. */
static inline sly_cu_context sly_cuda_enter(const sly_cuda *gpu)
{
    sly_cu_context callers = NULL;
    sly_cu.cuCtxGetCurrent(&callers);
    if (callers == gpu->context)
        return NULL;
    sly_cu.cuCtxSetCurrent(gpu->context);
    return callers;
}

static inline sly_cu_context sly_cuda_enter_queue(const sly_gpu_queue *queue)
{
    return sly_cuda_enter((const sly_cuda *)queue->gpu);
}

static inline sley_status sly_cuda_leave(sly_cu_context callers, sley_status status)
{
    if (callers)
        sly_cu.cuCtxSetCurrent(callers);
    return status;
}

#endif
