/* Reductions, scans and histograms. Like all of Sley's algorithms they take any view, a field of records too, see its
 * elements in row-major order, run on the current queue without waiting, and can be recorded. Where an input overlaps
 * an output, it is as if the input were read first; outputs that overlap each other are refused. docs/algorithms.md is
 * the guide. */
#ifndef SLEY_REDUCE_H
#define SLEY_REDUCE_H

#include <sley/detail/operator.h>

/** One of these, or what the function of a SLEY_OPERATOR returns. */
typedef int sley_op;

/** Numbers are combined in the destination's type or, where converting each first could change the result, in a wider
 * one, from which the result is converted as by sley_copy. Integers wrap, and NaN wins a minimum or a maximum. The last
 * two are for reductions only: they give the int64_t position of the first such element among those reduced. */
enum { SLEY_SUM = 1, SLEY_PRODUCT = 2, SLEY_MIN = 3, SLEY_MAX = 4, SLEY_ARGMIN = 5, SLEY_ARGMAX = 6 };

/** In device code: defines `sley_op name(void)` for `T combine(T, T)`, which must be associative but need not be
 * commutative. Combining with the identity, on either side, changes nothing. T has at most 128 bytes. */
#define SLEY_OPERATOR(name, T, combine, ...) \
    SLEY_WORD_(SLEY_OPERATOR, SLEY_DEFINE_OPERATOR_)(name, T, combine, (__VA_ARGS__))

/** Combines all of `source` into the one element of `destination`. Neighbours are combined in pairs, then those pairs,
 * and so on, so the bits depend only on the elements and not on the device or its threads. With no elements the result
 * is the identity, and for a minimum, a maximum or their positions it is an error. */
SLEY_API_ sley_status sley_reduce(sley_array destination, sley_array source, sley_op op);

/** The same along the listed axes, as in sley_dims(0, 2). The destination has the other axes; it may keep the reduced
 * ones too, with size 1. */
SLEY_API_ sley_status sley_reduce_axes(sley_array destination, sley_array source, sley_extent axes, sley_op op);

/** Element k of the destination gets elements offsets[k] up to offsets[k + 1] of the source. The offsets are int32_t or
 * int64_t, and there is one more of them than of results. An empty segment gives the identity (for a minimum, the
 * type's largest value) or the position -1. Offsets that fall, or leave the source, fail as an assertion does. */
SLEY_API_ sley_status sley_reduce_segments(sley_array destination, sley_array source, sley_array offsets, sley_op op);

/** For each run of adjacent equal keys, gives its first key and its values, combined, at the start of the two outputs.
 * Those have room for all the keys, and the one int64_t of `count` gets the number of runs. Keys are integers or reals,
 * and are equal as for sorting. It takes any operator but a position's, and groups the terms as a scan does. */
SLEY_API_ sley_status sley_reduce_by_key(sley_array unique_keys, sley_array totals, sley_array count, sley_array keys,
                                         sley_array values, sley_op op);

/** The same, but it gives the length of each run, as int32_t or int64_t. */
SLEY_API_ sley_status sley_run_lengths(sley_array unique_keys, sley_array lengths, sley_array count, sley_array keys);

/** Element k of the destination combines elements 0 to k of the source or, for the second, those before k. The two have
 * the same number of elements, and may be the same view. On one device, every run gives the same bits. */
SLEY_API_ sley_status sley_scan(sley_array destination, sley_array source, sley_op op);
SLEY_API_ sley_status sley_scan_exclusive(sley_array destination, sley_array source, sley_op op);

/** The same for each line along one axis, by itself. The two have the same extent. */
SLEY_API_ sley_status sley_scan_axis(sley_array destination, sley_array source, int axis, sley_op op);
SLEY_API_ sley_status sley_scan_axis_exclusive(sley_array destination, sley_array source, int axis, sley_op op);

/** The same for each segment, with offsets as for sley_reduce_segments. Elements before the first offset, or from the
 * last on, keep their values. */
SLEY_API_ sley_status sley_scan_segments(sley_array destination, sley_array source, sley_array offsets, sley_op op);
SLEY_API_ sley_status sley_scan_segments_exclusive(sley_array destination, sley_array source, sley_array offsets,
                                                   sley_op op);

/** The same for the values of each run of adjacent equal keys. */
SLEY_API_ sley_status sley_scan_by_key(sley_array destination, sley_array keys, sley_array values, sley_op op);
SLEY_API_ sley_status sley_scan_by_key_exclusive(sley_array destination, sley_array keys, sley_array values,
                                                 sley_op op);

/** Cuts [low, high) into one equal bin for each element of `counts`, which are integers of 32 or 64 bits, and counts
 * the source's elements in each. The rest, and NaN, are left out. */
SLEY_API_ sley_status sley_histogram(sley_array counts, sley_array source, double low, double high);

#endif
