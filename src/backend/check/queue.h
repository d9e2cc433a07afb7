/* The checking device's work, which waits until something needs its results, as it might on a GPU. */
#ifndef SLY_BACKEND_CHECK_QUEUE_H
#define SLY_BACKEND_CHECK_QUEUE_H

#include "runtime/backend.h"

/* The back end's functions of the same names. */
sley_status sly_defer_copy(void *state, void *to, const void *from, const sly_move *move);
sley_status sly_defer_fill(void *state, void *to, const sly_move *move, sly_pattern pattern);
sley_status sly_defer_move_blocks(void *state, void *to, const void *from, const sly_block_move *move);
sley_status sly_defer_launch(const sly_launch *launch);
void sly_defer_declare(void *state, void *memory, sly_range bytes, bool are_defined);

/* Does all the work. Its first finding is kept for sly_take_finding. */
void sly_drain_queue(void);

/* Drains the queue, and returns that finding once. */
sley_status sly_take_finding(void);

/* Whether no thread is in the middle of the work. */
bool sly_queue_is_idle(void);

#endif
