#include "backend/check/queue.h"

#include "backend/check/checked_launch.h"
#include "backend/check/compute.h"
#include "backend/check/memory.h"
#include "backend/cpu/cpu.h"
#include "base/os/lock.h"
#include "base/util.h"

#include <stdio.h>

enum { CAPACITY = 256 };

typedef struct check_event {
    struct check_queue *queue;
    uint64_t position; /* the work before it, and itself */
    int64_t time;
} check_event;

typedef struct work {
    enum { WRITE, READ, COPY, FILL, MOVE_BLOCKS, LAUNCH, COMPUTE, EVENT, FOLLOW } kind;
    void *to; /* or an event */
    const void *from;
    void *owned;      /* a fill's pattern, a sly_job or a sly_computation */
    sley_index bytes; /* of the pattern */
    union {
        sly_move move;
        sly_block_move blocks;
        check_event leader;
    };
} work;

typedef struct check_queue {
    work ring[CAPACITY];
    uint64_t queued, done;
    sley_status finding; /* later ones are dropped, as they mostly follow from the first */
    char cause[SLY_MESSAGE_SIZE];
    struct check_queue *next;
} check_queue;

static sly_mutex lock;
static check_queue *_Atomic queues;

sley_status sly_open_check_queue(void *state, void **queue, void **stream)
{
    check_queue *const made = calloc(1, sizeof *made);
    (void)state;
    if (!made)
        return sly_out_of_memory();
    made->next = queues;
    queues = made;
    *queue = made;
    *stream = NULL;
    return SLEY_OK;
}

/* `name` is the kernel's or the call's. */
static void keep_finding(check_queue *queue, sley_status status, const char *prefix, const char *name)
{
    if (status == SLEY_OK || queue->finding != SLEY_OK)
        return;
    queue->finding = status;
    (void)snprintf(queue->cause, sizeof queue->cause, "%s%s: %.3800s", prefix, name, sly_cause());
}

static sley_status run_launch(void *job)
{
    return sly_check_job(job);
}

static sley_status run_computation(void *computation)
{
    return sly_check_compute(computation);
}

static void run_checked(check_queue *queue, const work *item)
{
    char callers_cause[SLY_MESSAGE_SIZE]; /* it may be cleaning up after an error of its own */
    (void)snprintf(callers_cause, sizeof callers_cause, "%s", sly_cause());
    sley_status status;
    if (item->kind == LAUNCH) {
        const sley_kernel_ *const kernel = ((const sly_job *)item->owned)->launch.kernel;
        status =
            sly_cpu_call(kernel->tile[0] > 0 ? SLY_TILE_STACK_BYTES : SLY_KERNEL_STACK_BYTES, run_launch, item->owned);
        keep_finding(queue, status, "kernel ", kernel->name);
    } else {
        status = sly_cpu_call(SLY_KERNEL_STACK_BYTES, run_computation, item->owned);
        keep_finding(queue, status, "", ((const sly_computation *)item->owned)->call);
    }
    if (status != SLEY_OK)
        sly_set_cause("%s", callers_cause);
}

static void run_until(check_queue *queue, uint64_t position)
{
    for (; queue->done < position; queue->done++) {
        const work *const next = &queue->ring[queue->done % CAPACITY];
        switch (next->kind) {
        case WRITE:
            sly_check_declare(next->to, (sly_range){next->move.to.offset, next->move.to.offset + next->move.run}, true);
            __attribute__((fallthrough));
        case READ:
            (void)sly_cpu_copy(NULL, next->to, next->from, &next->move);
            break;
        case COPY:
            keep_finding(queue, sly_check_copy(next->to, next->from, &next->move), "", "a copy");
            break;
        case FILL:
            sly_check_fill(next->to, &next->move, (sly_pattern){next->owned, next->bytes});
            break;
        case MOVE_BLOCKS:
            sly_check_move_blocks(next->to, next->from, &next->blocks);
            break;
        case LAUNCH:
        case COMPUTE:
            run_checked(queue, next);
            break;
        case EVENT:
            ((check_event *)next->to)->time = sly_nanoseconds();
            break;
        case FOLLOW:
            run_until(next->leader.queue, next->leader.position);
            break;
        }
        free(next->owned);
    }
}

