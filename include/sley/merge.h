/* Merging ascending arrays, and treating them as sets. Keys are of one real or integer type, in the order of
 * sley/sort.h. An input that is not ascending fails as an assertion does, and leaves the outputs undefined.
 * sley/reduce.h says what all algorithms have in common. */
#ifndef SLEY_MERGE_H
#define SLEY_MERGE_H

#include <sley/array.h>

/** The destination has as many elements as `a` and `b` together, and gets them in ascending order. Equal keys keep
 * their order, with those of `a` first. */
SLEY_API_ sley_status sley_merge(sley_array destination, sley_array a, sley_array b);

/** The same, and each of the values, of any one type, moves with its key. Keys may be a field of their values; any
 * other overlap of the two outputs is refused. */
SLEY_API_ sley_status sley_merge_pairs(sley_array keys, sley_array values, sley_array a_keys, sley_array a_values,
                                       sley_array b_keys, sley_array b_values);

/** These write their ascending result to the start of the destination, and its length to the one int64_t of `count`. As
 * in C++, a key that `a` has m times and `b` has n times comes max(m, n), min(m, n) or max(m - n, 0) times. The
 * destination has room for both inputs, for the shorter one, or for `a`. A count inside the destination is refused. */
SLEY_API_ sley_status sley_set_union(sley_array destination, sley_array count, sley_array a, sley_array b);
SLEY_API_ sley_status sley_set_intersection(sley_array destination, sley_array count, sley_array a, sley_array b);
SLEY_API_ sley_status sley_set_difference(sley_array destination, sley_array count, sley_array a, sley_array b);

#endif
