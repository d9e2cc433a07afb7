/* Windows commits memory when it is allocated, and refuses what a job object's limit doesn't allow. So no allocation
 * needs checking beforehand, as it does in a control group. */
#include "base/os/memory.h"

#include "base/os/stack.h"
#include "base/os/windows/win32.h"
#include "base/util.h"

const sly_cgroup *sly_own_cgroup(void)
{
    static const sly_cgroup none = {SLY_NO_CAP, SLY_NO_CAP, SLY_NO_CAP, ""};
    return &none;
}

bool sly_fits_cgroup(const sly_cgroup *group, sley_index held, sley_index wanted)
{
    (void)group, (void)held, (void)wanted;
    return true;
}

sley_index sly_address_space_cap(void)
{
    return SLY_NO_CAP;
}

/* The main thread's size is the linker's choice, and says nothing of what the user wants. */
sley_index sly_stack_cap(void)
{
    return SLY_STACK_BYTES;
}

sley_index sly_memory_size(void)
{
    MEMORYSTATUSEX machine = {.dwLength = sizeof machine};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {0};
    sley_index size = GlobalMemoryStatusEx(&machine) ? (sley_index)machine.ullTotalPhys : SLY_NO_CAP;
    (void)QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL);
    if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY)
        size = sly_min(size, (sley_index)job.ProcessMemoryLimit);
    if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY)
        size = sly_min(size, (sley_index)job.JobMemoryLimit);
    return size;
}

sley_index sly_cache_bytes(int level)
{
    DWORD size = 0;
    (void)GetLogicalProcessorInformation(NULL, &size);
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION *const parts = malloc(size);
    const size_t count = parts && GetLogicalProcessorInformation(parts, &size) ? size / sizeof *parts : 0;
    sley_index bytes = 0;
    for (size_t k = 0; k < count && bytes == 0; k++)
        if (parts[k].Relationship == RelationCache && parts[k].Cache.Level == level)
            bytes = parts[k].Cache.Size;
    free(parts);
    return bytes;
}

/* Large pages need a privilege that users lack. */
void *sly_map_pages(size_t size, int options)
{
    (void)options;
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void sly_unmap_pages(void *start, size_t size)
{
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}

sley_status sly_remap_pages(void **start, size_t size, size_t wanted)
{
    (void)start, (void)size, (void)wanted;
    return SLEY_ERROR_UNSUPPORTED;
}
