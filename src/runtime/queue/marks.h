/* Waiting for a point in a queue, by way of its marks. queue.h explains timeline values. */
#ifndef SLY_RUNTIME_MARKS_H
#define SLY_RUNTIME_MARKS_H

#include "runtime/queue/queue.h"

/* The point after the work that has been queued. */
sly_timeline_value sly_timeline_now(sly_queue *queue);

/* The same with a mark of its own, and so with a time. */
sley_status sly_add_mark(sly_queue *queue, sly_mark_kind kind, sly_timeline_value *value);

/* Gives the latest timeline value a mark, so that what waits for it later needn't wait for later work too. */
sley_status sly_mark_noted_value(sly_queue *queue);

/* Holds a queue's later work back until another has reached the timeline value. Between devices it is the host that
 * waits. */
sley_status sly_follow(sly_queue *queue, sly_queue *leader, sly_timeline_value value);

sley_status sly_wait_until(sly_queue *queue, sly_timeline_value value);
bool sly_has_reached(sly_queue *queue, sly_timeline_value value);

/* For timeline values from sly_add_mark, on queues of one device that have reached them. */
sley_status sly_time_between(sly_queue *const queues[2], const sly_timeline_value values[2], double *seconds);

#endif
