#include "runtime/memory/pinned.h"

#include "base/os/lock.h"
#include "runtime/device/device.h"

enum { ALIGNMENT = 256 };

static sly_mutex lock;
static sly_pinned *all;

/* Pinned memory is the host's, so the CPU's pool may be holding what is needed. */
static sley_status pin_or_trim(const sly_device *device, sley_index bytes, sly_pinned *made)
{
    sley_status status = device->backend->pin(device->facts.state, bytes, &made->start, &made->handle);
    if (status != SLEY_ERROR_MEMORY)
        return status;
    sly_device *host;
    status = sly_host_device(&host);
    if (status != SLEY_OK)
        return status;
    sly_pool_trim(&host->pool);
    return device->backend->pin(device->facts.state, bytes, &made->start, &made->handle);
}

sley_status sly_pin(const sly_device *device, sley_index bytes, sly_pinned **pinned)
{
    sly_pinned *const made = calloc(1, sizeof *made);
    if (!made)
        return sly_out_of_memory();
    sley_status status = sly_start_history(&made->allocation);
    if (status == SLEY_OK)
        status = pin_or_trim(device, bytes + ALIGNMENT, made);
    if (status != SLEY_OK) {
        free(made->allocation.history);
        free(made);
        return status;
    }
    made->device = device;
    made->allocation.memory = (char *)made->start + -(uintptr_t)made->start % ALIGNMENT;
    made->allocation.bytes = bytes;
    sly_lock_mutex(&lock);
    made->next = all;
    *pinned = all = made;
    sly_unlock_mutex(&lock);
    return SLEY_OK;
}

void sly_unpin(sly_pinned *pinned)
{
    if (!pinned)
        return;
    sly_lock_mutex(&lock);
    sly_pinned **link = &all;
    while (*link != pinned)
        link = &(*link)->next;
    *link = pinned->next;
    sly_unlock_mutex(&lock);
    pinned->device->backend->unpin(pinned->device->facts.state, pinned->start, pinned->handle);
    free(pinned->allocation.history);
    free(pinned);
}

static bool holds(const sly_pinned *pinned, const void *host, sley_index bytes)
{
    const sley_index offset = (sley_index)host - (sley_index)pinned->allocation.memory;
    return offset >= 0 && offset + bytes <= pinned->allocation.bytes;
}

bool sly_is_pinned(const sly_device *device, const void *host, sley_index bytes)
{
    sly_lock_mutex(&lock);
    const sly_pinned *found = all;
    while (found && (found->device != device || !holds(found, host, bytes)))
        found = found->next;
    sly_unlock_mutex(&lock);
    return found || (device->backend->is_pinned && device->backend->is_pinned(device->facts.state, host, bytes));
}
