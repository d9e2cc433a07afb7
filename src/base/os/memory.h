/* How much memory this process may have. */
#ifndef SLY_BASE_OS_MEMORY_H
#define SLY_BASE_OS_MEMORY_H

#include "base/os/cgroup.h"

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

#endif
