#include "runtime/memory/coherence_cache.h"

#include <stdlib.h>

enum { VIEWS = 16 };

typedef struct entry {
    const sly_replica *replica; /* NULL if the entry is free */
    sley_array view;
    sly_range bounds;
    bool is_only_holder;
} entry;

struct sly_coherence_cache {
    unsigned oldest;
    entry entries[VIEWS];
};

static int find(const sly_coherence_cache *cache, const sly_use *use)
{
    for (int k = 0; k < VIEWS; k++)
        if (cache->entries[k].replica == use->replica && sly_same_elements(&cache->entries[k].view, use->view))
            return k;
    return -1;
}

void sly_cache_view(sly_coherence_cache **cache, const sly_use *use)
{
    if (!*cache && !(*cache = calloc(1, sizeof **cache)))
        return;
    const int known = find(*cache, use);
    (*cache)->entries[known >= 0 ? (unsigned)known : (*cache)->oldest++ % VIEWS] =
        (entry){use->replica, *use->view, use->footprint.bytes, sly_writes(use)};
}

bool sly_is_cached(const sly_coherence_cache *cache, const sly_use *use)
{
    const int known = cache ? find(cache, use) : -1;
    return known >= 0 && (cache->entries[known].is_only_holder || !sly_writes(use));
}

void sly_invalidate_views(sly_coherence_cache *cache, const sly_replica *gainer, sly_range bytes, bool is_only_holder)
{
    for (int k = 0; cache && k < VIEWS; k++) {
        entry *const known = &cache->entries[k];
        if (known->replica == gainer || !sly_ranges_meet(known->bounds, bytes))
            continue;
        known->is_only_holder = false;
        if (is_only_holder)
            known->replica = NULL;
    }
}
