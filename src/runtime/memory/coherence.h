/* Keeps a buffer's replicas in step. Bytes move only when a use needs them where they are stale; bytes that are valid
 * nowhere have been discarded, and never move. Plain wraps have their own rules, in plain_wrap.h. The caller holds the
 * buffer's use lock. */
#ifndef SLY_RUNTIME_COHERENCE_H
#define SLY_RUNTIME_COHERENCE_H

#include "runtime/memory/use.h"

/* The buffer's replica on a device, or NULL. */
sly_replica *sly_replica_on(sly_buffer *buffer, const sly_device *device);

/* The same, made if need be. Nothing moves. */
sley_status sly_add_replica(sly_buffer *buffer, sly_device *device, sly_replica **replica);

/* Whether the device has bytes in the use's footprint that the home lacks. */
bool sly_is_newer_on(const sly_use *use, const sly_device *device);

/* Whether a use of the home needs nothing moved or committed. Only a writer has the set of valid bytes to itself. */
static inline bool sly_home_is_ready(const sly_use *use)
{
    return sly_writes(use) ? use->buffer->home.valid.capacity == 0
                           : atomic_load_explicit(&use->buffer->home_whole, memory_order_acquire);
}

/* Sets the replica of a use that is not empty, brings the bytes that it needs up to date there, and lists those that it
 * will make the only valid ones. */
sley_status sly_fetch(sly_use *use, sly_device *device);

/* Once all of a call's uses have been fetched. It reserves memory, so that sly_commit can't fail. */
sley_status sly_reserve_commit(sly_use *use);

/* Records the listed bytes or the strided entry, if they were written, and frees what it doesn't keep. */
void sly_commit(sly_use *use, bool was_written);

/* For these the use lock must be exclusive. The first brings the whole buffer up to date at its home. The others say
 * that the home alone holds the elements of a view that is not empty, or that nothing does. */
sley_status sly_bring_home(const sly_use *use);
sley_status sly_set_home_valid(const sly_use *use);
sley_status sly_invalidate(const sly_use *use);

#endif
