/* Exact answers about two views of one buffer, for the calls that write both. Neither view is empty. */
#ifndef SLY_ALGORITHM_OVERLAP_H
#define SLY_ALGORITHM_OVERLAP_H

#include "algorithm/layout.h"

/* Whether any byte belongs to both. Columns and fields take constant time, and other views at most a step for each run
 * of adjacent elements. */
sley_status sly_share_bytes(const sley_array *a, const sley_array *b, bool *share);

/* Whether each element of `part` lies inside the element of `whole` that has the same number, as a field does. */
bool sly_is_part_of_each(const sley_array *part, const sley_array *whole);

#endif
