/* Host memory that a device reaches without the host's help. */
#ifndef SLY_RUNTIME_PINNED_H
#define SLY_RUNTIME_PINNED_H

#include "runtime/memory/history.h"

typedef struct sly_pinned {
    sly_allocation allocation;
    const struct sly_device *device;
    void *start, *handle; /* the back end's */
    struct sly_pinned *next;
} sly_pinned;

sley_status sly_pin(const struct sly_device *device, sley_index bytes, sly_pinned **pinned);

/* Waits for the device. Accepts NULL. */
void sly_unpin(sly_pinned *pinned);

/* Whether Sley, or anyone else, has pinned all these bytes for the device. */
bool sly_is_pinned(const struct sly_device *device, const void *host, sley_index bytes);

#endif
