/* Coherence for views of many short runs, such as a column of a tall matrix. Putting each run in the replicas' sets of
 * valid bytes would cost far more than moving it, so a buffer lists such views whole, as exceptions to those sets:
 *
 *     a clean entry    its replica holds the view's latest values, though its set may not say so;
 *     a dirty entry    its replica alone holds them, though other replicas' sets may claim them.
 *
 * Flushing a dirty entry sends the view to those other replicas, and so makes their sets true again. Each byte of an
 * entry is in some replica's set, so a clean entry can be dropped at any time.
 *
 * The caller holds the buffer's state lock, or has the buffer to itself. */
#ifndef SLY_RUNTIME_STRIDED_H
#define SLY_RUNTIME_STRIDED_H

#include "runtime/memory/use.h"

typedef struct sly_strided_entry {
    sley_array view;
    sly_range bounds;
    sly_replica *replica;
    bool is_dirty;
    struct sly_strided_entry *next; /* an older one */
} sly_strided_entry;

/* Flushes the entries that the use depends on. If it can then serve the use without the sets, it does and sets
 * *is_served; a use that writes gets a `strided_write`, for sly_add_strided_entry. */
sley_status sly_fetch_strided(sly_use *use, bool *is_served);

/* A dirty entry for the use's view. It gives NULL if the sets should keep track of the view instead. */
sley_status sly_make_strided_entry(const sly_use *use, sly_replica *replica, sly_strided_entry **entry);

/* The buffer takes the entry over. */
void sly_add_strided_entry(sly_buffer *buffer, sly_strided_entry *entry);

/* Frees the entry, and leaves the next one in its place. */
void sly_remove_strided_entry(sly_strided_entry **link);

sley_status sly_flush_strided_entries(const sly_use *use);

/* Whether the home's set claims bytes of which it lacks the latest values. */
bool sly_is_dirty_away_from_home(const sly_buffer *buffer);

#endif
