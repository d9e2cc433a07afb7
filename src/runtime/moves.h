/* Moving data on a device, and to and from it, once the memory is known. */
#ifndef SLY_RUNTIME_MOVES_H
#define SLY_RUNTIME_MOVES_H

#include "runtime/device.h"

/* Copy adjacent bytes between the host and a device, count them, and wait. */
sley_status sly_device_write(sly_device *device, void *memory, sley_index offset, const void *host, sley_index bytes);
sley_status sly_device_read(sly_device *device, void *host, const void *memory, sley_index offset, sley_index bytes);

/* Queues a copy between two views, of one extent and not empty, that lie apart in the device's allocations. */
sley_status sly_device_copy(sly_device *device, void *to, const sley_array *to_view, const void *from,
                            const sley_array *from_view);

/* Queues a fill of a view that is not empty. */
sley_status sly_device_fill(sly_device *device, void *to, const sley_array *view, sly_pattern pattern);

#endif
