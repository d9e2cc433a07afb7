#include "compile/toolchain/cache_files.h"

#include "base/os/file.h"
#include "base/text.h"
#include "base/util.h"

#include <errno.h>
#include <stdio.h>

enum { USUAL_LIMIT_MIB = 512, MOST_LIMIT_DIGITS = 9 };

static bool is_cache_file(const char *name)
{
    enum { DIGITS = 16 };
    if (strspn(name, "0123456789abcdef") != DIGITS || strncmp(name + DIGITS, ".bin", 4) != 0)
        return false;
    const char *const rest = name + DIGITS + 4;
    return *rest == '\0' || (*rest == '.' && strcmp(rest + 1 + strspn(rest + 1, "0123456789-"), ".part") == 0);
}

typedef struct visitor {
    const char *folder;
    void (*visit)(const sly_cache_file *file, void *context);
    void *context;
} visitor;

static void visit_file(const char *name, const sly_file_facts *facts, void *context)
{
    const visitor *const wanted = context;
    sly_cache_file file = {.folder = wanted->folder, .bytes = facts->size, .last_use = facts->modified};
    if (is_cache_file(name) && snprintf(file.name, sizeof file.name, "%s", name) < (int)sizeof file.name)
        wanted->visit(&file, wanted->context);
}

sley_status sly_visit_cache(const char *path, void (*visit)(const sly_cache_file *file, void *context), void *context)
{
    if (sly_visit_folder(path, visit_file, &(visitor){path, visit, context}) || errno == ENOENT)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_IO, "can't open '%s': %s", path, sly_errno_text(errno));
}

bool sly_remove_cache_file(const sly_cache_file *file)
{
    sly_text path = {0};
    sly_text_format(&path, "%s/%s", file->folder, file->name);
    const bool is_removed = !path.failed && sly_remove_file(path.data);
    const int error = path.failed ? ENOMEM : errno;
    sly_text_free(&path);
    errno = error;
    return is_removed;
}

sley_status sly_cache_limit(sley_index *bytes)
{
    const char *const value = sly_variable("SLEY_CACHE_MIB");
    *bytes = USUAL_LIMIT_MIB * SLY_MIB;
    if (value && (value[strspn(value, "0123456789")] != '\0' || strlen(value) > MOST_LIMIT_DIGITS))
        return sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_CACHE_MIB is '%s': use a whole number of at most %d digits", value,
                        MOST_LIMIT_DIGITS);
    if (value)
        *bytes = strtoll(value, NULL, 10) * SLY_MIB;
    return SLEY_OK;
}

static void list_file(const sly_cache_file *file, void *list)
{
    sly_text_add_bytes(list, file, sizeof *file);
}

static int newest_first(const void *first, const void *second)
{
    const int64_t a = ((const sly_cache_file *)first)->last_use, b = ((const sly_cache_file *)second)->last_use;
    return (a < b) - (a > b);
}

static void keep_newest(const char *path, sley_index room)
{
    sly_text list = {0};
    (void)sly_visit_cache(path, list_file, &list);
    sly_cache_file *const files = (void *)list.data;
    const size_t count = list.size / sizeof *files;
    if (count > 0)
        qsort(files, count, sizeof *files, newest_first);
    for (size_t k = 0; k < count; k++)
        if ((room -= files[k].bytes) < 0)
            (void)sly_remove_cache_file(&files[k]);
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
