/* Caches the strided views that are known to be up to date, so that their next use skips the coherence check, which
 * walks over their runs. The caller holds the buffer's state lock, or has the buffer to itself. */
#ifndef SLY_RUNTIME_COHERENCE_CACHE_H
#define SLY_RUNTIME_COHERENCE_CACHE_H

#include "runtime/memory/use.h"

/* One allocation, or NULL while there is nothing to remember. */
typedef struct sly_coherence_cache sly_coherence_cache;

/* The use has just been fetched or, if it writes, committed. Without memory it is not remembered. */
void sly_cache_view(sly_coherence_cache **cache, const sly_use *use);

bool sly_is_cached(const sly_coherence_cache *cache, const sly_use *use);

/* This replica, or none, has gained these bytes: as a copy, or as their only holder. */
void sly_invalidate_views(sly_coherence_cache *cache, const sly_replica *gainer, sly_range bytes, bool is_only_holder);

#endif
