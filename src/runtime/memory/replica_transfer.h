/* Moves bytes between two replicas of a buffer, in order with their other uses. The callers keep track of which bytes
 * are valid where. */
#ifndef SLY_RUNTIME_REPLICA_TRANSFER_H
#define SLY_RUNTIME_REPLICA_TRANSFER_H

#include "runtime/memory/use.h"

/* Both admit the transfer for the use's call first. */
sley_status sly_transfer_bytes(const sly_use *use, const sly_replica *to, const sly_replica *from,
                               const sly_range_set *bytes);

/* Moves the elements of a view that is not empty, each once, and none of the bytes between them. */
sley_status sly_transfer_view(const sly_use *use, const sly_replica *to, const sly_replica *from,
                              const sley_array *view);

/* The same for a transfer that the caller has admitted. */
sley_status sly_transfer_admitted_view(sly_buffer *buffer, const sly_replica *to, const sly_replica *from,
                                       const sley_array *view);

#endif
