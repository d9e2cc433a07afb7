#include "interop/npz/zip.h"

#include "interop/files.h"

#include <stdio.h>

enum { SMALLEST_ARCHIVE = 22, ZLIB_MEMORY_ERROR = -4 };

int64_t sly_answer_zip(unsigned command, void *data, sley_index source_size)
{
    const int error[2] = {SLY_ZIP_ER_INVAL, 0};
    if (command == SLY_ZIP_SOURCE_ERROR) {
        memcpy(data, error, sizeof error);
        return sizeof error;
    }
    if (command != SLY_ZIP_SOURCE_STAT)
        return 0;
    sly_zip_stat *const facts = data;
    facts->size = (uint64_t)source_size;
    facts->valid |= SLY_ZIP_STAT_SIZE;
    return sizeof *facts;
}

static int64_t seek(sly_zip *zip, const sly_zip_seek *wanted)
{
    sley_index base = 0;
    if (wanted->whence == SEEK_CUR)
        base = zip->position;
    else if (wanted->whence == SEEK_END)
        base = zip->size;
    if (wanted->offset < -base || wanted->offset > zip->size - base)
        return -1;
    zip->position = base + wanted->offset;
    return 0;
}

static int64_t read_bytes(sly_zip *zip, void *bytes, uint64_t wanted)
{
    const uint64_t left = (uint64_t)(zip->size - zip->position), size = wanted < left ? wanted : left;
    if (zip->status == SLEY_OK && size > 0)
        zip->status = sly_read_at(&zip->reader, zip->position, bytes, size);
    zip->position += (sley_index)size;
    return zip->status == SLEY_OK ? (int64_t)size : -1;
}

static int64_t write_bytes(sly_zip *zip, const void *bytes, uint64_t size)
{
    if (zip->status == SLEY_OK)
        zip->status = sly_write_at(&zip->writer, zip->position, bytes, size);
    zip->position += (sley_index)size;
    zip->size = sly_max(zip->size, zip->position);
    return zip->status == SLEY_OK ? (int64_t)size : -1;
}

/* sly_close_zip commits or rolls back, so those commands have nothing to do. */
static int64_t serve_file(void *context, void *data, uint64_t size, unsigned command)
{
    sly_zip *const zip = context;
    switch (command) {
    case SLY_ZIP_SOURCE_SUPPORTS:
        return zip->writer.path ? SLY_ZIP_SOURCE_SUPPORTS_WRITABLE : SLY_ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case SLY_ZIP_SOURCE_READ:
        return read_bytes(zip, data, size);
    case SLY_ZIP_SOURCE_WRITE:
        return write_bytes(zip, data, size);
    case SLY_ZIP_SOURCE_SEEK:
    case SLY_ZIP_SOURCE_SEEK_WRITE:
        return seek(zip, data);
    case SLY_ZIP_SOURCE_TELL:
    case SLY_ZIP_SOURCE_TELL_WRITE:
        return zip->position;
    default:
        return sly_answer_zip(command, data, zip->size);
    }
}

sley_status sly_zip_failure(sly_zip *zip, struct zip_error *error, const char *path)
{
    const sley_status own = zip->status;
    sly_zip_error codes;
    memcpy(&codes, error, sizeof codes);
    zip->status = SLEY_OK;
    if (own != SLEY_OK)
        return own;
    if (codes.code == SLY_ZIP_ER_MEMORY || (codes.code == SLY_ZIP_ER_ZLIB && codes.system_code == ZLIB_MEMORY_ERROR))
        return sly_out_of_memory();
    if (zip->writer.path)
        return sly_fail(SLEY_ERROR_IO, "can't write '%s': libzip says: %s", path,
                        zip->library.zip_error_strerror(error));
    if (codes.code == SLY_ZIP_ER_NOZIP)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' is not a .npz archive, or has lost its end", path);
    return sly_fail(SLEY_ERROR_FORMAT, "'%s' is damaged: %s", path, zip->library.zip_error_strerror(error));
}

static sley_status start_libzip(sly_zip *zip, const char *path, int flags)
{
    sly_zip_error codes = {0};
    struct zip_error *const error = (struct zip_error *)&codes;
    struct zip_source *const source = zip->library.zip_source_function_create(serve_file, zip, error);
    zip->handle = source ? zip->library.zip_open_from_source(source, flags, error) : NULL;
    const sley_status status = zip->handle ? SLEY_OK : sly_zip_failure(zip, error, path);
    if (!zip->handle)
        zip->library.zip_source_free(source);
    zip->library.zip_error_fini(error);
    return status;
}

/* libzip would take an empty file for an empty archive, and would search a .npy file's data for one. */
static sley_status check_start(const sly_reader *file)
{
    static const char npy_magic[] = "\x93NUMPY";
    char start[sizeof npy_magic - 1];
    if (file->size < 0)
        return sly_fail(SLEY_ERROR_IO, "can't read '%s': it is not a regular file", file->path);
    if (file->size < SMALLEST_ARCHIVE)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' is not a .npz archive: it has %jd bytes", file->path, file->size);
    const sley_status status = sly_read(file, start, sizeof start);
    if (status == SLEY_OK && memcmp(start, npy_magic, sizeof start) == 0)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' is a .npy file, not an archive: use sley_load_npy", file->path);
    return status;
}

sley_status sly_open_zip(sly_zip *zip, const char *path)
{
    *zip = (sly_zip){0};
    sley_status status = sly_open_libzip(&zip->library);
    if (status == SLEY_OK)
        status = sly_open_reader(&zip->reader, path);
    if (status == SLEY_OK)
        status = check_start(&zip->reader);
    zip->size = zip->reader.size;
    return status == SLEY_OK ? start_libzip(zip, path, SLY_ZIP_RDONLY) : status;
}

sley_status sly_create_zip(sly_zip *zip, const char *path)
{
    *zip = (sly_zip){0};
    sley_status status = sly_open_libzip(&zip->library);
    if (status == SLEY_OK)
        status = sly_open_unnamed_writer(&zip->writer, path, SLY_FOR_ANYONE, 0);
    return status == SLEY_OK ? start_libzip(zip, path, SLY_ZIP_CREATE | SLY_ZIP_TRUNCATE) : status;
}

sley_status sly_close_zip(sly_zip *zip, sley_status status)
{
    if (status == SLEY_OK && zip->writer.path) {
        if (zip->library.zip_close(zip->handle) == 0)
            zip->handle = NULL;
        else
            status = sly_zip_failure(zip, zip->library.zip_get_error(zip->handle), zip->writer.path);
    }
    if (zip->handle)
        zip->library.zip_discard(zip->handle);
    if (zip->reader.path)
        sly_close_reader(&zip->reader);
    if (status == SLEY_OK)
        status = zip->status;
    return zip->writer.path ? sly_close_writer(&zip->writer, status, true) : status;
}
