/* The memory behind an array that grows. Nothing here changes its length. */
#ifndef SLY_ARRAY_CAPACITY_H
#define SLY_ARRAY_CAPACITY_H

#include "array/array.h"

/* The owner, locked. */
typedef struct sly_vector {
    sley_array *array;
    const sly_use *use;
    sly_buffer *buffer;
    sly_queue *queue;
} sly_vector;

extern const sly_pattern sly_zero_pattern;

sley_index sly_capacity_in_bytes(const sly_buffer *buffer);

sley_status sly_zero_bytes(const sly_vector *v, void *memory, sly_range bytes);

/* Leaves the home as the only replica, with room for these bytes. If it has to move and needn't keep its values, it
 * starts as zeros. */
sley_status sly_make_room(const sly_vector *v, sley_index bytes, bool with_surplus, bool keeps_values);

/* Gives back the room that the elements don't need. */
sley_status sly_trim_capacity(const sly_vector *v);

#endif
