/* A zip file that libzip reads or writes through base/file.h, and libzip's errors as statuses. */
#ifndef SLY_INTEROP_NPZ_ZIP_H
#define SLY_INTEROP_NPZ_ZIP_H

#include "base/file.h"
#include "interop/npz/libzip.h"

/* It must not move while it is open. */
typedef struct sly_zip {
    sly_libzip library;
    struct zip *handle;
    sly_reader reader; /* one of these two has a path */
    sly_writer writer;
    sley_index position, size;
    sley_status status; /* of a callback that has failed, and has stated the cause */
} sly_zip;

/* The path must last. Always follow either with sly_close_zip. */
sley_status sly_open_zip(sly_zip *zip, const char *path);
sley_status sly_create_zip(sly_zip *zip, const char *path);

/* If `status` is SLEY_OK, a new archive reads its members' sources and takes its place. Returns the first error. */
sley_status sly_close_zip(sly_zip *zip, sley_status status);

/* For a call of libzip's that has failed. `path` names the archive, or a member. */
sley_status sly_zip_failure(sly_zip *zip, struct zip_error *error, const char *path);

/* A callback's answer to ZIP_SOURCE_STAT or ZIP_SOURCE_ERROR, for a source of so many bytes. The rest need none. */
int64_t sly_answer_zip(unsigned command, void *data, sley_index source_size);

#endif
