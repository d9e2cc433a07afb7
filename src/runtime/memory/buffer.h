/* Buffers, the storage behind arrays. They live in slots that are never freed, and an array's id names a slot and a
 * generation, so a stale id is always safe to look at. */
#ifndef SLY_RUNTIME_BUFFER_H
#define SLY_RUNTIME_BUFFER_H

#include "base/os/lock.h"
#include "layout/range_tree.h"
#include "runtime/transfer/moves.h"

#include <sley/foreign.h>

#include <stdatomic.h>

/* A buffer's bytes on one device, and which of them are up to date. */
typedef struct sly_replica {
    sly_device *device;
    void *memory;
    sly_allocation *allocation; /* NULL for the program's host memory */
    sly_range_tree valid;
    atomic_bool was_lent; /* so another library's work may still be using it */
    struct sly_replica *next;
} sly_replica;

/* Who hears when a buffer is done with another library's memory. */
typedef struct sly_lender {
    sley_release *release; /* may be NULL */
    void *context;
} sly_lender;

/* A call holds `use_lock` for as long as it works with the buffer: shared if it only reads. Readers may still bring a
 * replica up to date, so `state_lock` guards the replicas. Changing the label takes it too. */
typedef struct sly_buffer {
    _Alignas(64) sly_rwlock use_lock;
    _Atomic uint64_t id;     /* 0 while the slot is free */
    atomic_bool home_whole;  /* all of `home` is valid; if it is the only replica, its set may then be left empty */
    sley_index bytes, count; /* in use: the home allocation may have more */
    sley_index length;       /* of the owner's first axis */
    sly_replica home;        /* the first replica: where the array was made, or the wrapped memory */
    struct sly_wrap *wrap;   /* unless the home is an allocation of the pool */
    bool is_plain_wrap;      /* see plain_wrap.h */
    atomic_bool has_discard, has_lent_views;
    sly_suspects suspects; /* see pending_findings.h */
    sly_lender lender;
    atomic_int holders; /* the array until it is destroyed, and each loan */
    sly_pinned *pinned; /* if that is the wrapped memory */
    struct sly_coherence_cache *coherence_cache;
    struct sly_strided_entry *strided; /* the newest first */
    sly_range discarded;               /* of a plain wrap, if it `has_discard` */
    sley_index ranges_to_commit;       /* by the call under way */
    char *snapshot;                    /* of wrapped memory, once the checking device has a copy: see snapshot.h */

    sly_mutex state_lock;
    char *label;
    const char *site; /* that made it, or NULL */
    uint64_t last_id;
    struct sly_buffer *next_free;
} sly_buffer;

/* A buffer whose home is this memory: an allocation of the device's pool, which the buffer then owns, or the program's.
 */
sley_status sly_buffer_create(sly_device *device, void *memory, sly_allocation *allocation, sly_buffer **buffer);

void sly_buffer_set_size(sly_buffer *buffer, const sley_extent *extent, sley_index bytes);

/* Frees the replicas other than the home, which is then taken to be whole. The use lock is exclusive. */
void sly_buffer_drop_replicas(sly_buffer *buffer);

/* Frees all that the buffer holds, or leaves that to its last loan. The caller has its use lock to itself, and this
 * unlocks it. */
void sly_buffer_destroy(sly_buffer *buffer);

/* A loan keeps the replicas where they are. It starts under the use lock, with NULL for an empty view's replica, and
 * ends with no lock held. */
void sly_buffer_lend(sly_buffer *buffer, sly_replica *replica);
void sly_buffer_end_loan(sly_buffer *buffer);

/* Before memory moves or goes, since consumers end a loan while their work on it is still queued. */
void sly_wait_for_borrowers(sly_buffer *buffer);

static inline bool sly_wraps_host_memory(const sly_buffer *buffer)
{
    return buffer->wrap && buffer->home.device->backend->is_host;
}

/* Finds the buffer of an array that is not failed, cleared or destroyed. Without a lock the answer can go stale.
 * `role` is the argument's name, for messages, or NULL if the call has just one array. */
sley_status sly_buffer_find(const sley_array *array, const char *role, sly_buffer **buffer);

/* Calls the function for each buffer that exists, with its state locked. It waits for no lock. */
void sly_visit_buffers(void (*visit)(sly_buffer *buffer, void *context), void *context);

sley_status sly_fail_destroyed(const char *role);

/* As much of the label as fits; "" if there is none. */
void sly_copy_label(char *label, size_t size, const sley_array *array);

/* "'speeds'", "argument x ('speeds')", "argument x" or "the array". */
sly_phrase sly_describe_array(const sley_array *array, const char *role);

#endif
