#include "backend/gpu/work.h"

#include "backend/gpu/faults.h"
#include "base/util.h"

/* Each job starts from the device's limit, so its blocks, and with them its bits, don't depend on earlier jobs. */
static sley_status run_dry(sly_gpu_work *work)
{
    for (;;) {
        const unsigned tried = work->threads;
        work->scratch_used = 0;
        const sley_status status = work->job->algorithm->on_gpu(work);
        if (work->threads == tried)
            return status;
    }
}

sley_status sly_gpu_measure(sly_gpu *gpu, const sly_computation *job, sley_index *scratch_bytes)
{
    sly_gpu_work work = {gpu, NULL, job, 0, gpu->limits.threads};
    const sley_status status = run_dry(&work);
    *scratch_bytes = work.scratch_used;
    return status;
}

sley_status sly_gpu_compute(sly_gpu_queue *queue, const sly_computation *job)
{
    sly_gpu_work dry = {queue->gpu, NULL, job, 0, queue->gpu->limits.threads};
    const sley_status status = queue->gpu->has_smaller_blocks ? run_dry(&dry) : SLEY_OK;
    return status == SLEY_OK ? job->algorithm->on_gpu(&(sly_gpu_work){queue->gpu, queue, job, 0, dry.threads}) : status;
}

sley_index sly_claim_scratch(sly_gpu_work *work, sley_index bytes)
{
    const sley_index offset = work->scratch_used;
    work->scratch_used += sly_round_up(bytes, 256);
    return offset;
}

static sley_status zero(sly_gpu_queue *queue, void *memory, sley_index offset, sley_index bytes)
{
    static const unsigned char byte = 0;
    const sly_move all = {.run = bytes, .to.offset = offset, .from.offset = offset};
    return queue->gpu->backend->commands.fill(queue, memory, &all, (sly_pattern){&byte, 1});
}

sley_status sly_claim_zeros(sly_gpu_work *work, sley_index bytes, sley_index *offset)
{
    *offset = sly_claim_scratch(work, bytes);
    return work->queue ? zero(work->queue, work->job->scratch, *offset, work->scratch_used - *offset) : SLEY_OK;
}

static sley_status make_tile_status(sly_gpu_queue *queue)
{
    const sly_backend *const backend = queue->gpu->backend;
    void *tile_status;
    sley_status status = backend->allocate(queue->gpu, SLY_TILE_STATUS_BYTES, &tile_status);
    if (status != SLEY_OK)
        return status;
    status = zero(queue, tile_status, 0, SLY_TILE_STATUS_BYTES);
    if (status == SLEY_OK)
        queue->tile_status = tile_status;
    else
        backend->release(queue->gpu, tile_status, SLY_TILE_STATUS_BYTES);
    return status;
}

sley_status sly_lend_tile_status(sly_gpu_work *work, void **memory)
{
    sly_gpu_queue *const queue = work->queue;
    sley_status status = SLEY_OK;
    if (queue && !queue->tile_status) {
        pthread_mutex_lock(&queue->partials_lock);
        status = queue->tile_status ? SLEY_OK : make_tile_status(queue);
        pthread_mutex_unlock(&queue->partials_lock);
    }
    *memory = queue ? queue->tile_status : NULL;
    return status;
}

sley_status sly_lend_index_error(sly_gpu_work *work, void **memory)
{
    *memory = NULL;
    if (!work->queue)
        return work->gpu->backend ? sly_make_index_error(work->gpu) : SLEY_OK;
    *memory = work->gpu->index_error;
    work->queue->may_have_index_error = true;
    return SLEY_OK;
}
