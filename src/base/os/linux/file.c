#include "base/os/file.h"

#include "base/os/linux/open.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static sly_file_facts facts_from(const struct stat *found)
{
    sly_file_facts facts = {SLY_OTHER_FILE, found->st_size, 0};
    if (S_ISREG(found->st_mode))
        facts.kind = SLY_REGULAR_FILE;
    else if (S_ISDIR(found->st_mode))
        facts.kind = SLY_FOLDER;
    facts.modified = (int64_t)((uint64_t)found->st_mtim.tv_sec * 1000000000 + (uint64_t)found->st_mtim.tv_nsec);
    return facts;
}

bool sly_examine_path(const char *path, sly_file_facts *facts)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    *facts = facts_from(&found);
    return true;
}

bool sly_examine_file(int descriptor, sly_file_facts *facts)
{
    struct stat found;
    if (fstat(descriptor, &found) != 0)
        return false;
    *facts = facts_from(&found);
    return true;
}

/* Opening a FIFO waits for its other end, and a network file system may wait in any call. */
int sly_open_file(const char *path, int flags, mode_t mode)
{
    int descriptor;
    do
        descriptor = open(path, flags | O_CLOEXEC, mode);
    while (descriptor < 0 && errno == EINTR);
    return descriptor;
}

int sly_open_to_read(const char *path)
{
    return sly_open_file(path, O_RDONLY, 0);
}

int sly_create_file(const char *path)
{
    return sly_open_file(path, O_WRONLY | O_CREAT | O_TRUNC, DEFFILEMODE);
}

bool sly_close_file(int descriptor)
{
    return close(descriptor) == 0;
}

sley_index sly_read_some(int descriptor, void *bytes, size_t size)
{
    ssize_t count;
    do
        count = read(descriptor, bytes, size);
    while (count < 0 && errno == EINTR);
    return count;
}

sley_index sly_write_some(int descriptor, const void *bytes, size_t size)
{
    ssize_t count;
    do
        count = write(descriptor, bytes, size);
    while (count < 0 && errno == EINTR);
    return count;
}

bool sly_seek(int descriptor, sley_index position)
{
    return lseek(descriptor, position, SEEK_SET) >= 0;
}

bool sly_sync_file(int descriptor)
{
    int result;
    do
        result = fsync(descriptor);
    while (result != 0 && errno == EINTR);
    return result == 0;
}

sley_index sly_file_size_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < INT64_MAX ? (sley_index)limit.rlim_cur : INT64_MAX;
}

void sly_touch_file(int descriptor)
{
    (void)futimens(descriptor, NULL);
}

bool sly_remove_file(const char *path)
{
    return unlink(path) == 0;
}

void sly_make_private_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    (void)mkdir(path, S_IRWXU);
}

bool sly_visit_folder(const char *path, sly_file_visitor *visit, void *context)
{
    DIR *const folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat found;
        if (fstatat(dirfd(folder), entry->d_name, &found, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(found.st_mode))
            continue;
        const sly_file_facts facts = facts_from(&found);
        visit(entry->d_name, &facts, context);
    }
    closedir(folder);
    return true;
}

sley_status sly_match_paths(sly_text *paths, const char *root, const char *pattern)
{
    sly_text whole = {0};
    glob_t matches = {0};
    for (const char *at = root; *at; at++)
        sly_text_format(&whole, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    sly_text_add(&whole, pattern);
    const int result = whole.failed ? GLOB_NOSPACE : glob(whole.data, 0, NULL, &matches);
    for (size_t left = result == 0 ? matches.gl_pathc : 0; left > 0; left--)
        sly_text_add_bytes(paths, matches.gl_pathv[left - 1], strlen(matches.gl_pathv[left - 1]) + 1);
    globfree(&matches);
    sly_text_free(&whole);
    return result == GLOB_NOSPACE ? sly_out_of_memory() : sly_text_status(paths);
}

int sly_folder_length(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

sley_status sly_check_writers(const char *path, int descriptor, bool must_be_own)
{
    struct stat found;
    if ((descriptor >= 0 ? fstat(descriptor, &found) : stat(path, &found)) != 0)
        return sly_fail(SLEY_ERROR_IO, "can't open '%s': %s", path, sly_errno_text(errno));
    if (found.st_mode & (S_IWGRP | S_IWOTH))
        return sly_fail(SLEY_ERROR_IO, "other users can write to '%s': run chmod go-w on it", path);
    if (must_be_own && found.st_uid != geteuid() && found.st_uid != 0)
        return sly_fail(SLEY_ERROR_IO, "'%s' belongs to another user", path);
    return SLEY_OK;
}

sley_status sly_find_user_cache(sly_text *path, const char *own_variable)
{
    const char *const xdg = sly_variable("XDG_CACHE_HOME"), *const home = sly_variable("HOME");
    if (xdg && xdg[0] == '/')
        sly_text_add(path, xdg);
    else if (home)
        sly_text_format(path, "%s/.cache", home);
    else
        return sly_fail(SLEY_ERROR_IO, "none of %s, XDG_CACHE_HOME and HOME is set", own_variable);
    return SLEY_OK;
}
