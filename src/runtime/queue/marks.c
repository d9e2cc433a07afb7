#include "runtime/queue/marks.h"

#include "runtime/device/device.h"

/* It is held by its ring, and by each thread that is waiting for it. The queue's lock guards the count. */
typedef struct sly_mark {
    sly_timeline_value number;
    void *event;
    int holders;
} sly_mark;

static const sly_events *events_of(const sly_queue *queue)
{
    return queue->device->backend->events;
}

static void drop(const sly_queue *queue, sly_mark *mark)
{
    if (!mark || --mark->holders > 0)
        return;
    if (mark->event)
        events_of(queue)->release(queue->device->facts.state, mark->event);
    free(mark);
}

/* The ring has one slot more than it keeps, whose mark can be reused, or lost to an error, at any time. */
static sly_mark **slot_of(const sly_queue *queue, sly_mark_kind kind, uint64_t count)
{
    return &queue->rings[kind].marks[count % (SLY_KEPT_MARKS + 1)];
}

static sley_status add(sly_queue *queue, sly_mark_kind kind, sly_mark **mark)
{
    if (!queue->rings[kind].marks && !(queue->rings[kind].marks = calloc(SLY_KEPT_MARKS + 1, sizeof(sly_mark *))))
        return sly_out_of_memory();
    sly_mark **const slot = slot_of(queue, kind, queue->rings[kind].count);
    if (!*slot || (*slot)->holders > 1) {
        drop(queue, *slot);
        if (!(*slot = calloc(1, sizeof **slot)))
            return sly_out_of_memory();
        (*slot)->holders = 1;
    }
    *mark = *slot;
    (*mark)->number = atomic_fetch_add(&queue->next, 1);
    const sley_status status = events_of(queue)->signal(queue->state, &(*mark)->event);
    queue->rings[kind].count += status == SLEY_OK;
    return status;
}

/* The earliest that comes after the timeline value, or NULL. */
static sly_mark *find(const sly_queue *queue, sly_timeline_value value)
{
    sly_mark *earliest = NULL;
    for (sly_mark_kind kind = 0; kind < SLY_MARK_KINDS; kind++) {
        uint64_t high = queue->rings[kind].count, low = high > SLY_KEPT_MARKS ? high - SLY_KEPT_MARKS : 0;
        while (low < high) {
            const uint64_t middle = low + (high - low) / 2;
            sly_mark *const mark = *slot_of(queue, kind, middle);
            if (mark->number < value) {
                low = middle + 1;
            } else {
                high = middle;
                earliest = earliest && earliest->number < mark->number ? earliest : mark;
            }
        }
    }
    return earliest;
}

static sley_status hold(sly_queue *queue, sly_timeline_value value, sly_mark **mark)
{
    sly_lock_mutex(&queue->lock);
    *mark = find(queue, value);
    const sley_status status = *mark ? SLEY_OK : add(queue, SLY_LIBRARYS_MARK, mark);
    if (status == SLEY_OK)
        (*mark)->holders++;
    else
        *mark = NULL;
    sly_unlock_mutex(&queue->lock);
    return status;
}

static void let_go(sly_queue *queue, sly_mark *mark)
{
    sly_lock_mutex(&queue->lock);
    drop(queue, mark);
    sly_unlock_mutex(&queue->lock);
}

sly_timeline_value sly_timeline_now(sly_queue *queue)
{
    const sly_timeline_value value = atomic_load(&queue->next);
    atomic_store_explicit(&queue->noted, value, memory_order_relaxed);
    return value;
}

sley_status sly_add_mark(sly_queue *queue, sly_mark_kind kind, sly_timeline_value *value)
{
    sly_mark *mark = NULL;
    sly_lock_mutex(&queue->lock);
    const sley_status status = add(queue, kind, &mark);
    if (status == SLEY_OK)
        *value = mark->number;
    sly_unlock_mutex(&queue->lock);
    return status;
}

sley_status sly_mark_noted_value(sly_queue *queue)
{
    sly_timeline_value value = atomic_load_explicit(&queue->noted, memory_order_relaxed);
    return value == atomic_load(&queue->next) ? sly_add_mark(queue, SLY_LIBRARYS_MARK, &value) : SLEY_OK;
}

static bool is_known_done(sly_queue *queue, sly_timeline_value value)
{
    return queue->device->backend->is_host || value <= atomic_load(&queue->finished);
}

sley_status sly_wait_until(sly_queue *queue, sly_timeline_value value)
{
    if (is_known_done(queue, value))
        return SLEY_OK;
    sly_mark *mark;
    sley_status status = hold(queue, value, &mark);
    if (status == SLEY_OK && (status = events_of(queue)->wait(queue->device->facts.state, mark->event)) == SLEY_OK)
        sly_note_finished(queue, mark->number);
    let_go(queue, mark);
    return status;
}

bool sly_has_reached(sly_queue *queue, sly_timeline_value value)
{
    sly_mark *mark;
    if (is_known_done(queue, value))
        return true;
    const sley_status status = hold(queue, value, &mark);
    if (status != SLEY_OK)
        return status == SLEY_ERROR_LOST; /* so that a loop which polls ends */
    const bool is_done = events_of(queue)->is_done(queue->device->facts.state, mark->event);
    if (is_done)
        sly_note_finished(queue, mark->number);
    let_go(queue, mark);
    return is_done;
}

static bool already_follows(sly_queue *queue, const sly_queue *leader, sly_timeline_value value)
{
    const uint32_t at = leader->slot % SLY_LEADERS;
    sly_lock_mutex(&queue->lock);
    const bool follows = queue->leaders[at].queue == leader && queue->leaders[at].value >= value;
    sly_unlock_mutex(&queue->lock);
    return follows;
}

sley_status sly_follow(sly_queue *queue, sly_queue *leader, sly_timeline_value value)
{
    if (queue->device != leader->device)
        return sly_wait_until(leader, value);
    if (queue == leader || is_known_done(leader, value) || already_follows(queue, leader, value))
        return SLEY_OK;
    sly_mark *mark;
    sley_status status = hold(leader, value, &mark);
    if (status == SLEY_OK && (status = events_of(queue)->follow(queue->state, mark->event)) == SLEY_OK) {
        sly_lock_mutex(&queue->lock);
        queue->leaders[leader->slot % SLY_LEADERS].queue = leader;
        queue->leaders[leader->slot % SLY_LEADERS].value = mark->number;
        sly_unlock_mutex(&queue->lock);
    }
    let_go(leader, mark);
    return status;
}

sley_status sly_time_between(sly_queue *const queues[2], const sly_timeline_value values[2], double *seconds)
{
    sly_mark *marks[2] = {NULL, NULL};
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < 2; k++)
        if ((status = hold(queues[k], values[k], &marks[k])) == SLEY_OK && marks[k]->number != values[k])
            status = sly_fail(SLEY_ERROR_RANGE, "the %s event's time is gone: its queue keeps those of the latest %d",
                              k == 0 ? "first" : "second", SLY_KEPT_MARKS);
    if (status == SLEY_OK)
        status =
            events_of(queues[0])->elapsed(queues[0]->device->facts.state, marks[0]->event, marks[1]->event, seconds);
    for (int k = 0; k < 2; k++)
        let_go(queues[k], marks[k]);
    return status;
}
