#include "runtime/queue/pending_findings.h"

#include "base/os/process.h"
#include "runtime/device/device.h"

#include <sley/device.h>

static sley_status examine(sly_queue *queue, bool runs_all_work)
{
    const sly_backend *const backend = queue->device->backend;
    if (!backend->take_finding)
        return SLEY_OK;
    /* The checking device's later work may not have run yet. A GPU's has, if there was anything to look for. */
    const bool sees_all = runs_all_work || !backend->checks_program;
    const sly_timeline_value since =
        sees_all && queue->unexamined_since ? atomic_exchange(&queue->unexamined_since, 0) : 0;
    const sley_status status = backend->take_finding(queue->state, runs_all_work);
    if (status != SLEY_OK && since) /* there may be a second */
        queue->unexamined_since = since;
    return status;
}

/* The next unexamined queue that the bits stand for, from *slot on; NULL after the last. */
static sly_queue *next_suspect(uint64_t bits, uint64_t *slot)
{
    for (sly_queue *queue; (queue = sly_queue_in_slot((*slot)++));)
        if ((bits & sly_suspect_bit(queue)) && queue->unexamined_since)
            return queue;
    return NULL;
}

void sly_inherit_suspects(sly_queue *queue, sly_suspects *of_buffer)
{
    const uint64_t bits = atomic_load_explicit(of_buffer, memory_order_relaxed);
    if (!(bits & ~sly_suspect_bit(queue)))
        return;
    uint64_t unexamined = 0, slot = 0;
    for (const sly_queue *suspect; (suspect = next_suspect(bits, &slot));)
        unexamined |= sly_suspect_bit(suspect);
    atomic_fetch_and(of_buffer, unexamined);
    atomic_fetch_or(&queue->suspects, unexamined);
}

static sley_status examine_suspects(sly_suspects *suspects, bool runs_all_work)
{
    if (!atomic_load_explicit(suspects, memory_order_relaxed))
        return SLEY_OK;
    const uint64_t bits = atomic_exchange(suspects, 0);
    uint64_t slot = 0;
    sley_status status = SLEY_OK;
    for (sly_queue *suspect; status == SLEY_OK && (suspect = next_suspect(bits, &slot));)
        status = examine(suspect, runs_all_work);
    if (status != SLEY_OK && status != SLEY_ERROR_LOST)
        atomic_fetch_or(suspects, bits);
    return status;
}

sley_status sly_take_suspects_finding(sly_suspects *suspects)
{
    return examine_suspects(suspects, true);
}

sley_status sly_take_finding(sly_queue *queue)
{
    const sley_status status = examine_suspects(&queue->suspects, true);
    return status == SLEY_OK ? examine(queue, true) : status;
}

sley_status sly_take_finding_before(sly_queue *queue, sly_timeline_value event)
{
    const sly_timeline_value since = queue->unexamined_since;
    sly_suspects suspects = atomic_load(&queue->suspects); /* they stay, for the queue's later work */
    const sley_status status = examine_suspects(&suspects, false);
    return status == SLEY_OK && since && since <= event ? examine(queue, false) : status;
}

/* A queue with nothing outstanding is left alone, as the program may have reset its device. The checking device does
 * this for itself, later. */
static void finish_at_exit(void)
{
    sly_queue *queue;
    for (uint64_t slot = 0; (queue = sly_queue_in_slot(slot)); slot++) {
        if (queue->device->backend->checks_program || sly_check_alive(queue->device) != SLEY_OK)
            continue;
        if (queue->prints_until > queue->finished)
            (void)sly_finish(queue);
        while (queue->unexamined_since && examine(queue, true) == SLEY_ERROR_CHECK)
            sly_fail_at_exit();
    }
}

/* Drivers and their compilers shut down in exit handlers, which they add as they work, and handlers run last first. So
 * this one is added again after each compilation. */
static void watch_exit(void)
{
    static _Atomic sley_index watched = -1;
    const sley_index compilations = (sley_index)sley_counter(SLEY_COMPILES);
    if (watched != compilations && sly_at_exit(finish_at_exit))
        watched = compilations;
}

void sly_expect_finding(sly_queue *queue)
{
    if (queue->recording || !queue->device->backend->take_finding)
        return;
    sly_timeline_value none = 0;
    if (!queue->unexamined_since)
        atomic_compare_exchange_strong(&queue->unexamined_since, &none, atomic_load(&queue->next));
    watch_exit();
}

void sly_expect_output(sly_queue *queue)
{
    if (queue->recording || queue->device->backend->is_host)
        return;
    queue->prints_until = atomic_load(&queue->next);
    watch_exit();
}
