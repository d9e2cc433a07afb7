/* Timing a queue's work for the profile: by the host's clock where it runs at once, and else between two events. */
#ifndef SLY_RUNTIME_TIMER_H
#define SLY_RUNTIME_TIMER_H

#include "base/profile/profile.h"
#include "runtime/queue/queue.h"

/* For a new queue, while no other is being made. */
sley_status sly_add_timer(sly_queue *queue);

/* These go round the call that queues the work. The second returns `status`. Without a profile they do nothing. */
void sly_start_timing(sly_queue *queue, const char *kind, const char *name, sley_index bytes);
sley_status sly_stop_timing(sly_queue *queue, sley_status status);

/* Say what this thread's next work is for. An array without a label adds nothing. */
void sly_set_timed_call(const char *call);
void sly_add_timed_array(const sley_array *view);

/* Commands that time the back end's. Their first argument is the sly_queue. */
extern const sly_commands sly_timed_commands;

#endif
