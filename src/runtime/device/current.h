/* The thread's current queue, which also decides its device. These may warn, so call them with no lock held. */
#ifndef SLY_RUNTIME_CURRENT_H
#define SLY_RUNTIME_CURRENT_H

#include "runtime/device/device.h"

/* For work that a sequence can hold: while one is being recorded, this is the queue that records it. */
sley_status sly_current_queue(sly_queue **queue);

/* For anything else, which fails then. */
sley_status sly_running_queue(sly_queue **queue);

/* The second fails if it is lost, as those above do. */
sley_status sly_current_device(sly_device **device);
sley_status sly_working_device(sly_device **device);

/* For work at a device that need not be the current one: the current queue if it is that device's, else its own. It
 * never records, and locks may be held. */
sly_queue *sly_queue_on(const sly_device *device);

sley_status sly_refuse_while_recording(void);

/* The queue that is recording this thread's work, or NULL. */
sly_queue *sly_recording_queue(void);
void sly_set_recording_queue(sly_queue *queue);

#endif
