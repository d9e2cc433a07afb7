/* Orders the uses of an allocation between queues. A use follows the earlier ones that meet its bytes, if either
 * writes. A device with one queue keeps no history. */
#ifndef SLY_RUNTIME_HISTORY_H
#define SLY_RUNTIME_HISTORY_H

#include "runtime/queue/queue.h"

typedef struct sly_allocation {
    void *memory;
    sley_index bytes;
    struct sly_history *_Atomic history; /* from malloc, or NULL; it stays with the allocation in the pool */
    struct sly_allocation *next;
} sly_allocation;

/* The record of it, and not its memory. Accepts NULL. */
void sly_free_allocation(sly_allocation *allocation);

/* For pinned memory, which the host shares with even a single queue. */
sley_status sly_start_history(sly_allocation *allocation);

/* These go before and after the work is queued. They accept a NULL allocation. */
sley_status sly_order_use(sly_allocation *allocation, sly_queue *queue, sly_range bytes, bool writes);
void sly_note_use(sly_allocation *allocation, sly_queue *queue, sly_range bytes, bool writes);

static inline sly_range sly_all_of(const sly_allocation *allocation)
{
    return (sly_range){0, allocation ? allocation->bytes : 0};
}

/* Whether some other queue has yet to finish with it. */
bool sly_is_busy_elsewhere(sly_allocation *allocation, const sly_queue *queue);

#endif
