#include "base/os/lock.h"
#include "base/os/memory.h"
#include "base/os/thread.h"
#include "base/util.h"

#include <stdio.h>
#include <unistd.h>

enum { LINE_BYTES = 2048 };

static sley_index third_level;

/* Leaves the line empty if there is no such file. */
static void read_fact(char line[LINE_BYTES], const char *name)
{
    (void)snprintf(line, LINE_BYTES, "/sys/devices/system/cpu/cpu0/cache/index3/%s", name);
    FILE *const file = fopen(line, "re");
    if (!file || !fgets(line, LINE_BYTES, file))
        line[0] = '\0';
    if (file)
        (void)fclose(file);
}

static sley_index ask_c_library(int level)
{
#ifdef _SC_LEVEL2_CACHE_SIZE
    return sysconf(level == 2 ? _SC_LEVEL2_CACHE_SIZE : _SC_LEVEL3_CACHE_SIZE);
#else
    (void)level;
    return 0;
#endif
}

/* On AMD's processors the C library gives the sum of all the package's caches, of which a core can use only one. */
static void find_third_level(void)
{
    char line[LINE_BYTES];
    sley_index sharers = 0;
    read_fact(line, "shared_cpu_map");
    for (const char *digit = line; *digit; digit++)
        sharers += __builtin_popcountl(strtoul((const char[]){*digit, '\0'}, NULL, 16));
    read_fact(line, "size");
    const sley_index one = strtol(line, NULL, 10) * SLY_KIB;
    third_level = one > 0 && sharers > 0 ? one * sly_divide_up(sly_processor_count(), sharers) : ask_c_library(3);
}

sley_index sly_cache_bytes(int level)
{
    static sly_once once;
    sly_call_once(&once, find_third_level);
    return level == 3 ? third_level : ask_c_library(level);
}
