/* Queues, and the points in them that other queues and the host can wait for.
 *
 * Noting a point is a load, and calls no driver: its timeline value is the number of the queue's next mark. A mark,
 * which is a driver's event, is made only if something does wait, or when a thread leaves the queue. */
#ifndef SLY_RUNTIME_QUEUE_H
#define SLY_RUNTIME_QUEUE_H

#include "backend/backend.h"
#include "base/os/lock.h"

#include <stdatomic.h>

/* Any mark of this number or more comes after the work that was queued before the timeline value was taken. */
typedef uint64_t sly_timeline_value;

/* Each kind has its own ring, so that the library's marks don't push out those that a program times with. */
typedef enum sly_mark_kind { SLY_PROGRAMS_MARK, SLY_LIBRARYS_MARK, SLY_MARK_KINDS } sly_mark_kind;

enum { SLY_MOST_QUEUES = 4096, SLY_KEPT_MARKS = 1024, SLY_LEADERS = 8 };

/* A set of queues, with a bit for each slot modulo 64: see pending_findings.h. */
typedef _Atomic uint64_t sly_suspects;

/* A queue is never freed. Once destroyed it waits to be made again, so timeline values and events stay good. */
typedef struct sly_queue {
    const sly_commands *commands;
    void *target; /* the commands' first argument */
    struct sly_device *device;
    struct sly_recording *recording; /* if the commands only add to that; such a queue has none of what follows */

    void *state;               /* the back end's */
    struct sly_timer *timer;   /* in a profile, unless it is the host's */
    void *stream, *own_stream; /* they differ while it wraps another library's */
    _Atomic uint64_t id;       /* a generation above `slot`, or 0 once destroyed */
    uint64_t last_id;
    uint32_t slot;
    _Atomic sly_timeline_value next, noted, finished;
    _Atomic sly_timeline_value
        unexamined_since;                    /* the first work that may have left a finding since the last look, or 0 */
    _Atomic sly_timeline_value prints_until; /* the last work that may print */
    sly_suspects suspects;

    sly_mutex lock; /* for the rest */
    struct {
        struct sly_mark **marks;
        uint64_t count;
    } rings[SLY_MARK_KINDS];
    struct {
        const struct sly_queue *queue;
        sly_timeline_value value;
    } leaders[SLY_LEADERS]; /* some of what this queue already follows */
} sly_queue;

static inline uint64_t sly_suspect_bit(const sly_queue *queue)
{
    return (uint64_t)1 << queue->slot % 64;
}

/* Finds a destroyed queue of the device, or makes one. */
sley_status sly_open_queue(struct sly_device *device, sly_queue **queue);

/* For an idle queue, on a device that has `sharing`. */
void sly_bind_stream(sly_queue *queue, void *stream);

/* False if another thread has closed it first. */
bool sly_close_queue(sly_queue *queue, uint64_t id);

/* NULL past the last one. It may have been destroyed. */
sly_queue *sly_queue_in_slot(uint64_t slot);

/* Waits for all of a queue's work. The second also reports what checks have found in it. */
sley_status sly_finish(sly_queue *queue);
sley_status sly_wait(sly_queue *queue);

/* Records that the queue has passed this timeline value. */
void sly_note_finished(sly_queue *queue, sly_timeline_value value);

#endif
