/* Rings of pinned buffers, through which the program's own memory goes to and from a device: the host's threads fill
 * one buffer while the device empties another. Each transfer under way has a ring to itself. */
#ifndef SLY_RUNTIME_RING_H
#define SLY_RUNTIME_RING_H

#include "base/os/lock.h"
#include "runtime/memory/pinned.h"

enum { SLY_RING_SLOTS = 4 };

typedef struct sly_slot {
    sly_pinned *pinned;
    void *event;
    bool is_busy; /* until the event */
} sly_slot;

typedef struct sly_ring {
    struct sly_device *device;
    sly_slot slots[SLY_RING_SLOTS];
    sley_index slots_used; /* so that the next transfer starts with the one longest idle */
    struct sly_ring *next;
} sly_ring;

/* A device's idle rings. */
typedef struct sly_rings {
    sly_mutex lock;
    sly_ring *first;
} sly_rings;

/* Takes a ring in which the slots for that many pieces have this size or more. */
sley_status sly_take_ring(struct sly_device *device, sley_index pieces, sley_index size, sly_ring **ring);

/* Its slots may still be busy. Accepts NULL. */
void sly_give_ring(sly_ring *ring, sley_index pieces);

void sly_free_rings(struct sly_device *device);

static inline sly_slot *sly_slot_for(sly_ring *ring, sley_index piece)
{
    return &ring->slots[(ring->slots_used + piece) % SLY_RING_SLOTS];
}

/* The first says that the queue's work so far uses the slot, and the second waits for that work. */
sley_status sly_lend_slot(sly_slot *slot, sly_queue *queue);
sley_status sly_await_slot(sly_slot *slot);

#endif
