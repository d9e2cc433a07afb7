/* Which host memory is wrapped. Two buffers over the same bytes could not be kept in step if either were written. */
#ifndef SLY_ARRAY_WRAP_REGISTRY_H
#define SLY_ARRAY_WRAP_REGISTRY_H

#include "base/error.h"

#include <sley/types.h>

typedef struct sly_wrap sly_wrap;

/* Fails if the bytes meet another wrap's, unless neither is writable. */
sley_status sly_register_wrap(const void *host, sley_index bytes, bool writable, sly_wrap **wrap);

/* Whether any of these bytes lies under a writable wrap. */
bool sly_is_wrapped(const void *host, sley_index bytes);

void sly_unregister_wrap(sly_wrap *wrap);

#endif
