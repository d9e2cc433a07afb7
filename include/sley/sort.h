/* Sorting and searching. Keys are of any real or integer type. The two zeros are equal, and NaN comes last in either
 * direction. Every sort is stable. sley/reduce.h says what all algorithms have in common. */
#ifndef SLEY_SORT_H
#define SLEY_SORT_H

#include <sley/array.h>

typedef enum sley_order { SLEY_ASCENDING = 0, SLEY_DESCENDING = 1 } sley_order;

SLEY_API_ sley_status sley_sort(sley_array keys);
SLEY_API_ sley_status sley_sort_descending(sley_array keys);

/** Sorts the keys, and moves each of the values, of any type, with its key. The keys may be a field of the values;
 * any other overlap is refused. */
SLEY_API_ sley_status sley_sort_pairs(sley_array keys, sley_array values, sley_order order);

/** Gives the keys' positions in sorted order, as int32_t or int64_t, and leaves the keys as they are. */
SLEY_API_ sley_status sley_argsort(sley_array positions, sley_array keys, sley_order order);

/** For each wanted key, these give the position of the first ascending key that is not before it or, for the second,
 * that is after it, as int32_t or int64_t. */
SLEY_API_ sley_status sley_lower_bound(sley_array positions, sley_array sorted, sley_array wanted);
SLEY_API_ sley_status sley_upper_bound(sley_array positions, sley_array sorted, sley_array wanted);

#endif
