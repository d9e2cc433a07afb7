/* Streams that are not Sley's own. */
#include "backend/gpu/gpu.h"

void sly_gpu_bind_stream(void *queue, void *stream)
{
    ((sly_gpu_queue *)queue)->native = stream;
}

sley_status sly_gpu_order_streams(void *state, void *follower, void *leader)
{
    sly_gpu *const gpu = state;
    const sly_events *const events = gpu->backend->events;
    sly_gpu_queue behind = sly_gpu_queue_of(gpu, follower), ahead = sly_gpu_queue_of(gpu, leader);
    void *event = NULL;
    sley_status status = events->signal(&ahead, &event);
    if (status == SLEY_OK)
        status = events->follow(&behind, event);
    if (event)
        events->release(state, event);
    return status;
}
