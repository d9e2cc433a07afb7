#include "base/os/cgroup.h"

#include "base/util.h"

#include <pthread.h>
#include <stdio.h>

enum { PATH_BYTES = 480 };

/* Reads the one or two numbers that a file starts with. One that is missing, negative or "max" is SLY_NO_CAP. */
static sley_index read_cap(const char *folder, const char *name, sley_index *second)
{
    char path[PATH_BYTES + 32], line[64];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *const file = fopen(path, "re");
    if (!file)
        return SLY_NO_CAP;
    const bool has_line = fgets(line, sizeof line, file) != NULL;
    (void)fclose(file);
    char *end = line;
    const sley_index first = has_line ? strtol(line, &end, 10) : -1;
    if (end == line || first < 0 || first >= INT64_MAX / 2) /* version 1 has a huge number for none */
        return SLY_NO_CAP;
    if (second)
        *second = strtol(end, NULL, 10);
    return first;
}

static void read_folder(sly_cgroup *group, const char *folder)
{
    sley_index period = 0, quota = read_cap(folder, "cpu.max", &period);
    if (quota == SLY_NO_CAP) {
        quota = read_cap(folder, "cpu.cfs_quota_us", NULL);
        period = read_cap(folder, "cpu.cfs_period_us", NULL);
    }
    if (quota != SLY_NO_CAP && period > 0 && period != SLY_NO_CAP)
        group->cpus = sly_min(group->cpus, sly_max(sly_divide_up(quota, period), 1));

    const sley_index memory =
        sly_min(read_cap(folder, "memory.max", NULL), read_cap(folder, "memory.limit_in_bytes", NULL));
    const sley_index with_swap = read_cap(folder, "memory.memsw.limit_in_bytes", NULL);
    group->swap_bytes = sly_min(group->swap_bytes, read_cap(folder, "memory.swap.max", NULL));
    if (with_swap != SLY_NO_CAP && memory <= with_swap)
        group->swap_bytes = sly_min(group->swap_bytes, with_swap - memory);
    if (memory < group->memory_bytes) {
        group->memory_bytes = memory;
        (void)snprintf(group->statistics, sizeof group->statistics, "%s/memory.stat", folder);
    }
}

/* A line is "number:controllers:path", and version 2 has no controllers. In a container the mount may be the group
 * itself, which the walk to the top then reaches. */
static void read_hierarchy(sly_cgroup *group, char *line, const char *mount)
{
    char *const controllers = strchr(line, ':');
    char *const path = controllers ? strchr(controllers + 1, ':') : NULL;
    if (!path)
        return;
    *path = 0;
    if (controllers[1] && !strstr(controllers, "memory") && !strstr(controllers, "cpu"))
        return;
    char folder[PATH_BYTES];
    const int length =
        snprintf(folder, sizeof folder, "%s/%s%.*s/", mount, controllers + 1, (int)strcspn(path + 1, "\n"), path + 1);
    if (length >= PATH_BYTES)
        return;
    const char *const top = folder + strlen(mount) + strlen(controllers);
    for (char *slash; (slash = strrchr(folder, '/')) >= top;) {
        *slash = 0;
        read_folder(group, folder);
    }
}

void sly_read_cgroup(sly_cgroup *group, const char *membership, const char *mount)
{
    *group = (sly_cgroup){SLY_NO_CAP, SLY_NO_CAP, SLY_NO_CAP, ""};
    FILE *const file = fopen(membership, "re");
    if (!file)
        return;
    for (char line[PATH_BYTES]; fgets(line, sizeof line, file);)
        read_hierarchy(group, line, mount);
    (void)fclose(file);
}

static sly_cgroup own;

static void read_own(void)
{
    sly_read_cgroup(&own, "/proc/self/cgroup", "/sys/fs/cgroup");
}

const sly_cgroup *sly_own_cgroup(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_own);
    return &own;
}

sley_index sly_cgroup_used_bytes(const sly_cgroup *group)
{
    FILE *const file = fopen(group->statistics, "re");
    sley_index used = 0;
    if (!file)
        return 0;
    for (char line[128]; used == 0 && fgets(line, sizeof line, file);)
        if (sly_starts_with(line, "anon ") || sly_starts_with(line, "total_rss "))
            used = strtol(strchr(line, ' '), NULL, 10);
    (void)fclose(file);
    return used;
}
