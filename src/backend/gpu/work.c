#include "backend/gpu/work.h"

#include "backend/gpu/faults.h"
#include "base/util.h"

sley_status sly_gpu_measure(sly_gpu *gpu, const sly_computation *job, sley_index *scratch_bytes)
{
    sly_gpu_work work = {gpu, NULL, job, 0};
    const sley_status status = job->algorithm->on_gpu(&work);
    *scratch_bytes = work.scratch_used;
    return status;
}

sley_status sly_gpu_compute(sly_gpu_queue *queue, const sly_computation *job)
{
    return job->algorithm->on_gpu(&(sly_gpu_work){queue->gpu, queue, job, 0});
}

sley_index sly_claim_scratch(sly_gpu_work *work, sley_index bytes)
{
    const sley_index offset = work->scratch_used;
    work->scratch_used += sly_round_up(bytes, 256);
    return offset;
}

sley_status sly_claim_zeros(sly_gpu_work *work, sley_index bytes, sley_index *offset)
{
    static const unsigned char zero = 0;
    *offset = sly_claim_scratch(work, bytes);
    const sly_move all = {.run = work->scratch_used - *offset, .to.offset = *offset, .from.offset = *offset};
    return work->queue
               ? work->gpu->backend->commands.fill(work->queue, work->job->scratch, &all, (sly_pattern){&zero, 1})
               : SLEY_OK;
}

sley_status sly_lend_stray(sly_gpu_work *work, void **memory)
{
    *memory = NULL;
    if (!work->queue)
        return work->gpu->backend ? sly_make_stray(work->gpu) : SLEY_OK;
    *memory = work->gpu->stray;
    work->queue->may_have_stray = true;
    return SLEY_OK;
}
