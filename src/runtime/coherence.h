/* Keeps a buffer's replicas in step. Bytes move only when a use needs them where they are stale; bytes that are valid
 * nowhere have been discarded, and never move. The caller holds the buffer's use lock. */
#ifndef SLY_RUNTIME_COHERENCE_H
#define SLY_RUNTIME_COHERENCE_H

#include "runtime/buffer.h"

/* Finds or makes the buffer's replica on a device, and brings these bytes of it up to date. */
sley_status sly_fetch(sly_buffer *buffer, sly_device *device, sly_range bytes, sly_replica **replica);

/* Brings everything home, and frees the other replicas. The use lock must be exclusive. */
sley_status sly_gather_home(sly_buffer *buffer);

/* Makes room for that many calls of sly_mark, so that marking after the work is queued can't fail. */
sley_status sly_prepare_marks(sly_buffer *buffer, sley_index count);

/* Records that only this replica, or none if it is NULL, holds these bytes. The use lock must be exclusive. */
void sly_mark(sly_buffer *buffer, sly_replica *holder, sly_range bytes);

/* The same for exactly the elements of a view, leaving the bytes between them as they are. */
sley_status sly_mark_view(sly_buffer *buffer, sly_replica *holder, const sley_array *view);

#endif
