/* The disk cache of compiled kernels. An entry holds its whole key, so a damaged or foreign one is only a miss, and it
 * appears by renaming, so processes may share the folder. Without a usable folder nothing is cached. */
#ifndef SLY_COMPILE_CACHE_H
#define SLY_COMPILE_CACHE_H

#include "base/text.h"

/* On a hit, appends the binary. */
bool sly_cache_find(sly_text *binary, const sly_text *key);

void sly_cache_store(const sly_text *key, const sly_text *binary);

#endif
