#include "runtime/device/current.h"

#include "base/os/lock.h"
#include "runtime/device/streams.h"
#include "runtime/queue/marks.h"

#include <sley/device.h>
#include <sley/foreign.h>

static _Thread_local struct {
    sly_queue *chosen, *recording;
    uint64_t id; /* of the chosen queue, which another thread may destroy */
} here;

sley_status sly_current_queue(sly_queue **queue)
{
    *queue = here.recording ? here.recording : here.chosen;
    if (!*queue) {
        sly_device *device;
        const sley_status status = sly_open_default(&device);
        if (status != SLEY_OK)
            return status;
        *queue = device->queue;
    } else if (!here.recording && atomic_load_explicit(&here.chosen->id, memory_order_relaxed) != here.id) {
        return sly_fail(SLEY_ERROR_DESTROYED, "this thread's current queue has been destroyed");
    }
    return sly_check_alive((*queue)->device);
}

sley_status sly_refuse_while_recording(void)
{
    if (!here.recording)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_SEQUENCE, "a sequence is being recorded, and can hold only launches, copies and fills");
}

sley_status sly_running_queue(sly_queue **queue)
{
    const sley_status status = sly_refuse_while_recording();
    return status == SLEY_OK ? sly_current_queue(queue) : status;
}

sley_status sly_current_device(sly_device **device)
{
    const sly_queue *const queue = here.recording ? here.recording : here.chosen;
    *device = queue ? queue->device : NULL;
    return queue ? SLEY_OK : sly_open_default(device);
}

sley_status sly_working_device(sly_device **device)
{
    const sley_status status = sly_current_device(device);
    return status == SLEY_OK ? sly_check_alive(*device) : status;
}

sly_queue *sly_queue_on(const sly_device *device)
{
    return here.chosen && here.chosen->device == device ? here.chosen : device->queue;
}

sly_queue *sly_recording_queue(void)
{
    return here.recording;
}

void sly_set_recording_queue(sly_queue *queue)
{
    here.recording = queue;
}

/* NULL follows the default device. */
static sley_status choose(sly_queue *queue, uint64_t id)
{
    const sly_device *const usual = sly_default_device();
    sly_queue *old = here.chosen;
    if (!old && usual)
        old = usual->queue;
    sley_status status = sly_refuse_while_recording();
    if (status == SLEY_OK && old && old != queue && (status = sly_mark_noted_value(old)) == SLEY_ERROR_LOST)
        status = SLEY_OK; /* which is a reason to leave */
    if (status == SLEY_OK) {
        here.chosen = queue;
        here.id = id;
    }
    return status;
}

sley_status sley_use_device(const char *name)
{
    sly_device *device = NULL;
    sley_status status = name ? sly_open_by_name(name, &device) : SLEY_OK;
    if (status == SLEY_OK)
        status = device ? choose(device->queue, device->queue->id) : choose(NULL, 0);
    return sly_report(__func__, status);
}

static sley_status find_queue(sley_queue handle, sly_queue **queue)
{
    *queue = sly_queue_in_slot(handle.id % SLY_MOST_QUEUES);
    if (*queue && (*queue)->id == handle.id)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_DESTROYED, "the queue has been destroyed, or was never created");
}

sley_status sley_use_queue(sley_queue queue)
{
    sly_queue *found = NULL;
    const sley_status status = queue.id ? find_queue(queue, &found) : SLEY_OK;
    return sly_report(__func__, status == SLEY_OK ? choose(found, queue.id) : status);
}

sley_queue sley_current_queue(void)
{
    return (sley_queue){here.id};
}

/* Another thread may be in the middle of a call. It looks at the flag once its work is queued, so that work is either
 * noted or comes before the mark. */
static sley_status start_noting(sly_device *device)
{
    static sly_mutex lock;
    sly_lock_mutex(&lock);
    device->has_queues = true;
    const sley_status status =
        device->unnoted ? SLEY_OK : sly_add_mark(device->queue, SLY_LIBRARYS_MARK, &device->unnoted);
    sly_unlock_mutex(&lock);
    return status;
}

/* `stream` points to another library's, or is NULL. */
static sley_status create_queue(sley_queue *handle, void *const *stream)
{
    sly_device *device;
    sly_queue *queue = NULL;
    if (!handle)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL");
    *handle = (sley_queue){0};
    sley_status status = sly_working_device(&device);
    if (status == SLEY_OK && stream)
        status = sly_check_stream(device, *stream, true);
    if (status == SLEY_OK && !device->backend->is_host)
        status = start_noting(device);
    if (status == SLEY_OK)
        status = sly_open_queue(device, &queue);
    if (status != SLEY_OK)
        return status;
    if (stream)
        sly_bind_stream(queue, *stream);
    status = sly_follow(queue, device->queue, device->unnoted);
    if (status == SLEY_OK)
        handle->id = queue->id;
    else
        (void)sly_close_queue(queue, queue->id);
    return status;
}

sley_status sley_create_queue(sley_queue *queue)
{
    return sly_report(__func__, create_queue(queue, NULL));
}

sley_status sley_wrap_stream(sley_queue *queue, void *stream)
{
    return sly_report(__func__, create_queue(queue, &stream));
}

static sley_status destroy_queue(sley_queue *handle)
{
    sly_queue *queue;
    if (handle->id == 0)
        return SLEY_OK;
    sley_status status = find_queue(*handle, &queue);
    if (status != SLEY_OK)
        return status;
    if (queue == queue->device->queue)
        return sly_fail(SLEY_ERROR_NOT_OWNER, "this is the own queue of %s, which lasts as long as the device",
                        queue->device->name);
    if (here.recording && here.id == handle->id)
        return sly_fail(SLEY_ERROR_SEQUENCE, "a sequence is being recorded, so the current queue can't change");
    status = sly_wait(queue);
    if (status != SLEY_OK) /* a finding cuts the wait short, and the stream may be about to go */
        (void)sly_finish(queue);
    if (!sly_close_queue(queue, handle->id))
        return find_queue(*handle, &queue);
    if (here.id == handle->id) {
        here.chosen = queue->device->queue;
        here.id = here.chosen->id;
    }
    *handle = (sley_queue){0};
    return status;
}

sley_status sley_destroy_queue(sley_queue *queue)
{
    return sly_report(__func__, queue ? destroy_queue(queue) : sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL"));
}
