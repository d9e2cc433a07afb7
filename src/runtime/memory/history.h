/* Orders the uses of a block of memory between queues. A use follows the earlier ones that meet its bytes, if either
 * writes. A device with one queue keeps no history. */
#ifndef SLY_RUNTIME_HISTORY_H
#define SLY_RUNTIME_HISTORY_H

#include "runtime/queue/queue.h"

typedef struct sly_block {
    void *memory;
    sley_index bytes;
    struct sly_history *_Atomic history; /* one allocation, or NULL; it stays with the block in the pool */
    struct sly_block *next;
} sly_block;

/* The record of it, and not its memory. Accepts NULL. */
void sly_free_block(sly_block *block);

/* For pinned memory, which the host shares with even a single queue. */
sley_status sly_start_history(sly_block *block);

/* These go before and after the work is queued. They accept a NULL block. */
sley_status sly_order_use(sly_block *block, sly_queue *queue, sly_range bytes, bool writes);
void sly_note_use(sly_block *block, sly_queue *queue, sly_range bytes, bool writes);

static inline sly_range sly_all_of(const sly_block *block)
{
    return (sly_range){0, block ? block->bytes : 0};
}

/* Whether some other queue has yet to finish with it. */
bool sly_is_busy_elsewhere(sly_block *block, const sly_queue *queue);

#endif
