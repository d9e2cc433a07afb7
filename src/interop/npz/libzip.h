/* The part of libzip, from 1.6 on, that Sley calls. It is declared here so that building Sley needs no libzip. */
#ifndef SLY_INTEROP_NPZ_LIBZIP_H
#define SLY_INTEROP_NPZ_LIBZIP_H

#include "base/error.h"

struct zip;
struct zip_file;
struct zip_source;
struct zip_error;
struct zip_stat;

/* The layouts of struct zip_error, struct zip_stat and struct zip_source_args_seek. */
typedef struct sly_zip_error {
    int code, system_code;
    char *text;
} sly_zip_error;

typedef struct sly_zip_stat {
    uint64_t valid;
    const char *name;
    uint64_t index, size, comp_size;
    time_t mtime;
    uint32_t crc;
    uint16_t comp_method, encryption_method;
    uint32_t flags;
} sly_zip_stat;

typedef struct sly_zip_seek {
    int64_t offset;
    int whence;
} sly_zip_seek;

/* libzip reads and writes through these, so that files are opened by base/file.h alone. */
typedef int64_t (*sly_zip_callback)(void *context, void *data, uint64_t size, unsigned command);

/* clang-format off */
#define SLY_ZIP_CONSTANTS(X)                                                                                           \
    X(ZIP_CREATE, 1) X(ZIP_TRUNCATE, 8) X(ZIP_RDONLY, 16) X(ZIP_FL_ENC_UTF_8, 2048) X(ZIP_STAT_SIZE, 4)                \
    X(ZIP_CM_STORE, 0) X(ZIP_CM_DEFLATE, 8) X(ZIP_EM_NONE, 0)                                                          \
    X(ZIP_ER_EXISTS, 10) X(ZIP_ER_ZLIB, 13) X(ZIP_ER_MEMORY, 14) X(ZIP_ER_INVAL, 18) X(ZIP_ER_NOZIP, 19)               \
    X(ZIP_SOURCE_OPEN, 0) X(ZIP_SOURCE_READ, 1) X(ZIP_SOURCE_CLOSE, 2) X(ZIP_SOURCE_STAT, 3) X(ZIP_SOURCE_ERROR, 4)    \
    X(ZIP_SOURCE_FREE, 5) X(ZIP_SOURCE_SEEK, 6) X(ZIP_SOURCE_TELL, 7) X(ZIP_SOURCE_WRITE, 11)                          \
    X(ZIP_SOURCE_SEEK_WRITE, 12) X(ZIP_SOURCE_TELL_WRITE, 13) X(ZIP_SOURCE_SUPPORTS, 14)                               \
    X(ZIP_SOURCE_SUPPORTS_READABLE, 0x3f) X(ZIP_SOURCE_SUPPORTS_SEEKABLE, 0x40ff) X(ZIP_SOURCE_SUPPORTS_WRITABLE, 0xffff)
/* clang-format on */

#define SLY_ZIP_FUNCTIONS(X)                                                                           \
    X(struct zip_source *, zip_source_function_create, (sly_zip_callback, void *, struct zip_error *)) \
    X(void, zip_source_free, (struct zip_source *))                                                    \
    X(struct zip *, zip_open_from_source, (struct zip_source *, int, struct zip_error *))              \
    X(int, zip_close, (struct zip *))                                                                  \
    X(void, zip_discard, (struct zip *))                                                               \
    X(int64_t, zip_get_num_entries, (struct zip *, uint32_t))                                          \
    X(int, zip_stat_index, (struct zip *, uint64_t, uint32_t, struct zip_stat *))                      \
    X(struct zip_file *, zip_fopen_index, (struct zip *, uint64_t, uint32_t))                          \
    X(int64_t, zip_fread, (struct zip_file *, void *, uint64_t))                                       \
    X(int, zip_fclose, (struct zip_file *))                                                            \
    X(int64_t, zip_file_add, (struct zip *, const char *, struct zip_source *, uint32_t))              \
    X(int, zip_set_file_compression, (struct zip *, uint64_t, int32_t, uint32_t))                      \
    X(int, zip_file_set_dostime, (struct zip *, uint64_t, uint16_t, uint16_t, uint32_t))               \
    X(struct zip_error *, zip_get_error, (struct zip *))                                               \
    X(struct zip_error *, zip_file_get_error, (struct zip_file *))                                     \
    X(const char *, zip_error_strerror, (struct zip_error *))                                          \
    X(void, zip_error_fini, (struct zip_error *))

#define SLY_ZIP_CONSTANT(name, value) SLY_##name = (value),
enum { SLY_ZIP_CONSTANTS(SLY_ZIP_CONSTANT) };

#define SLY_ZIP_POINTER(result, name, parameters) result(*name) parameters;
typedef struct sly_libzip {
    SLY_ZIP_FUNCTIONS(SLY_ZIP_POINTER)
} sly_libzip;

static inline int sly_zip_code(const struct zip_error *error)
{
    return ((const sly_zip_error *)error)->code;
}

/* The library stays loaded, so only the first call is slow. */
sley_status sly_open_libzip(sly_libzip *library);

#endif
