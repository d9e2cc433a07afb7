/* Other libraries' memory and streams, which share the primary context. */
#include "backend/cuda/driver.h"
#include "base/util.h"

static sley_status check_address(const sly_cuda *gpu, sly_cu_address address)
{
    unsigned wanted[] = {SLY_CU_POINTER_ATTRIBUTE_MEMORY_TYPE, SLY_CU_POINTER_ATTRIBUTE_IS_MANAGED,
                         SLY_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    unsigned type = 0, is_managed = 0;
    int ordinal = -1;
    const sly_cu_result result =
        sly_cu.cuPointerGetAttributes(SLY_LENGTH(wanted), wanted, (void *[]){&type, &is_managed, &ordinal}, address);
    if (result != 0 || is_managed)
        return sly_cuda_check(result, "to look at the address");
    if (type != SLY_CU_MEMORYTYPE_DEVICE)
        return sly_fail(SLEY_ERROR_ARGUMENT, "address %#llx is not in a GPU's memory: use sley_wrap for the host's",
                        address);
    if (ordinal != gpu->placement.location.id)
        return sly_fail(SLEY_ERROR_ARGUMENT, "address %#llx is in the memory of cuda:%d, not of cuda:%d", address,
                        ordinal, gpu->placement.location.id);
    return SLEY_OK;
}

/* An allocator that maps memory may have several allocations between the two ends. */
static sley_status check_memory(void *state, void *memory, sly_range bytes)
{
    sly_cu_context callers = sly_cuda_enter(state);
    const sley_status status = check_address(state, (uintptr_t)memory + (uint64_t)bytes.begin);
    return sly_cuda_leave(callers, status == SLEY_OK ? check_address(state, (uintptr_t)memory + (uint64_t)bytes.end - 1)
                                                     : status);
}

static sley_status check_stream(void *state, void *stream, bool is_kept)
{
    const sly_cuda *const gpu = state;
    if (is_kept && (uintptr_t)stream == SLY_CU_STREAM_PER_THREAD)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the per-thread stream is not one stream, so it can't be a queue's");
    sly_cu_context callers = sly_cuda_enter(gpu), its = NULL;
    sley_status status = sly_cuda_check(sly_cu.cuStreamGetCtx(stream, &its), "to look at the stream");
    if (status == SLEY_OK && its != gpu->context)
        status = sly_fail(SLEY_ERROR_ARGUMENT, "the stream is not of the primary context of cuda:%d",
                          gpu->placement.location.id);
    return sly_cuda_leave(callers, status);
}

static void finish_everything(void *state)
{
    sly_cu_context callers = sly_cuda_enter(state);
    sly_cu.cuCtxSynchronize();
    sly_cuda_leave(callers, SLEY_OK);
}

const sly_sharing sly_cuda_sharing = {check_memory,          check_stream,      sly_gpu_bind_stream,
                                      sly_gpu_order_streams, finish_everything, .has_null_stream = true};
