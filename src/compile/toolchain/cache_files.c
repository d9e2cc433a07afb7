#include "compile/toolchain/cache_files.h"

#include "base/text.h"
#include "base/util.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { USUAL_LIMIT_MIB = 512, MOST_LIMIT_DIGITS = 9 };

static bool is_cache_file(const char *name)
{
    enum { DIGITS = 16 };
    if (strspn(name, "0123456789abcdef") != DIGITS || strncmp(name + DIGITS, ".bin", 4) != 0)
        return false;
    const char *const rest = name + DIGITS + 4;
    return *rest == '\0' || (*rest == '.' && strcmp(rest + 1 + strspn(rest + 1, "0123456789-"), ".part") == 0);
}

sley_status sly_visit_cache(const char *path, void (*visit)(const sly_cache_file *file, void *context), void *context)
{
    DIR *const folder = opendir(path);
    if (!folder)
        return errno == ENOENT ? SLEY_OK : sly_fail(SLEY_ERROR_IO, "can't open '%s': %s", path, sly_errno_text(errno));
    for (const struct dirent *entry; (entry = readdir(folder));) {
        sly_cache_file file = {.folder = dirfd(folder)};
        struct stat facts;
        if (!is_cache_file(entry->d_name) ||
            snprintf(file.name, sizeof file.name, "%s", entry->d_name) >= (int)sizeof file.name ||
            fstatat(file.folder, file.name, &facts, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(facts.st_mode))
            continue;
        file.bytes = facts.st_size;
        file.last_use = facts.st_mtim;
        visit(&file, context);
    }
    closedir(folder);
    return SLEY_OK;
}

sley_status sly_cache_limit(sley_index *bytes)
{
    const char *const value = sly_variable("SLEY_CACHE_MIB");
    *bytes = USUAL_LIMIT_MIB * SLY_MIB;
    if (value && (value[strspn(value, "0123456789")] != '\0' || strlen(value) > MOST_LIMIT_DIGITS))
        return sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_CACHE_MIB is '%s': use a whole number of at most %d digits", value,
                        MOST_LIMIT_DIGITS);
    if (value)
        *bytes = strtol(value, NULL, 10) * SLY_MIB;
    return SLEY_OK;
}

static void list_file(const sly_cache_file *file, void *list)
{
    sly_text_add_bytes(list, file, sizeof *file);
}

static int newest_first(const void *first, const void *second)
{
    const struct timespec a = ((const sly_cache_file *)first)->last_use, b = ((const sly_cache_file *)second)->last_use;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec) * 2 - 1 : (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

static void keep_newest(const char *path, sley_index room)
{
    sly_text list = {0};
    (void)sly_visit_cache(path, list_file, &list);
    sly_cache_file *const files = (void *)list.data;
    const size_t count = list.size / sizeof *files;
    const int folder = count > 0 ? open(path, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        qsort(files, count, sizeof *files, newest_first);
        for (size_t k = 0; k < count; k++)
            if ((room -= files[k].bytes) < 0)
                (void)unlinkat(folder, files[k].name, 0);
        close(folder);
    }
    sly_text_free(&list);
}

/* Listing a large folder takes as long as a compilation, so each listing makes room for several entries. */
bool sly_make_room_in_cache(const char *path, sley_index bytes)
{
    static _Atomic sley_index spare;
    sley_index limit;
    if (sly_cache_limit(&limit) != SLEY_OK || bytes > limit)
        return false;
    if (atomic_fetch_sub(&spare, bytes) < bytes) {
        const sley_index room = sly_max(limit / 16, bytes);
        keep_newest(path, limit - room);
        spare = room - bytes;
    }
    return true;
}
