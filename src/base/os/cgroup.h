/* The caps that a container or a batch system puts on this process through control groups, of version 1 or 2. */
#ifndef SLY_BASE_OS_CGROUP_H
#define SLY_BASE_OS_CGROUP_H

#include <sley/types.h>

#define SLY_NO_CAP INT64_MAX

/* Each is the tightest among the process's group and its ancestors, or SLY_NO_CAP. */
typedef struct sly_cgroup {
    sley_index cpus; /* the quota of CPU time, rounded up */
    sley_index memory_bytes, swap_bytes;
    char statistics[512]; /* the memory.stat of the group that caps memory */
} sly_cgroup;

/* `membership` is the path of /proc/self/cgroup, and `mount` of /sys/fs/cgroup. */
void sly_read_cgroup(sly_cgroup *group, const char *membership, const char *mount);

/* This process's, read once. */
const sly_cgroup *sly_own_cgroup(void);

/* What all the group's processes hold that the kernel can't drop, as it can cached files. 0 if that is unknown. */
sley_index sly_cgroup_used_bytes(const sly_cgroup *group);

#endif
