#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static sley_status failure(const char *verb, const char *path)
{
    return sly_fail(SLEY_ERROR_IO, "can't %s '%s': %s", verb, path, sly_errno_text(errno));
}

sley_status sly_open_reader(sly_reader *reader, const char *path)
{
    struct stat facts;
    *reader = (sly_reader){.path = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC), .size = -1};
    if (reader->descriptor < 0)
        return failure("open", path);
    if (fstat(reader->descriptor, &facts) == 0 && S_ISREG(facts.st_mode))
        reader->size = facts.st_size;
    return SLEY_OK;
}

sley_status sly_read(const sly_reader *reader, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = read(reader->descriptor, (char *)bytes + done, size - done);
        if (got == 0)
            return sly_fail(SLEY_ERROR_FORMAT, "'%s' ends too early", reader->path);
        if (got < 0 && errno != EINTR)
            return failure("read", reader->path);
        if (got > 0)
            done += (size_t)got;
    }
    return SLEY_OK;
}

void sly_close_reader(sly_reader *reader)
{
    if (reader->descriptor >= 0)
        close(reader->descriptor);
    reader->descriptor = -1;
}

sley_status sly_read_file(sly_text *contents, const char *path, sley_index limit)
{
    sly_reader reader;
    sley_status status = sly_open_reader(&reader, path);
    if (status == SLEY_OK && (reader.size < 0 || reader.size > limit))
        status = sly_fail(SLEY_ERROR_IO, "'%s' is not a regular file of at most %ld bytes", path, limit);
    if (status == SLEY_OK) {
        char *const place = sly_text_extend(contents, (size_t)reader.size);
        status = place ? sly_read(&reader, place, (size_t)reader.size) : sly_out_of_memory();
    }
    sly_close_reader(&reader);
    return status;
}

static sley_status open_temporary(sly_writer *writer, mode_t mode)
{
    static atomic_uint serial;
    do { /* a name may be taken by a killed process, or by one on another machine */
        writer->temporary.size = 0;
        sly_text_format(&writer->temporary, "%s.%d-%u.part", writer->target ? writer->target : writer->path,
                        (int)getpid(), atomic_fetch_add(&serial, 1));
        if (writer->temporary.failed)
            return sly_out_of_memory();
        writer->descriptor = open(writer->temporary.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (writer->descriptor < 0 && errno == EEXIST);
    return writer->descriptor < 0 ? failure("write", writer->path) : SLEY_OK;
}

sley_status sly_open_writer(sly_writer *writer, const char *path, mode_t mode)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    *writer = (sly_writer){.path = path, .target = exists ? realpath(path, NULL) : NULL, .descriptor = -1};
    if (exists && !S_ISREG(old.st_mode))
        return sly_fail(SLEY_ERROR_IO, "can't write '%s': it is not a regular file", path);
    if (exists && (!writer->target || access(path, W_OK) != 0))
        return failure("write", path);

    const sley_status status = open_temporary(writer, exists ? S_IRUSR | S_IWUSR : mode);
    if (status == SLEY_OK && exists)
        (void)fchmod(writer->descriptor, old.st_mode & ACCESSPERMS); /* some file systems have no modes */
    return status;
}

sley_status sly_write(const sly_writer *writer, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t put = write(writer->descriptor, (const char *)bytes + done, size - done);
        if (put < 0 && errno != EINTR)
            return failure("write", writer->path);
        if (put > 0)
            done += (size_t)put;
    }
    return SLEY_OK;
}

sley_status sly_close_writer(sly_writer *writer, sley_status status, bool durable)
{
    if (writer->descriptor >= 0) {
        if (status == SLEY_OK && durable && fsync(writer->descriptor) != 0)
            status = failure("write", writer->path);
        if (close(writer->descriptor) != 0 && status == SLEY_OK)
            status = failure("write", writer->path);
        if (status == SLEY_OK && rename(writer->temporary.data, writer->target ? writer->target : writer->path) != 0)
            status = failure("replace", writer->path);
        if (status != SLEY_OK)
            unlink(writer->temporary.data);
    }
    free(writer->target);
    sly_text_free(&writer->temporary);
    return status;
}
