/* A copy of a launch that outlives its call. */
#ifndef SLY_RUNTIME_KEPT_LAUNCH_H
#define SLY_RUNTIME_KEPT_LAUNCH_H

#include "backend/backend.h"

/* The bytes that the copy will point into. They must be aligned as a sley_array is; its values are not aligned. */
size_t sly_launch_storage(const sly_launch *launch);

void sly_keep_launch(sly_launch *copy, void *storage, const sly_launch *launch);

#endif
