/* The files in a cache's folder, and keeping them within the limit. */
#ifndef SLY_COMPILE_CACHE_FILES_H
#define SLY_COMPILE_CACHE_FILES_H

#include "base/error.h"

#include <sley/types.h>

/* An entry, or one that was being written. */
typedef struct sly_cache_file {
    char name[64];
    const char *folder;
    sley_index bytes;
    int64_t last_use;
} sly_cache_file;

/* A folder that is not there has none. */
sley_status sly_visit_cache(const char *path, void (*visit)(const sly_cache_file *file, void *context), void *context);

/* Sets errno if it fails. */
bool sly_remove_cache_file(const sly_cache_file *file);

/* From SLEY_CACHE_MIB. */
sley_status sly_cache_limit(sley_index *bytes);

/* Deletes the entries that were used longest ago, so that one of this size fits. False if it never could. */
bool sly_make_room_in_cache(const char *path, sley_index bytes);

#endif
