/* The disk caches of compiled kernels. An entry holds its whole key, so a damaged or foreign one is only a miss, and it
 * appears by renaming, so processes may share the folder. Without a usable folder nothing is cached. */
#ifndef SLY_COMPILE_CACHE_H
#define SLY_COMPILE_CACHE_H

#include "base/text.h"

/* A prebuilt cache is one that was filled elsewhere. It is only read, and any compiler may have made its entries. */
typedef enum sly_cache { SLY_OWN_CACHE, SLY_PREBUILT } sly_cache;

/* Appends the folder's path. Fails if the variables name none. */
sley_status sly_cache_folder(sly_cache cache, sly_text *path);

/* Whether the folder is there, and nobody could have planted an entry in it. */
sley_status sly_check_cache_folder(sly_cache cache, const char *path);

/* Of those that are there and can't be trusted. Call it with no lock held. */
void sly_warn_of_unused_caches(void);

/* On a hit, appends the binary. */
bool sly_cache_find(sly_cache cache, sly_text *binary, const sly_text *key, const char *compiler);

/* The same, but it appends the entry's path. An entry starts with its binary, so a shared library can be loaded there.
 */
bool sly_cache_find_file(sly_cache cache, sly_text *path, const sly_text *key, const char *compiler);

void sly_cache_store(const sly_text *key, const char *compiler, const sly_text *binary);

#endif
