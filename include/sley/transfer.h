/* Moving data across the bus while the host and the device get on with other work, and finding out when it crosses. */
#ifndef SLEY_TRANSFER_H
#define SLEY_TRANSFER_H

#include <sley/array.h>
#include <sley/queue.h>

/** sley_create_pinned(T, sizes...): a row-major array in host memory that the current device can reach by itself, its
 * contents undefined. It acts as a resident wrap of that memory, except that a sley_copy between an array on the device
 * and a row-major view of this one is only queued. Once any call has used a view, call sley_update_host on it before
 * the program reads or writes its memory. That gives up devices' copies, so sley_host_changed is not needed. */
#define sley_create_pinned(...) SLEY_CREATE_(sley_create_pinned_as, __VA_ARGS__, )
SLEY_API_ sley_array sley_create_pinned_as(sley_type type, sley_extent extent);

/** The address of element (0, 0, ...) in a view of pinned or wrapped memory. It is NULL only on error: an empty view
 * gives an address that must not be read or written. It moves nothing and does not wait. */
SLEY_API_ void *sley_host_data(sley_array array);

/** As sley_upload and sley_download, but the host memory is in use until the event that they return. With pinned
 * memory they return at once. Other memory is copied during the call, for which a download has to wait. */
#define sley_upload_async(array, host, count) sley_upload_async_(array, host, SLEY_POINTEE_(host), count)
#define sley_download_async(host, capacity, array) sley_download_async_(host, SLEY_POINTEE_(host), capacity, array)

/** While this is set, any call on this thread that would move elements to or from a device fails instead, with
 * SLEY_ERROR_TRANSFER. Returns the old setting. */
SLEY_API_ bool sley_forbid_transfers(bool forbid);

SLEY_API_ sley_event sley_upload_async_(sley_array array, const void *host, sley_type type, sley_index count);
SLEY_API_ sley_event sley_download_async_(void *host, sley_type type, sley_index capacity, sley_array array);

#endif
