#include "base/file.h"

#include "base/os/file.h"

#include <errno.h>

sley_status sly_file_failure(const char *verb, const char *path)
{
    const sley_status status = errno == ENOMEM ? SLEY_ERROR_MEMORY : SLEY_ERROR_IO;
    return sly_fail(status, "can't %s '%s': %s", verb, path, sly_errno_text(errno));
}

bool sly_is_missing(const char *path)
{
    sly_file_facts facts;
    return !sly_examine_path(path, &facts) && errno == ENOENT;
}

sley_status sly_open_reader(sly_reader *reader, const char *path)
{
    sly_file_facts facts;
    *reader = (sly_reader){.path = path, .descriptor = sly_open_to_read(path), .size = -1};
    if (reader->descriptor < 0)
        return sly_file_failure("open", path);
    if (sly_examine_file(reader->descriptor, &facts) && facts.kind == SLY_REGULAR_FILE)
        reader->size = facts.size;
    return SLEY_OK;
}

sley_status sly_read(const sly_reader *reader, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const sley_index got = sly_read_some(reader->descriptor, (char *)bytes + done, size - done);
        if (got == 0)
            return sly_fail(SLEY_ERROR_FORMAT, "'%s' ends too early", reader->path);
        if (got < 0)
            return sly_file_failure("read", reader->path);
        done += (size_t)got;
    }
    return SLEY_OK;
}

sley_status sly_read_at(const sly_reader *reader, sley_index offset, void *bytes, size_t size)
{
    if (!sly_seek(reader->descriptor, offset))
        return sly_file_failure("read", reader->path);
    return sly_read(reader, bytes, size);
}

void sly_close_reader(sly_reader *reader)
{
    if (reader->descriptor >= 0)
        (void)sly_close_file(reader->descriptor);
    reader->descriptor = -1;
}

sley_status sly_check_file_size(const char *path, sley_index size)
{
    const sley_index limit = sly_file_size_limit();
    if (size > limit)
        return sly_fail(SLEY_ERROR_IO, "can't write '%s': it needs %jd bytes, and the limit on a file's size is %jd",
                        path, size, limit);
    return SLEY_OK;
}

sley_status sly_write(const sly_writer *writer, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const sley_index put = sly_write_some(writer->descriptor, (const char *)bytes + done, size - done);
        if (put < 0)
            return sly_file_failure("write", writer->path);
        done += (size_t)put;
    }
    return SLEY_OK;
}

sley_status sly_write_at(const sly_writer *writer, sley_index offset, const void *bytes, size_t size)
{
    sley_status status = sly_check_file_size(writer->path, offset + (sley_index)size);
    if (status == SLEY_OK && !sly_seek(writer->descriptor, offset))
        status = sly_file_failure("write", writer->path);
    return status == SLEY_OK ? sly_write(writer, bytes, size) : status;
}

sley_status sly_sync_writer(const sly_writer *writer)
{
    return sly_sync_file(writer->descriptor) ? SLEY_OK : sly_file_failure("write", writer->path);
}
