/* Sorting and searching. Without a comparison, keys are of any real or integer type, the two zeros are equal, and NaN
 * comes last in either direction. Every sort is stable. sley/reduce.h says what all algorithms have in common, and
 * docs/sorting.md is the guide. */
#ifndef SLEY_SORT_H
#define SLEY_SORT_H

#include <sley/array.h>
#include <sley/detail/comparison.h>

typedef enum sley_order { SLEY_ASCENDING = 0, SLEY_DESCENDING = 1 } sley_order;

SLEY_API_ sley_status sley_sort(sley_array keys);
SLEY_API_ sley_status sley_sort_descending(sley_array keys);

/** Sorts the keys, and moves each of the values, of any type, with its key. The keys may be a field of the values;
 * any other overlap is refused. */
SLEY_API_ sley_status sley_sort_pairs(sley_array keys, sley_array values, sley_order order);

/** Gives the keys' positions in sorted order, as int32_t or int64_t, and leaves the keys as they are. */
SLEY_API_ sley_status sley_argsort(sley_array positions, sley_array keys, sley_order order);

/** As the sorts above, for each line along one axis. The arrays have one extent, and positions count along the axis. */
SLEY_API_ sley_status sley_sort_axis(sley_array keys, int axis, sley_order order);
SLEY_API_ sley_status sley_sort_pairs_axis(sley_array keys, sley_array values, int axis, sley_order order);
SLEY_API_ sley_status sley_argsort_axis(sley_array positions, sley_array keys, int axis, sley_order order);

/** Sorts elements offsets[k] up to offsets[k + 1] among themselves, for each k. The offsets are int32_t or int64_t. If
 * they fall, or leave the keys, nothing moves and the sort fails as an assertion does. */
SLEY_API_ sley_status sley_sort_segments(sley_array keys, sley_array offsets, sley_order order);
SLEY_API_ sley_status sley_sort_pairs_segments(sley_array keys, sley_array values, sley_array offsets,
                                               sley_order order);

/** Gives the first k keys of the source's sorted order, so the k largest for SLEY_DESCENDING, and their positions as
 * int32_t or int64_t. k is the destination's number of elements or, for the second, its size along the axis. */
SLEY_API_ sley_status sley_top_k(sley_array destination, sley_array positions, sley_array source, sley_order order);
SLEY_API_ sley_status sley_top_k_axis(sley_array destination, sley_array positions, sley_array source, int axis,
                                      sley_order order);

/** What the function of a SLEY_COMPARISON returns. */
typedef struct sley_comparison {
    const sley_comparator_ *sley_comparator_of_;
    uint64_t sley_argument_[8];
} sley_comparison;

/** In device code: SLEY_COMPARISON(name, T, is_before) defines `sley_comparison name(void)` for `bool is_before(T a,
 * T b)`. With a fourth argument A, it is `name(A argument)` for `is_before(a, b, argument)`. T has at most 128 bytes,
 * and A 64. If the function is no strict weak order, a sort leaves its elements in some order and may fail as an
 * assertion does. */
#define SLEY_COMPARISON(name, T, ...) SLEY_WORD_(SLEY_COMPARISON, SLEY_DEFINE_COMPARISON_)(name, T, __VA_ARGS__)

/** The sorts of keys of the comparison's type, which may be whole records. */
SLEY_API_ sley_status sley_sort_by(sley_array keys, sley_comparison comparison);
SLEY_API_ sley_status sley_sort_pairs_by(sley_array keys, sley_array values, sley_comparison comparison);
SLEY_API_ sley_status sley_argsort_by(sley_array positions, sley_array keys, sley_comparison comparison);

/** For each wanted key, these give the position of the first ascending key that is not before it or, for the second,
 * that is after it, as int32_t or int64_t. */
SLEY_API_ sley_status sley_lower_bound(sley_array positions, sley_array sorted, sley_array wanted);
SLEY_API_ sley_status sley_upper_bound(sley_array positions, sley_array sorted, sley_array wanted);

#endif
