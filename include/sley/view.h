/* Views share their array's elements. They allocate nothing and need no release; once the array is destroyed, using
 * one is an error. Each call returns a failed array on error, so they nest with one check at the end. */
#ifndef SLEY_VIEW_H
#define SLEY_VIEW_H

#include <sley/array.h>

/** Fixes the first index: row `index` of a matrix, or plane `index` of a volume. */
SLEY_API_ sley_array sley_project(sley_array array, sley_index index);

/** The box of size `extent` whose first element is at `origin`. Both have the array's rank. */
SLEY_API_ sley_array sley_section(sley_array array, sley_extent origin, sley_extent extent);

/** Keeps the `count` indices start, start + step, ... of one axis. The step may be negative, but not zero. */
SLEY_API_ sley_array sley_slice(sley_array array, int axis, sley_index start, sley_index count, sley_index step);

/** Reverses the order of the axes. */
SLEY_API_ sley_array sley_transpose(sley_array array);

/** Reorders the axes: axis k of the view is axis axes.size[k] of the array, as in sley_permute(a, sley_dims(2, 0, 1)).
 */
SLEY_API_ sley_array sley_permute(sley_array array, sley_extent axes);

/** A read-only view of this extent. The array's axes line up with the last ones; those of size 1, and the axes before
 * them, repeat its elements. */
SLEY_API_ sley_array sley_broadcast(sley_array array, sley_extent extent);

/** The same bytes as elements of type T, for which they must be aligned. If T has another size, the last axis must
 * have adjacent elements, and its size changes to suit. */
#define sley_reinterpret(T, array) sley_reinterpret_as(SLEY_FULL_TYPE_OF_(T), array)
SLEY_API_ sley_array sley_reinterpret_as(sley_type type, sley_array array);

/** The same elements, in row-major order, under another extent. Fails if that would need a copy. */
SLEY_API_ sley_array sley_reshape(sley_array array, sley_extent extent);

#endif
