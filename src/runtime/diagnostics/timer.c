#include "runtime/diagnostics/timer.h"

#include "base/os/lock.h"
#include "base/os/process.h"
#include "base/os/thread.h"
#include "base/util.h"
#include "runtime/memory/buffer.h"

#include <stdio.h>

enum { MOST_PENDING = 256, FIRST_TRACK = 1 << 30 /* above any thread's id */ };

typedef struct pending {
    sly_span span; /* whose start is the end of any build that the work waited for */
    void *events[2];
} pending;

/* Each time is taken from the event before it, since a driver gives only short ones precisely. */
typedef struct sly_timer {
    sly_mutex lock; /* held from the start of a piece of work to its stop */
    void *anchor;
    int64_t anchor_time; /* 0 until there is one */
    uint64_t queued, collected;
    pending ring[MOST_PENDING];
} timer;

static _Thread_local sly_span next;
static _Thread_local bool has_first_event;

void sly_set_timed_call(const char *call)
{
    (void)snprintf(next.call, sizeof next.call, "%s", call ? call : "");
    next.labels[0] = '\0';
}

void sly_add_timed_array(const sley_array *view)
{
    char label[sizeof next.labels];
    const size_t used = strlen(next.labels);
    sly_copy_label(label, sizeof label, view);
    if (label[0] && snprintf(next.labels + used, sizeof next.labels - used, "%s%s", used ? ", " : "", label) < 0)
        next.labels[used] = '\0';
}

static bool time_between(const sly_device *device, void *from, void *to, int64_t *nanoseconds)
{
    double seconds = 0;
    const sley_status status = device->backend->events->elapsed(device->facts.state, from, to, &seconds);
    *nanoseconds = sly_max((int64_t)(1e9 * seconds + 0.5), 0);
    return status == SLEY_OK;
}

static void collect_oldest(const sly_queue *queue)
{
    timer *const clock = queue->timer;
    const sly_device *const device = queue->device;
    pending *const oldest = &clock->ring[clock->collected++ % MOST_PENDING];
    void *const last = oldest->events[1];
    int64_t gap, length;
    if (device->backend->events->wait(device->facts.state, last) != SLEY_OK ||
        !time_between(device, clock->anchor, oldest->events[0], &gap) ||
        !time_between(device, oldest->events[0], last, &length)) {
        sly_lose_span();
        return;
    }
    oldest->span.end = clock->anchor_time + gap + length;
    oldest->span.start = sly_min(sly_max(oldest->span.start, clock->anchor_time + gap), oldest->span.end);
    sly_add_span(&oldest->span);
    oldest->events[1] = clock->anchor;
    clock->anchor = last;
    clock->anchor_time = oldest->span.end;
}

static void collect_all(void)
{
    sly_queue *queue;
    for (uint64_t slot = 0; sly_owns_profile() && (queue = sly_queue_in_slot(slot)); slot++) {
        if (!queue->timer)
            continue;
        sly_lock_mutex(&queue->timer->lock);
        while (queue->timer->collected < queue->timer->queued)
            collect_oldest(queue);
        sly_unlock_mutex(&queue->timer->lock);
    }
}

sley_status sly_add_timer(sly_queue *queue)
{
    const sly_device *const device = queue->device;
    if (device->backend->is_host)
        return SLEY_OK;
    /* A handler that is added after the driver's own runs while the driver still works. */
    if ((!device->queue && !sly_at_exit(collect_all)) || !(queue->timer = calloc(1, sizeof *queue->timer)))
        return sly_out_of_memory();
    sly_name_track(
        FIRST_TRACK + (int)queue->slot,
        (device->queue ? sly_phrase_of("%s, queue %u", device->name, queue->slot) : sly_phrase_of("%s", device->name))
            .text);
    return SLEY_OK;
}

static bool signal_first_event(const sly_queue *queue)
{
    timer *const clock = queue->timer;
    const sly_events *const events = queue->device->backend->events;
    if (clock->anchor_time == 0 && events->signal(queue->state, &clock->anchor) == SLEY_OK &&
        events->wait(queue->device->facts.state, clock->anchor) == SLEY_OK)
        clock->anchor_time = sly_nanoseconds();
    if (clock->queued - clock->collected == MOST_PENDING)
        collect_oldest(queue);
    return clock->anchor_time != 0 &&
           events->signal(queue->state, &clock->ring[clock->queued % MOST_PENDING].events[0]) == SLEY_OK;
}

void sly_start_timing(sly_queue *queue, const char *kind, const char *name, sley_index bytes)
{
    if (!sly_is_profiling() || !sly_owns_profile())
        return;
    (void)snprintf(next.name, sizeof next.name, "%s", name);
    next.kind = kind;
    next.device = queue->device->name;
    next.track = queue->timer ? FIRST_TRACK + (int)queue->slot : sly_thread_id();
    next.bytes = bytes;
    if (queue->timer) {
        sly_lock_mutex(&queue->timer->lock);
        has_first_event = signal_first_event(queue);
    }
    next.start = sly_nanoseconds();
}

static void stop_on_device(const sly_queue *queue)
{
    timer *const clock = queue->timer;
    pending *const latest = &clock->ring[clock->queued % MOST_PENDING];
    if (has_first_event && queue->device->backend->events->signal(queue->state, &latest->events[1]) == SLEY_OK) {
        latest->span = next;
        latest->span.start = sly_last_build() > next.start ? sly_last_build() : 0;
        clock->queued++;
    } else {
        sly_lose_span();
    }
}

sley_status sly_stop_timing(sly_queue *queue, sley_status status)
{
    if (!next.kind)
        return status;
    next.end = sly_nanoseconds();
    if (status == SLEY_OK && queue->timer)
        stop_on_device(queue);
    else if (status == SLEY_OK)
        sly_add_span(&next);
    if (queue->timer)
        sly_unlock_mutex(&queue->timer->lock);
    next.kind = NULL;
    return status;
}
