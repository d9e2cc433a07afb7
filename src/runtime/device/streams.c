#include "runtime/device/streams.h"

#include "runtime/device/current.h"

#include <sley/foreign.h>

static bool stands_for_host(const sly_device *device, const void *stream)
{
    return !stream && !(device->backend->sharing && device->backend->sharing->has_null_stream);
}

sley_status sly_check_stream(const sly_device *device, void *stream, bool is_kept)
{
    const sly_sharing *const sharing = device->backend->sharing;
    if (stands_for_host(device, stream))
        return sharing && is_kept ? sly_fail(SLEY_ERROR_ARGUMENT, "the stream is NULL") : SLEY_OK;
    if (!sharing)
        return sly_fail(SLEY_ERROR_ARGUMENT, "%s has no streams, so the stream must be NULL", device->name);
    return sharing->check_stream(device->facts.state, stream, is_kept);
}

static sley_status order(const sly_device *device, void *follower, void *leader)
{
    return follower == leader ? SLEY_OK : device->backend->sharing->order(device->facts.state, follower, leader);
}

sley_status sly_put_stream_behind(void *stream, sly_queue *queue)
{
    return stands_for_host(queue->device, stream) ? sly_wait(queue) : order(queue->device, stream, queue->stream);
}

static sley_status find_queue_for(void *stream, sly_queue **queue)
{
    const sley_status status = sly_running_queue(queue);
    return status == SLEY_OK ? sly_check_stream((*queue)->device, stream, false) : status;
}

sley_status sley_stream_after_queue(void *stream)
{
    sly_queue *queue;
    const sley_status status = find_queue_for(stream, &queue);
    return sly_report(__func__, status == SLEY_OK ? sly_put_stream_behind(stream, queue) : status);
}

sley_status sley_queue_after_stream(void *stream)
{
    sly_queue *queue;
    sley_status status = find_queue_for(stream, &queue);
    if (status == SLEY_OK && !stands_for_host(queue->device, stream))
        status = order(queue->device, queue->stream, stream);
    return sly_report(__func__, status);
}

void *sley_current_stream(void)
{
    sly_queue *queue;
    return sly_report(__func__, sly_running_queue(&queue)) == SLEY_OK ? queue->stream : NULL;
}
