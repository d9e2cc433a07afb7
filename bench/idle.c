#include "idle.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { POLL_NANOSECONDS = 500000, MAX_POLLS = 500 };

/* A thread's stat file starts "ID (NAME) STATE". */
static bool is_running(const char *thread)
{
    char path[300], line[128] = "";
    (void)snprintf(path, sizeof path, "/proc/self/task/%s/stat", thread);
    FILE *const file = fopen(path, "r");
    if (!file)
        return false;
    const char *const name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    (void)fclose(file);
    return name_end && strncmp(name_end, ") R", 3) == 0;
}

static int count_running_threads(void)
{
    int count = 0;
    DIR *const threads = opendir("/proc/self/task");
    if (!threads)
        return 0;
    for (const struct dirent *entry = readdir(threads); entry; entry = readdir(threads))
        count += entry->d_name[0] != '.' && is_running(entry->d_name);
    closedir(threads);
    return count;
}

void wait_for_idle_threads(void)
{
    for (int poll = 0; poll < MAX_POLLS && count_running_threads() > 1; poll++)
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
}
