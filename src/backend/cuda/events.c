/* An event is a CUevent, with timing. */
#include "backend/cuda/driver.h"

static sley_status signal_event(void *state, void **event)
{
    const sly_gpu_queue *const queue = state;
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    sly_cu_event native = *event;
    sly_cu_result result = native ? 0 : sly_cu.cuEventCreate(&native, 0);
    if (result == 0)
        result = sly_cu.cuEventRecord(*event = native, queue->native);
    return sly_cuda_leave(callers, sly_cuda_check(result, "to make an event"));
}

static sley_status follow(void *state, void *event)
{
    const sly_gpu_queue *const queue = state;
    sly_cu_context callers = sly_cuda_enter_queue(queue);
    return sly_cuda_leave(
        callers, sly_cuda_check(sly_cu.cuStreamWaitEvent(queue->native, event, 0), "to put a queue behind an event"));
}

static sley_status wait_for(void *state, void *event)
{
    sly_cu_context callers = sly_cuda_enter(state);
    return sly_cuda_leave(callers, sly_cuda_check(sly_cu.cuEventSynchronize(event), "in queued work"));
}

static bool is_done(void *state, void *event)
{
    sly_cu_context callers = sly_cuda_enter(state);
    const sly_cu_result result = sly_cu.cuEventQuery(event);
    sly_cuda_leave(callers, sly_cuda_check(result == SLY_CUDA_ERROR_NOT_READY ? 0 : result, "in queued work"));
    return result != SLY_CUDA_ERROR_NOT_READY;
}

static sley_status elapsed(void *state, void *from, void *to, double *seconds)
{
    sly_cu_context callers = sly_cuda_enter(state);
    float milliseconds = 0;
    const sly_cu_result result = sly_cu.cuEventElapsedTime(&milliseconds, from, to);
    if (result == 0)
        *seconds = 1e-3 * milliseconds;
    return sly_cuda_leave(callers, sly_cuda_check(result, "to time the events"));
}

static void release(void *state, void *event)
{
    sly_cu_context callers = sly_cuda_enter(state);
    sly_cu.cuEventDestroy_v2(event);
    sly_cuda_leave(callers, SLEY_OK);
}

const sly_events sly_cuda_events = {signal_event, follow, wait_for, is_done, elapsed, release};
