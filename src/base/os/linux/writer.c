/* The writers of base/file.h. */
#include "base/file.h"
#include "base/os/file.h"
#include "base/os/linux/open.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MOST_LINKS = 40, LONGEST_STEM = NAME_MAX - 32 /* leaves room for a temporary file's suffix */ };

static int open_folder_of(const char *path, int flags, mode_t mode)
{
    char folder[PATH_MAX + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", sly_folder_length(path), path);
    return sly_open_file(folder, flags, mode);
}

/* Where open would create the file: a link may point to one that is not there yet. NULL, with errno, on error. */
static char *follow_dangling_links(const char *path)
{
    char link[PATH_MAX], *place = strdup(path);
    for (int hops = 0; place && hops < MOST_LINKS; hops++) {
        const ssize_t length = readlink(place, link, sizeof link);
        char *next;
        if (length <= 0)
            break;
        if (asprintf(&next, "%.*s%.*s", link[0] == '/' ? 0 : sly_folder_length(place), place, (int)length, link) < 0)
            next = NULL;
        free(place);
        place = next;
    }
    return place;
}

typedef struct handle {
    char path[32];
} handle;

static handle handle_of(int descriptor)
{
    handle made;
    (void)snprintf(made.path, sizeof made.path, "/proc/self/fd/%d", descriptor);
    return made;
}

/* Names the writer's open file or, if it has none, creates one. */
static sley_status name_temporary(sly_writer *writer, mode_t mode)
{
    static atomic_uint serial;
    sly_text *const name = &writer->temporary;
    int result;
    do { /* a name may be taken by a killed process, or by one on another machine */
        name->size = 0;
        sly_text_format(name, "%.*s.%d-%u.part", sly_folder_length(writer->target) + LONGEST_STEM, writer->target,
                        (int)getpid(), atomic_fetch_add(&serial, 1));
        if (name->failed)
            return sly_out_of_memory();
        if (writer->descriptor >= 0)
            result = linkat(AT_FDCWD, handle_of(writer->descriptor).path, AT_FDCWD, name->data, AT_SYMLINK_FOLLOW);
        else
            result = writer->descriptor = sly_open_file(name->data, O_WRONLY | O_CREAT | O_EXCL, mode);
    } while (result < 0 && (errno == EEXIST || errno == EINTR));
    if (result >= 0)
        return SLEY_OK;
    name->size = 0;
    return sly_fail(SLEY_ERROR_IO, "can't write '%s': no file can be made in its folder: %s", writer->path,
                    sly_errno_text(errno));
}

/* -1 on a file system that has no such files, as NFS, and without the /proc through which they get a name. */
static int open_unnamed(const char *target, mode_t mode)
{
    const int descriptor = open_folder_of(target, O_WRONLY | O_TMPFILE, mode);
    if (descriptor < 0 || access(handle_of(descriptor).path, F_OK) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

/* As far as the process and the file system can. A group that can't be kept passes its rights to no other. */
static void inherit_permissions(const sly_writer *writer, const struct stat *old)
{
    static const char access_list[] = "system.posix_acl_access";
    char entries[4096];
    const int file = writer->descriptor;
    const bool keeps_group = fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    const ssize_t size = keeps_group ? getxattr(writer->target, access_list, entries, sizeof entries) : -1;
    const mode_t group = keeps_group ? S_IRWXG : (old->st_mode & S_IRWXO) << 3;
    if (size <= 0 || fsetxattr(file, access_list, entries, (size_t)size, 0) != 0)
        (void)fremovexattr(file, access_list); /* which the folder may have handed down */
    (void)fchmod(file, old->st_mode & (S_IRWXU | group | S_IRWXO));
}

static sley_status open_writer(sly_writer *writer, const char *path, sly_audience audience, bool may_be_unnamed)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    *writer = (sly_writer){.path = path, .descriptor = -1};
    if (exists && !S_ISREG(old.st_mode))
        return sly_fail(SLEY_ERROR_IO, "can't write '%s': it is not a regular file", path);
    if (exists ? euidaccess(path, W_OK) != 0 : errno != ENOENT || !*path)
        return sly_file_failure("write", path);
    writer->target = exists ? realpath(path, NULL) : follow_dangling_links(path);
    if (!writer->target)
        return sly_file_failure("write", path);

    const mode_t first_mode = exists || audience == SLY_FOR_USER ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    if (may_be_unnamed)
        writer->descriptor = open_unnamed(writer->target, first_mode);
    const sley_status status = writer->descriptor < 0 ? name_temporary(writer, first_mode) : SLEY_OK;
    if (status == SLEY_OK && exists)
        inherit_permissions(writer, &old);
    return status;
}

sley_status sly_open_writer(sly_writer *writer, const char *path, sly_audience audience)
{
    return open_writer(writer, path, audience, false);
}

sley_status sly_open_unnamed_writer(sly_writer *writer, const char *path, sly_audience audience, sley_index size)
{
    const sley_status status = open_writer(writer, path, audience, true);
    return status == SLEY_OK ? sly_check_file_size(path, size) : status;
}

/* The file has been replaced by now, so a failure here is not the save's. */
static void keep_name_on_disk(const char *target)
{
    const int folder = open_folder_of(target, O_RDONLY | O_DIRECTORY, 0);
    if (folder >= 0) {
        (void)sly_sync_file(folder);
        close(folder);
    }
}

sley_status sly_close_writer(sly_writer *writer, sley_status status, bool durable)
{
    if (writer->descriptor >= 0) {
        if (status == SLEY_OK && durable)
            status = sly_sync_writer(writer);
        if (status == SLEY_OK && writer->temporary.size == 0)
            status = name_temporary(writer, 0);
        if (close(writer->descriptor) != 0 && status == SLEY_OK)
            status = sly_file_failure("write", writer->path);
        if (status == SLEY_OK && rename(writer->temporary.data, writer->target) != 0)
            status = sly_file_failure("replace", writer->path);
        if (status == SLEY_OK && durable)
            keep_name_on_disk(writer->target);
        if (status != SLEY_OK && writer->temporary.size > 0)
            unlink(writer->temporary.data);
    }
    free(writer->target);
    sly_text_free(&writer->temporary);
    return status;
}
