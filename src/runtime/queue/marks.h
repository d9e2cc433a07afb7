/* Waiting for a point in a queue, by way of its marks. queue.h explains stamps. */
#ifndef SLY_RUNTIME_MARKS_H
#define SLY_RUNTIME_MARKS_H

#include "runtime/queue/queue.h"

/* The point after the work that has been queued. */
sly_stamp sly_stamp_now(sly_queue *queue);

/* The same with a mark of its own, and so with a time. */
sley_status sly_add_mark(sly_queue *queue, sly_mark_kind kind, sly_stamp *stamp);

/* Gives the latest stamp a mark, so that what waits for it later needn't wait for later work too. */
sley_status sly_mark_stamps(sly_queue *queue);

/* Holds a queue's later work back until another has reached the stamp. Between devices it is the host that waits. */
sley_status sly_follow(sly_queue *queue, sly_queue *leader, sly_stamp stamp);

sley_status sly_wait_until(sly_queue *queue, sly_stamp stamp);
bool sly_has_reached(sly_queue *queue, sly_stamp stamp);

/* For stamps from sly_add_mark, on queues of one device that have reached them. */
sley_status sly_time_between(sly_queue *const queues[2], const sly_stamp stamps[2], double *seconds);

#endif
