/* The array calls, for layers above that report errors under their own names. */
#ifndef SLY_ARRAY_ARRAY_H
#define SLY_ARRAY_ARRAY_H

#include "runtime/use.h"

/* On error *array is cleared. */
sley_status sly_create(sley_array *array, sley_type type, const sley_extent *extent);
sley_status sly_destroy(sley_array *array);

sley_status sly_fill(const sley_array *view, sly_pattern pattern);

/* Move `count` elements of a view, from row-major position `first` on, which the caller has checked. */
sley_status sly_upload(const sley_array *view, sley_index first, sley_index count, const void *host);
sley_status sly_download(const sley_array *view, sley_index first, sley_index count, void *host);

/* Brings a wrapped buffer's memory up to date, and lets it be wrapped again. The use lock is exclusive. */
sley_status sly_unwrap(sly_buffer *buffer);

#endif
