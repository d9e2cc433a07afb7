/* How much memory this process may have, and mapping it. */
#ifndef SLY_BASE_OS_MEMORY_H
#define SLY_BASE_OS_MEMORY_H

#include "base/os/cgroup.h"

#include <sley/status.h>

/* Sley keeps at most one part in so many of that memory for reuse. */
enum { SLY_HOST_POOL_FRACTION = 16 };

/* What `ulimit -v` and `ulimit -d` allow now, or SLY_NO_CAP. */
sley_index sly_address_space_cap(void);

/* The least of that, the control group's cap and the machine's memory. */
sley_index sly_memory_size(void);

/* A control group refuses no allocation: it kills the process when the pages are touched. This says whether `wanted`
 * more bytes fit, beside the `held` ones that the caller has, touched or not. */
bool sly_fits_cgroup(const sly_cgroup *group, sley_index held, sley_index wanted);

/* What `ulimit -s` allows, or SLY_NO_CAP. */
sley_index sly_stack_cap(void);

/* The size of a core's cache of level 2, or of the caches of level 3 that this process's cores have; 0 or less if that
 * is unknown. */
sley_index sly_cache_bytes(int level);

typedef enum sly_mapping {
    SLY_SPARSE = 1,    /* most pages are never touched, so the system needn't have memory for all */
    SLY_HUGE_PAGES = 2 /* where the system has them */
} sly_mapping;

/* Zeros, which take memory once they are touched; NULL if there is none. `options` has those of sly_mapping. */
void *sly_map_pages(size_t size, int options);
void sly_unmap_pages(void *start, size_t size);

/* Resizes a mapping, and may move it, with no copying. Gives SLEY_ERROR_MEMORY or, on a system that can't do that,
 * SLEY_ERROR_UNSUPPORTED, and states no cause. */
sley_status sly_remap_pages(void **start, size_t size, size_t wanted);

#endif
