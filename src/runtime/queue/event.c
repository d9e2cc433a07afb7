#include "runtime/queue/event.h"

#include "runtime/device/current.h"
#include "runtime/diagnostics/failed.h"
#include "runtime/memory/lent_wraps.h"
#include "runtime/queue/marks.h"
#include "runtime/queue/pending_findings.h"

sley_event sly_report_event(const char *call, sley_status status, sly_queue *queue, sly_mark_kind kind)
{
    sly_timeline_value value = 0;
    /* A transfer has been queued by now, so its call must not fail. Once that is done, a cleared event is right. */
    if (status == SLEY_OK && (status = sly_add_mark(queue, kind, &value)) != SLEY_OK && kind == SLY_LIBRARYS_MARK) {
        value = 0;
        status = sly_finish(queue);
    }
    if (status == SLEY_OK)
        return (sley_event){value, queue->slot, SLEY_OK};
    return (sley_event){sly_report_array(call, status, NULL).id, 0, status};
}

static bool is_error(uint32_t number)
{
#define OR_IS(name, value, text) || number == (value)
    return number != SLEY_OK && (false SLEY_STATUSES_(OR_IS));
#undef OR_IS
}

/* The queue is NULL for a cleared event. */
static sley_status find_event(sley_event event, sly_queue **queue)
{
    *queue = NULL;
    if (is_error(event.status))
        return sly_recall_failure("an event", (sley_status)event.status, event.number);
    if (event.status == SLEY_OK &&
        (event.number == 0 || ((*queue = sly_queue_in_slot(event.queue)) && event.number < (*queue)->next)))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_ARGUMENT, "the event is not one that Sley made");
}

static sley_status wait_for(sley_event event, sly_queue **queue)
{
    const sley_status status = find_event(event, queue);
    if (status != SLEY_OK || !*queue)
        return status;
    const sley_status waited = sly_wait_until(*queue, event.number);
    return waited == SLEY_OK ? sly_check_alive((*queue)->device) : waited; /* a lost device's events are all done */
}

sley_event sley_mark(void)
{
    sly_queue *queue = NULL;
    const sley_status status = sly_running_queue(&queue);
    return sly_report_event(__func__, status, queue, SLY_PROGRAMS_MARK);
}

sley_status sley_wait_for(sley_event event)
{
    sly_queue *queue;
    sley_status status = wait_for(event, &queue);
    if (status == SLEY_OK && queue)
        status = sly_take_finding_before(queue, event.number);
    if (status == SLEY_OK && queue)
        status = sly_merge_lent_views_on(queue->device, __func__);
    return sly_report(__func__, status);
}

bool sley_is_done(sley_event event)
{
    sly_queue *queue;
    return find_event(event, &queue) != SLEY_OK || !queue || sly_has_reached(queue, event.number);
}

sley_status sley_queue_after(sley_event event)
{
    sly_queue *queue, *leader;
    sley_status status = find_event(event, &leader);
    if (status == SLEY_OK)
        status = sly_running_queue(&queue);
    return sly_report(__func__, status == SLEY_OK && leader ? sly_follow(queue, leader, event.number) : status);
}

static sley_status elapsed(double *seconds, sley_event from, sley_event to)
{
    sly_queue *queues[2];
    sley_status status = wait_for(from, &queues[0]);
    if (status == SLEY_OK)
        status = wait_for(to, &queues[1]);
    if (status != SLEY_OK)
        return status;
    if (!queues[0] || !queues[1])
        return sly_fail(SLEY_ERROR_ARGUMENT, "the %s event is cleared, so it has no time",
                        queues[0] ? "second" : "first");
    if (queues[0]->device != queues[1]->device)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the events are of %s and %s, which have different clocks",
                        queues[0]->device->name, queues[1]->device->name);
    return sly_time_between(queues, (const sly_timeline_value[]){from.number, to.number}, seconds);
}

sley_status sley_elapsed(double *seconds, sley_event from, sley_event to)
{
    return sly_report(__func__,
                      seconds ? elapsed(seconds, from, to) : sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL"));
}

sley_status sley_wait(void)
{
    sly_queue *queue;
    sley_status status = sly_running_queue(&queue);
    if (status == SLEY_OK)
        status = sly_wait(queue);
    return sly_report(__func__, status == SLEY_OK ? sly_merge_lent_views_on(queue->device, __func__) : status);
}

/* Every queue has finished before any finding is reported. */
sley_status sley_wait_all(void)
{
    sly_queue *current, *queue;
    sley_status status = sly_running_queue(&current);
    for (int pass = 0; pass < 2; pass++)
        for (uint64_t slot = 0; status == SLEY_OK && (queue = sly_queue_in_slot(slot)); slot++)
            if (queue->device == current->device)
                status = pass == 0 ? sly_finish(queue) : sly_take_finding(queue);
    return sly_report(__func__, status == SLEY_OK ? sly_merge_lent_views_on(current->device, __func__) : status);
}
