/* Devices, which open on first use and stay open, and the choice of the current one. */
#ifndef SLY_RUNTIME_DEVICE_H
#define SLY_RUNTIME_DEVICE_H

#include "runtime/pool.h"

typedef struct sly_device {
    const sly_backend *backend;
    sly_device_facts facts;
    sly_pool pool;
    int ordinal;
    bool is_open;
    char name[24];
    struct sly_device *next;
} sly_device;

/* It may warn, so call it with no lock held. */
sley_status sly_current_device(sly_device **device);

/* The CPU, whose memory is the program's. */
sley_status sly_host_device(sly_device **device);

/* Copy adjacent bytes between the host and a device, count them, and wait. */
sley_status sly_device_write(sly_device *device, void *memory, sley_index offset, const void *host, sley_index bytes);
sley_status sly_device_read(sly_device *device, void *host, const void *memory, sley_index offset, sley_index bytes);

/* Queues a copy between two views, of one extent and not empty, that lie apart in the device's allocations. */
sley_status sly_device_copy(sly_device *device, void *to, const sley_array *to_view, const void *from,
                            const sley_array *from_view);

#endif
