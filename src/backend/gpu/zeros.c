/* Zeroed memory for a GPU back end's own use. */
#include "backend/gpu/gpu.h"

sley_status sly_gpu_zero(sly_gpu_queue *queue, void *memory, sley_index offset, sley_index bytes)
{
    static const unsigned char zero = 0;
    const sly_move all = {.run = bytes, .to.offset = offset, .from.offset = offset};
    return queue->gpu->backend->commands.fill(queue, memory, &all, (sly_pattern){&zero, 1});
}

sley_status sly_gpu_allocate_zeros(sly_gpu_queue *queue, sley_index bytes, void **memory)
{
    sly_gpu *const gpu = queue->gpu;
    void *made;
    sley_status status = gpu->backend->allocate(gpu, bytes, &made);
    if (status == SLEY_OK && (status = sly_gpu_zero(queue, made, 0, bytes)) != SLEY_OK)
        gpu->backend->release(gpu, made, bytes);
    *memory = status == SLEY_OK ? made : NULL;
    return status;
}
