#include "runtime/transfer/ring.h"

#include "base/util.h"
#include "runtime/device/device.h"

static sley_status enlarge(const sly_device *device, sly_slot *slot, sley_index size)
{
    if (slot->pinned && slot->pinned->allocation.bytes >= size)
        return SLEY_OK;
    sly_unpin(slot->pinned);
    slot->pinned = NULL;
    slot->is_busy = false;
    return sly_pin(device, (sley_index)2 << sly_log2(sly_max(size, 64 * SLY_KIB) - 1), &slot->pinned);
}

sley_status sly_take_ring(sly_device *device, sley_index pieces, sley_index size, sly_ring **ring)
{
    sly_lock_mutex(&device->rings.lock);
    *ring = device->rings.first;
    if (*ring)
        device->rings.first = (*ring)->next;
    sly_unlock_mutex(&device->rings.lock);
    if (!*ring && !(*ring = calloc(1, sizeof **ring)))
        return sly_out_of_memory();

    (*ring)->device = device;
    sley_status status = SLEY_OK;
    for (sley_index piece = 0; status == SLEY_OK && piece < sly_min(pieces, SLY_RING_SLOTS); piece++)
        status = enlarge(device, sly_slot_for(*ring, piece), size);
    if (status != SLEY_OK) {
        sly_give_ring(*ring, 0);
        *ring = NULL;
    }
    return status;
}

/* It goes last, so that a thread tends not to get a ring that another queue is still emptying. */
void sly_give_ring(sly_ring *ring, sley_index pieces)
{
    if (!ring)
        return;
    sly_rings *const idle = &ring->device->rings;
    ring->slots_used += pieces;
    ring->next = NULL;
    sly_lock_mutex(&idle->lock);
    sly_ring **link = &idle->first;
    while (*link)
        link = &(*link)->next;
    *link = ring;
    sly_unlock_mutex(&idle->lock);
}

void sly_free_rings(sly_device *device)
{
    sly_lock_mutex(&device->rings.lock);
    sly_ring *ring = device->rings.first;
    device->rings.first = NULL;
    sly_unlock_mutex(&device->rings.lock);
    for (sly_ring *next; ring; ring = next) {
        for (const sly_slot *slot = ring->slots; slot < ring->slots + SLY_RING_SLOTS; slot++) {
            sly_unpin(slot->pinned);
            if (slot->event)
                device->backend->events->release(device->facts.state, slot->event);
        }
        next = ring->next;
        free(ring);
    }
}

sley_status sly_lend_slot(sly_slot *slot, sly_queue *queue)
{
    const sley_status status = queue->device->backend->events->signal(queue->state, &slot->event);
    slot->is_busy = status == SLEY_OK;
    return status;
}

sley_status sly_await_slot(sly_slot *slot)
{
    const sly_device *const device = slot->pinned->device;
    const sley_status status =
        slot->is_busy ? device->backend->events->wait(device->facts.state, slot->event) : SLEY_OK;
    slot->is_busy = status != SLEY_OK;
    return status;
}
