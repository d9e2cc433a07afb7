#include "base/os/memory.h"

#include "base/util.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

static sley_index cap_of(const struct rlimit *limit)
{
    return limit->rlim_cur < (rlim_t)SLY_NO_CAP ? (sley_index)limit->rlim_cur : SLY_NO_CAP;
}

sley_index sly_address_space_cap(void)
{
    struct rlimit all = {RLIM_INFINITY, RLIM_INFINITY}, data = all;
    (void)getrlimit(RLIMIT_AS, &all);
    (void)getrlimit(RLIMIT_DATA, &data);
    return sly_min(cap_of(&all), cap_of(&data));
}

sley_index sly_stack_cap(void)
{
    struct rlimit stack = {RLIM_INFINITY, RLIM_INFINITY};
    (void)getrlimit(RLIMIT_STACK, &stack);
    return cap_of(&stack);
}

sley_index sly_memory_size(void)
{
    const sley_index physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return sly_min(physical, sly_min(sly_address_space_cap(), sly_own_cgroup()->memory_bytes));
}

static sley_index free_swap(void)
{
    struct sysinfo system;
    return sysinfo(&system) == 0 ? (sley_index)(system.freeswap * system.mem_unit) : 0;
}

bool sly_fits_cgroup(const sly_cgroup *group, sley_index held, sley_index wanted)
{
    if (group->memory_bytes == SLY_NO_CAP)
        return true;
    /* Reading the group's use takes about as long as touching 64 KiB. */
    const sley_index used = wanted >= 2 * SLY_MIB ? sly_max(held, sly_cgroup_used_bytes(group)) : held;
    const sley_index page_tables = (held + wanted) / 256;
    const sley_index excess = used + wanted + page_tables - group->memory_bytes;
    return excess <= 0 || excess <= sly_min(group->swap_bytes, free_swap());
}

void *sly_map_pages(size_t size, int options)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (options & SLY_SPARSE ? MAP_NORESERVE : 0);
    void *const start = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    if (options & SLY_HUGE_PAGES)
        (void)madvise(start, size, MADV_HUGEPAGE);
    return start;
}

void sly_unmap_pages(void *start, size_t size)
{
    munmap(start, size);
}

sley_status sly_remap_pages(void **start, size_t size, size_t wanted)
{
    void *const moved = mremap(*start, size, wanted, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED)
        return SLEY_ERROR_MEMORY;
    *start = moved;
    return SLEY_OK;
}
