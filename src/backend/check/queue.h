/* The checking device's work, which waits until something needs its results, as it might on a GPU. A queue runs no
 * further than it must, so work that two queues have not put in order gets the wrong answer here. */
#ifndef SLY_BACKEND_CHECK_QUEUE_H
#define SLY_BACKEND_CHECK_QUEUE_H

#include "backend/backend.h"

/* The back end's functions of the same names. */
sley_status sly_open_check_queue(void *state, void **queue, void **stream);
sley_status sly_defer_write(void *queue, void *memory, sley_index offset, const void *host, sley_index bytes);
sley_status sly_defer_read(void *queue, void *host, const void *memory, sley_index offset, sley_index bytes);
sley_status sly_defer_copy(void *queue, void *to, const void *from, const sly_move *move);
sley_status sly_defer_fill(void *queue, void *to, const sly_move *move, sly_pattern pattern);
sley_status sly_defer_move_blocks(void *queue, void *to, const void *from, const sly_block_move *move);
sley_status sly_defer_launch(void *queue, const sly_launch *launch);
sley_status sly_defer_compute(void *queue, const sly_computation *job);

extern const sly_events sly_check_events;

/* These do all the work of one queue, or of all. A queue keeps its first finding. */
sley_status sly_drain_queue(void *queue);
void sly_drain_queues(void);

/* These return a finding once. The second always drains the queues first. */
sley_status sly_take_check_finding(void *queue, bool drains);
sley_status sly_take_any_finding(void);

/* Whether no thread is in the middle of the work. */
bool sly_queues_are_idle(void);

#endif
