/* Reading files, and replacing them whole or not at all. Each system has its own way to do that, in os/. */
#ifndef SLY_BASE_FILE_H
#define SLY_BASE_FILE_H

#include "base/text.h"

#include <sley/types.h>

/* States the cause that errno has, as in "can't read 'path': ...". */
sley_status sly_file_failure(const char *verb, const char *path);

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

/* To write past the limit on a file's size would end the process. */
sley_status sly_check_file_size(const char *path, sley_index size);

/* Who may read a new file: the user alone, or whoever the user's files are usually for. */
typedef enum sly_audience { SLY_FOR_USER, SLY_FOR_ANYONE } sly_audience;

/* `audience` is for a new file; one that exists keeps its permissions. Always follow with sly_close_writer. */
sley_status sly_open_writer(sly_writer *writer, const char *path, sly_audience audience);

/* The same for a file that will have `size` bytes. Where the file system allows, it has no name until it is whole, so
 * that a killed process leaves nothing behind. */
sley_status sly_open_unnamed_writer(sly_writer *writer, const char *path, sly_audience audience, sley_index size);

sley_status sly_write(const sly_writer *writer, const void *bytes, size_t size);

/* For a file whose size is not known at first, or that is not written in order. */
sley_status sly_write_at(const sly_writer *writer, sley_index offset, const void *bytes, size_t size);

/* Waits for the disk, so that several files can be whole before any takes its place. */
sley_status sly_sync_writer(const sly_writer *writer);

/* Keeps the new file if `status` is SLEY_OK, else removes it. `durable` waits for the disk. Returns the first error. */
sley_status sly_close_writer(sly_writer *writer, sley_status status, bool durable);

#endif
