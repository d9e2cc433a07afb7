/* Memory and streams that belong to other libraries. sley_access goes the other way, and docs/interop.md is the guide.
 *
 * A stream is a CUstream or cudaStream_t of the device's primary context, where NULL is the legacy default stream, or
 * an in-order cl_command_queue of the context that Sley's own have. Elsewhere NULL stands for the host. */
#ifndef SLEY_FOREIGN_H
#define SLEY_FOREIGN_H

#include <sley/array.h>
#include <sley/queue.h>

/** Hears that Sley and its queued work are done with some memory, on the thread that lets go last. It may call Sley. */
typedef void sley_release(void *context);

/** An array over memory of the current device, which it uses in place, though it can't grow. The span's data, offset,
 * extent and strides say where the elements are; their values are taken to be there for the next work on the current
 * queue. `use` is SLEY_READ, or SLEY_READ | SLEY_WRITE, and strides under which elements may coincide make it
 * read-only. As with sley_wrap, the memory may lie under another wrap only if both are read-only.
 *
 * sley_destroy brings the memory up to date, waits for its uses, and calls `release` if that is not NULL. A failed call
 * does not call it. */
SLEY_API_ sley_array sley_wrap_span(sley_type type, const sley_span *span, int use, sley_release *release,
                                    void *context);

/** sley_wrap_device(pointer, sizes...): the same for row-major elements at a device's address, read-only if const. */
#define sley_wrap_device(...) SLEY_WRAP_DEVICE_(__VA_ARGS__, )

/** As sley_create_queue, but the queue's work goes into this stream, which must last until the queue is destroyed. */
SLEY_API_ sley_status sley_wrap_stream(sley_queue *queue, void *stream);

/** The current queue's stream. */
SLEY_API_ void *sley_current_stream(void);

/** The first holds the current queue's later work back until the stream has done what it has now, and the second does
 * the reverse. The host waits only if it is the stream. */
SLEY_API_ sley_status sley_queue_after_stream(void *stream);
SLEY_API_ sley_status sley_stream_after_queue(void *stream);

#define SLEY_WRAP_DEVICE_(pointer, ...)                                                               \
    SLEY_MADE_HERE_(sley_wrap_device_(SLEY_TYPED_POINTEE_(pointer), pointer, SLEY_DIMS_(__VA_ARGS__), \
                                      SLEY_READ | (SLEY_POINTS_TO_CONST_(pointer) ? 0 : SLEY_WRITE)))
SLEY_API_ sley_array sley_wrap_device_(sley_type type, const void *data, sley_extent extent, int use) SLEY_NOT_READ_(2);

#endif
