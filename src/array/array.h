/* The array calls, for layers above that report errors under their own names. */
#ifndef SLY_ARRAY_ARRAY_H
#define SLY_ARRAY_ARRAY_H

#include "runtime/device/current.h"
#include "runtime/memory/use.h"

/* On error *array is cleared. */
sley_status sly_create(sley_array *array, sley_type type, const sley_extent *extent);
sley_status sly_destroy(sley_array *array);

/* `call` is the public one, for the log of transfers. */
sley_status sly_fill(const char *call, const sley_array *view, sly_pattern pattern);

/* While a sequence is being recorded, this both runs the fill and records it. */
sley_status sly_zero_new_array(const char *call, const sley_array *view);

/* Move a range of a view's elements, in row-major order, which the caller has checked. */
sley_status sly_upload(const char *call, const sley_array *view, sly_range elements, const void *host);
sley_status sly_download(const char *call, const sley_array *view, sly_range elements, void *host);

/* For a call that gives out an address. */
sley_status sly_refuse_blocks(const sley_array *view);

/* Places a locked use, and gives what sley_access would. */
sley_status sly_find_span(sley_span *span, sly_use *use, sly_queue *queue);

/* It is SLEY_READ, or that and SLEY_WRITE. */
sley_status sly_check_wrap_use(int use);

/* Brings a wrapped buffer's memory up to date, and lets it be wrapped again. False if it stays wrapped, since another
 * try could still save its values. The use lock is exclusive. */
bool sly_unwrap(const sly_use *owner, sley_status *status);

#endif
