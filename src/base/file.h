/* Reading files, and replacing them whole or not at all. */
#ifndef SLY_BASE_FILE_H
#define SLY_BASE_FILE_H

#include "base/text.h"

#include <sley/types.h>

#include <sys/types.h>

/* As open, but it tries again after a signal, and the file is closed on exec. */
int sly_open_file(const char *path, int flags, mode_t mode);

/* False also where that can't be told, so that opening the file gives the reason. */
bool sly_is_missing(const char *path);

typedef struct sly_reader {
    const char *path;
    int descriptor;
    sley_index size; /* -1 for a pipe or the like */
} sly_reader;

sley_status sly_open_reader(sly_reader *reader, const char *path);

/* Reads exactly `size` bytes; a file that ends sooner is malformed. */
sley_status sly_read(const sly_reader *reader, void *bytes, size_t size);

/* The same from that byte of a regular file. */
sley_status sly_read_at(const sly_reader *reader, sley_index offset, void *bytes, size_t size);

void sly_close_reader(sly_reader *reader);

/* Writes to a temporary file beside the target, which takes the target's place only when all went well. */
typedef struct sly_writer {
    const char *path;
    char *target;       /* the path with links followed */
    sly_text temporary; /* empty while the file has no name */
    int descriptor;
} sly_writer;

/* `mode` is for a new file; one that exists keeps its permissions. Always follow with sly_close_writer. */
sley_status sly_open_writer(sly_writer *writer, const char *path, mode_t mode);

/* The same for a file that will have `size` bytes. Where the file system allows, it has no name until it is whole, so
 * that a killed process leaves nothing behind. */
sley_status sly_open_unnamed_writer(sly_writer *writer, const char *path, mode_t mode, sley_index size);

sley_status sly_write(const sly_writer *writer, const void *bytes, size_t size);

/* For a file whose size is not known at first, or that is not written in order. */
sley_status sly_write_at(const sly_writer *writer, sley_index offset, const void *bytes, size_t size);

/* Waits for the disk, so that several files can be whole before any takes its place. */
sley_status sly_sync_writer(const sly_writer *writer);

/* Keeps the new file if `status` is SLEY_OK, else removes it. `durable` waits for the disk. Returns the first error. */
sley_status sly_close_writer(sly_writer *writer, sley_status status, bool durable);

#endif
