/* Queues and events. Work goes to the thread's current queue, and runs there in order. Work on different queues may run
 * at the same time, unless one side writes a part of an array that the other uses: Sley keeps that in the order of the
 * calls, so events are needed only for the host's sake and for timing. */
#ifndef SLEY_QUEUE_H
#define SLEY_QUEUE_H

#include <sley/status.h>

#include <stdbool.h>
#include <stdint.h>

/** A handle, to pass by value. Cleared, it stands for the default device's own queue. */
typedef struct sley_queue {
    uint64_t id;
} sley_queue;

/** Makes one more queue on the current device. The caller owns it; on error it is cleared. */
SLEY_API_ sley_status sley_create_queue(sley_queue *queue);

/** Waits for the queue, returns any error that its work met, and clears *queue. If it was this thread's current queue,
 * its device's own takes over, which is refused while recording a sequence. Does nothing to a cleared handle. */
SLEY_API_ sley_status sley_destroy_queue(sley_queue *queue);

/** Makes it this thread's current queue, and its device the current device. Threads may share a queue. */
SLEY_API_ sley_status sley_use_queue(sley_queue queue);

/** What sley_use_queue takes to put this thread's present queue and device back. */
SLEY_API_ sley_queue sley_current_queue(void);

/** Waits for the current queue, or for every queue of the current device, and returns any error that the work met. */
SLEY_API_ sley_status sley_wait(void);
SLEY_API_ sley_status sley_wait_all(void);

/** A point in a queue. It is a plain value that needs no release, and it may outlive its queue. A cleared event is
 * always done. A call that can't make an event returns a failed one, and any call that receives that fails too. */
typedef struct sley_event {
    uint64_t number;
    uint32_t queue;
    uint32_t status; /**< a sley_status: why a failed event failed */
} sley_event;

/** The point after all the work that the current queue has now. */
SLEY_API_ sley_event sley_mark(void);

/** Waits until the event's queue has reached it, and returns any error that the work before it met. To find a failed
 * assertion, a GPU waits for the rest of that queue too. */
SLEY_API_ sley_status sley_wait_for(sley_event event);

/** Whether its queue has reached the event. That is true of a failed event too, so that a loop which polls it ends:
 * call sley_wait_for afterwards for the status. */
SLEY_API_ bool sley_is_done(sley_event event);

/** Holds the current queue's later work back until the event. The host waits only if that is another device's. */
SLEY_API_ sley_status sley_queue_after(sley_event event);

/** Waits for two events of one device, and gives the time between them by its clock. Each queue keeps the times of its
 * latest 1024 marks, and as many of its other events; an older event is an error here. */
SLEY_API_ sley_status sley_elapsed(double *seconds, sley_event from, sley_event to);

#endif
