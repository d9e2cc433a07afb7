#include "runtime/queue/queue.h"

#include "base/os/lock.h"
#include "runtime/device/device.h"
#include "runtime/diagnostics/timer.h"
#include "runtime/queue/pending_findings.h"

static sly_mutex lock;
static sly_queue *_Atomic slots[SLY_MOST_QUEUES];

static sley_status make_queue(sly_device *device, uint32_t slot)
{
    sly_queue *const queue = malloc(sizeof *queue);
    if (!queue)
        return sly_out_of_memory();
    *queue = (sly_queue){.commands = sly_is_profiling() ? &sly_timed_commands : &device->backend->commands,
                         .device = device,
                         .last_id = slot,
                         .slot = slot,
                         .next = 1};
    sley_status status = sly_is_profiling() ? sly_add_timer(queue) : SLEY_OK;
    if (status == SLEY_OK)
        status = device->backend->open_queue(device->facts.state, &queue->state, &queue->stream);
    queue->target = sly_is_profiling() ? queue : queue->state;
    queue->own_stream = queue->stream;
    if (status == SLEY_OK) {
        slots[slot] = queue;
    } else {
        free(queue->timer);
        free(queue);
    }
    return status;
}

sley_status sly_open_queue(sly_device *device, sly_queue **queue)
{
    sly_lock_mutex(&lock);
    uint32_t slot = 0;
    while ((*queue = sly_queue_in_slot(slot)) && ((*queue)->device != device || (*queue)->id != 0))
        slot++;
    sley_status status = SLEY_OK;
    if (slot == SLY_MOST_QUEUES)
        status = sly_fail(SLEY_ERROR_MEMORY, "%d queues exist, and that is the limit", SLY_MOST_QUEUES);
    else if (!*queue)
        status = make_queue(device, slot);
    if (status == SLEY_OK) {
        *queue = slots[slot];
        (*queue)->id = (*queue)->last_id += SLY_MOST_QUEUES;
    }
    sly_unlock_mutex(&lock);
    return status;
}

void sly_bind_stream(sly_queue *queue, void *stream)
{
    if (stream != queue->stream)
        queue->device->backend->sharing->bind(queue->state, queue->stream = stream);
}

bool sly_close_queue(sly_queue *queue, uint64_t id)
{
    sly_lock_mutex(&lock);
    const bool was_open = atomic_compare_exchange_strong(&queue->id, &id, 0);
    if (was_open)
        sly_bind_stream(queue, queue->own_stream);
    sly_unlock_mutex(&lock);
    return was_open;
}

sly_queue *sly_queue_in_slot(uint64_t slot)
{
    return slot < SLY_MOST_QUEUES ? atomic_load(&slots[slot]) : NULL;
}

void sly_note_finished(sly_queue *queue, sly_timeline_value value)
{
    sly_timeline_value known = atomic_load(&queue->finished);
    while (known < value && !atomic_compare_exchange_weak(&queue->finished, &known, value))
        continue;
}

sley_status sly_finish(sly_queue *queue)
{
    if (queue->device->backend->is_host)
        return SLEY_OK;
    const sly_timeline_value now = atomic_fetch_add(&queue->next, 1);
    const sley_status status = queue->device->backend->finish(queue->state);
    if (status == SLEY_OK)
        sly_note_finished(queue, now);
    return status;
}

sley_status sly_wait(sly_queue *queue)
{
    const sley_status status = sly_take_finding(queue);
    return status == SLEY_OK ? sly_finish(queue) : status;
}
