/* Ordering a queue against another library's stream, which sley/foreign.h describes. */
#ifndef SLY_RUNTIME_STREAMS_H
#define SLY_RUNTIME_STREAMS_H

#include "runtime/device/device.h"

/* `is_kept` if it is to be a queue's. */
sley_status sly_check_stream(const sly_device *device, void *stream, bool is_kept);

/* For a stream that has been checked. */
sley_status sly_put_stream_behind(void *stream, sly_queue *queue);

#endif