static sley_status defer(check_queue *queue, const work *item)
{
    sly_lock_mutex(&lock);
    if (queue->queued - queue->done == CAPACITY)
        run_until(queue, queue->done + 1);
    queue->ring[queue->queued++ % CAPACITY] = *item;
    if (item->kind == EVENT)
        *(check_event *)item->to = (check_event){queue, queue->queued, 0};
    sly_unlock_mutex(&lock);
    return SLEY_OK;
}

sley_status sly_defer_write(void *queue, void *memory, sley_index offset, const void *host, sley_index bytes)
{
    return defer(queue, &(work){WRITE, memory, host, .move = {.run = bytes, .to.offset = offset}});
}

sley_status sly_defer_read(void *queue, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    return defer(queue, &(work){READ, host, memory, .move = {.run = bytes, .from.offset = offset}});
}

sley_status sly_defer_copy(void *queue, void *to, const void *from, const sly_move *move)
{
    return defer(queue, &(work){COPY, to, from, .move = *move});
}

sley_status sly_defer_fill(void *queue, void *to, const sly_move *move, sly_pattern pattern)
{
    void *const bytes = malloc((size_t)pattern.size);
    if (!bytes)
        return sly_out_of_memory();
    memcpy(bytes, pattern.bytes, (size_t)pattern.size);
    return defer(queue, &(work){FILL, to, NULL, bytes, pattern.size, .move = *move});
}

sley_status sly_defer_move_blocks(void *queue, void *to, const void *from, const sly_block_move *move)
{
    return defer(queue, &(work){MOVE_BLOCKS, to, from, .blocks = *move});
}

sley_status sly_defer_launch(void *queue, const sly_launch *launch)
{
    sly_job *const job = sly_make_job(launch);
    return job ? defer(queue, &(work){LAUNCH, .owned = job}) : sly_out_of_memory();
}

sley_status sly_defer_compute(void *queue, const sly_computation *job)
{
    sly_computation *const kept = malloc(sizeof *kept);
    if (kept)
        *kept = *job;
    return kept ? defer(queue, &(work){COMPUTE, .owned = kept}) : sly_out_of_memory();
}

static sley_status wait_for(void *state, void *event)
{
    const check_event *const point = event;
    (void)state;
    sly_lock_mutex(&lock);
    run_until(point->queue, point->position);
    sly_unlock_mutex(&lock);
    return SLEY_OK;
}

static sley_status signal_event(void *queue, void **event)
{
    if (*event)
        (void)wait_for(NULL, *event);
    else if (!(*event = malloc(sizeof(check_event))))
        return sly_out_of_memory();
    return defer(queue, &(work){EVENT, .to = *event});
}

static sley_status follow(void *queue, void *event)
{
    const check_event *const point = event;
    return defer(queue, &(work){FOLLOW, .leader = {point->queue, point->position, 0}});
}

/* Nothing else would ever run the work of a program that polls. */
static bool is_done(void *state, void *event)
{
    return wait_for(state, event) == SLEY_OK;
}

static sley_status elapsed(void *state, void *from, void *to, double *seconds)
{
    (void)state;
    *seconds = 1e-9 * (double)(((const check_event *)to)->time - ((const check_event *)from)->time);
    return SLEY_OK;
}

static void release(void *state, void *event)
{
    (void)wait_for(state, event);
    free(event);
}

const sly_events sly_check_events = {signal_event, follow, wait_for, is_done, elapsed, release};

sley_status sly_drain_queue(void *queue)
{
    sly_lock_mutex(&lock);
    run_until(queue, ((const check_queue *)queue)->queued);
    sly_unlock_mutex(&lock);
    return SLEY_OK;
}

void sly_drain_queues(void)
{
    for (check_queue *queue = queues; queue; queue = queue->next)
        (void)sly_drain_queue(queue);
}

sley_status sly_take_check_finding(void *queue, bool drains)
{
    check_queue *const checked = queue;
    sly_lock_mutex(&lock);
    if (drains)
        run_until(checked, checked->queued);
    const sley_status status = checked->finding;
    if (status != SLEY_OK)
        sly_set_cause("%s", checked->cause);
    checked->finding = SLEY_OK;
    sly_unlock_mutex(&lock);
    return status;
}

sley_status sly_take_any_finding(void)
{
    sley_status status = SLEY_OK;
    for (check_queue *queue = queues; status == SLEY_OK && queue; queue = queue->next)
        status = sly_take_check_finding(queue, true);
    return status;
}

bool sly_queues_are_idle(void)
{
    if (!sly_try_mutex(&lock))
        return false;
    sly_unlock_mutex(&lock);
    return true;
}
