/* Arrays as growable vectors, along their first axis. Each call takes the owner, and updates it: a copy made before
 * the length last changed is refused. On error, lack of memory included, the array is as it was. Views stay usable
 * while they lie inside the array, but an address from sley_access may not. Wrapped memory can't grow. */
#ifndef SLEY_GROW_H
#define SLEY_GROW_H

#include <sley/array.h>

/** Sets the first axis's size. Elements that remain keep their values, and new ones are zero. */
SLEY_API_ sley_status sley_resize(sley_array *array, sley_index length);

/** The same, but every element is then zero, so none is ever copied. */
SLEY_API_ sley_status sley_reset(sley_array *array, sley_index length);

/** Sets the first axis's size to 0, and keeps the capacity. */
SLEY_API_ sley_status sley_clear(sley_array *array);

/** Adds a view's elements at the end, in amortised constant time for each. The view has the array's type and later
 * axes, with or without a first axis. It may be a view of the array itself. */
SLEY_API_ sley_status sley_append(sley_array *array, sley_array source);

/** Makes the capacity at least this. */
SLEY_API_ sley_status sley_reserve(sley_array *array, sley_index capacity);

/** Gives up capacity beyond the length, except for what the allocator rounds up to. */
SLEY_API_ sley_status sley_shrink_to_fit(sley_array *array);

/** The length that the owner's array can reach without new memory; -1 on error. */
SLEY_API_ sley_index sley_capacity(sley_array array);

#endif
