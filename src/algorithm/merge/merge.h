/* The job of a merge or a set operation. The keys of `a` and `b` are flat, and one of them may be empty. A merge may
 * have no values. The mode is 0 for a merge, and for a set operation says which keys it keeps. */
#ifndef SLY_ALGORITHM_MERGE_MERGE_H
#define SLY_ALGORITHM_MERGE_MERGE_H

#include "algorithm/access.h"
#include "algorithm/keys.h"

enum { SLY_MERGED, SLY_A_KEYS, SLY_B_KEYS, SLY_MERGED_VALUES, SLY_A_VALUES, SLY_B_VALUES };
enum { SLY_SET_COUNT = SLY_MERGED_VALUES };

/* The n-th of some equal keys in `a` is matched with the n-th in `b`, and of such a pair only the first can be kept. */
enum { SLY_KEEPS_A_ALONE = 1, SLY_KEEPS_B_ALONE = 2, SLY_KEEPS_MATCHED = 4 };

sley_status sly_merge_plainly(const sly_computation *job);
sley_status sly_merge_on_cpu(const sly_computation *computation);
void sly_plan_merge(struct sly_planner *planner);

/* Fails at the first key that is below the one before it. */
sley_status sly_check_ascending(const sly_computation *job);

#endif
