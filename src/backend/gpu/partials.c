#include "backend/gpu/partials.h"

#include "base/util.h"

_Static_assert(sizeof(sly_totals) <= 1 << (SLY_PARTIALS_SIZES - 1), "any kernel's totals have a size");

sley_status sly_find_partials(sly_gpu_queue *queue, size_t totals_size, void **memory)
{
    const int size_log = sly_log2(sly_max((sley_index)totals_size, 32) - 1) + 1;
    *memory = queue->partials[size_log];
    const sley_status status =
        *memory ? SLEY_OK
                : queue->gpu->backend->allocate(queue->gpu, (sley_index)SLY_MOST_PARTIALS << size_log, memory);
    if (status == SLEY_OK)
        queue->partials[size_log] = *memory;
    return status;
}

sley_status sly_make_tile_status(sly_gpu_queue *queue)
{
    if (queue->tile_status)
        return SLEY_OK;
    sley_status status = SLEY_OK;
    sly_lock_mutex(&queue->partials_lock);
    if (!queue->tile_status) {
        void *made;
        status = queue->is_captured ? queue->gpu->backend->allocate(queue->gpu, SLY_TILE_STATUS_BYTES, &made)
                                    : sly_gpu_allocate_zeros(queue, SLY_TILE_STATUS_BYTES, &made);
        if (status == SLEY_OK)
            queue->tile_status = made;
    }
    sly_unlock_mutex(&queue->partials_lock);
    return status;
}

void sly_release_partials(sly_gpu_queue *queue)
{
    for (int size_log = 0; size_log < SLY_PARTIALS_SIZES; size_log++)
        if (queue->partials[size_log])
            queue->gpu->backend->release(queue->gpu, queue->partials[size_log],
                                         (sley_index)SLY_MOST_PARTIALS << size_log);
    if (queue->tile_status)
        queue->gpu->backend->release(queue->gpu, queue->tile_status, SLY_TILE_STATUS_BYTES);
}
