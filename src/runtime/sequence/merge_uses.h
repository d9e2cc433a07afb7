/* A replay is one call with many uses: each view once, however often the steps touch it. */
#ifndef SLY_RUNTIME_MERGE_USES_H
#define SLY_RUNTIME_MERGE_USES_H

#include "runtime/sequence/recording.h"

/* Leaves those that a replay needs at the front, in the order that sly_lock_sorted wants. */
sley_status sly_merge_uses(sly_recorded_use *uses, size_t *count);

#endif
