/* Picking elements out, of any type, records too. sley/reduce.h says what all algorithms have in common. */
#ifndef SLEY_SELECT_H
#define SLEY_SELECT_H

#include <sley/detail/operator.h>

/** What the function of a SLEY_PREDICATE returns. */
typedef struct sley_predicate {
    const sley_test_ *sley_test_of_;
    uint64_t sley_argument_[8];
} sley_predicate;

/** In device code: defines `sley_predicate name(A argument)` for `bool test(T key, A argument)`, where A has at most 64
 * bytes. */
#define SLEY_PREDICATE(name, T, test, A) SLEY_WORD_(SLEY_PREDICATE, SLEY_DEFINE_PREDICATE_)(name, T, test, A)

/** Copies, in order, the elements whose flag is not 0 to the start of the destination, which has room for all of them,
 * and sets the one int64_t of `count` to their number. Flags are integers or bool. A count inside the destination is
 * refused. */
SLEY_API_ sley_status sley_select(sley_array destination, sley_array count, sley_array source, sley_array flags);

/** The same for those whose key passes. The keys may be the source itself, or one of its fields. */
SLEY_API_ sley_status sley_select_if(sley_array destination, sley_array count, sley_array source, sley_array keys,
                                     sley_predicate predicate);

/** As the two above, and then the other elements follow, in order too. */
SLEY_API_ sley_status sley_partition(sley_array destination, sley_array count, sley_array source, sley_array flags);
SLEY_API_ sley_status sley_partition_if(sley_array destination, sley_array count, sley_array source, sley_array keys,
                                        sley_predicate predicate);

/** Selects the first of each run of equal numbers. They are equal as for sorting, so a run of NaN is one. */
SLEY_API_ sley_status sley_unique(sley_array destination, sley_array count, sley_array source);

/** destination[k] = source[positions[k]], and destination[positions[k]] = source[k], for positions that are int32_t or
 * int64_t. One that is out of range fails as an assertion does, and a gather leaves its element undefined. Of a
 * scatter's equal positions, the last wins. */
SLEY_API_ sley_status sley_gather(sley_array destination, sley_array source, sley_array positions);
SLEY_API_ sley_status sley_scatter(sley_array destination, sley_array source, sley_array positions);

#endif
