/* Makes sure that a failed assertion, or anything else that a check finds in queued work, reaches the program.
 *
 * A back end keeps a finding with the queue that ran the kernel. The kernel's results may reach the host by way of
 * other arrays and queues, so each buffer and each queue has a set of suspects: the queues whose unexamined kernels
 * have fed it. Whatever hands data to the host examines those. What no call has examined is reported at exit. */
#ifndef SLY_RUNTIME_PENDING_FINDINGS_H
#define SLY_RUNTIME_PENDING_FINDINGS_H

#include "runtime/queue/queue.h"

/* The work that has just been queued may leave a finding, or may print. */
void sly_expect_finding(sly_queue *queue);
void sly_expect_output(sly_queue *queue);

/* The queue is about to read a buffer that has these suspects. */
void sly_inherit_suspects(sly_queue *queue, sly_suspects *of_buffer);

/* The queue has been given work that writes the buffer. */
static inline void sly_pass_on_suspects(sly_suspects *of_buffer, const sly_queue *queue)
{
    uint64_t bits = atomic_load_explicit(&queue->suspects, memory_order_relaxed);
    if (atomic_load_explicit(&queue->unexamined_since, memory_order_relaxed))
        bits |= sly_suspect_bit(queue);
    if (bits & ~atomic_load_explicit(of_buffer, memory_order_relaxed))
        atomic_fetch_or(of_buffer, bits);
}

/* These report one finding, once, and wait only where there could be one. The first examines a set of suspects, the
 * second a queue and its suspects, and the third does so for an event of the queue that has been reached. */
sley_status sly_take_suspects_finding(sly_suspects *suspects);
sley_status sly_take_finding(sly_queue *queue);
sley_status sly_take_finding_before(sly_queue *queue, sly_timeline_value event);

#endif
