/* Events, and the other calls that wait. */
#ifndef SLY_RUNTIME_EVENT_H
#define SLY_RUNTIME_EVENT_H

#include "runtime/queue/queue.h"

#include <sley/queue.h>

/* Ends a public function that returns an event: marks the queue, or reports the error and gives a failed event. */
sley_event sly_report_event(const char *call, sley_status status, sly_queue *queue, sly_mark_kind kind);

#endif
