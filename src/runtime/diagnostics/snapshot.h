/* Finds a resident wrap's memory that the program has changed without sley_host_changed. Wherever the checking device's
 * replica is valid, the buffer's snapshot has what the host's memory should still hold. */
#ifndef SLY_RUNTIME_SNAPSHOT_H
#define SLY_RUNTIME_SNAPSHOT_H

#include "runtime/memory/buffer.h"

/* Before the device gets a replica. It does nothing unless the buffer is such a wrap and the device checks programs. */
sley_status sly_start_snapshot(sly_buffer *buffer, const sly_device *device);

/* These bytes of a replica, which may be NULL, have just become valid. There is at least one. */
void sly_update_snapshot(sly_buffer *buffer, const sly_replica *replica, const sly_range_set *bytes);

/* Fails if a use of these bytes of the replica would miss a change, or overwrite one. */
sley_status sly_compare_with_snapshot(sly_buffer *buffer, const sly_replica *user, const sly_range_set *bytes);

/* Fails if this host memory lies under a wrap, and the checking device has newer values of it. */
sley_status sly_check_not_stale(const void *host, sley_index bytes);

#endif
