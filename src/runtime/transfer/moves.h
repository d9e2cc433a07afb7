/* Moving data within a device, once the memory is known and its uses are in order. */
#ifndef SLY_RUNTIME_MOVES_H
#define SLY_RUNTIME_MOVES_H

#include "runtime/device/device.h"

/* Memory for work on this queue alone. It can be given back as soon as that is queued; giving accepts NULL. */
sley_status sly_take_scratch(sly_queue *queue, sley_index bytes, sly_allocation **allocation);
void sly_give_scratch(sly_queue *queue, sly_allocation *allocation);

/* Queues a copy between two views, of one extent and not empty, that lie apart in the device's allocations. They hold
 * what sley_copy allows. */
sley_status sly_queue_copy(sly_queue *queue, void *to, const sley_array *to_view, const void *from,
                           const sley_array *from_view);

/* Compiles what such a copy, between views of one type, will need. */
sley_status sly_precompile_copy(sly_device *device, void *to, const sley_array *to_view, const void *from,
                                const sley_array *from_view);

/* A copy by way of a temporary of this type, so that the views may overlap. */
sley_status sly_queue_copy_through(sly_queue *queue, void *to, const sley_array *to_view, const void *from,
                                   const sley_array *from_view, sley_type type);

/* Queues a fill of a view that is not empty. */
sley_status sly_queue_fill(sly_queue *queue, void *to, const sley_array *view, sly_pattern pattern);

#endif
