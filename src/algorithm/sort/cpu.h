/* What the CPU's sorts share. */
#ifndef SLY_ALGORITHM_SORT_CPU_H
#define SLY_ALGORITHM_SORT_CPU_H

#include "algorithm/sort/split.h"

enum { SLY_FEWEST_SORTED_TOGETHER = 1 << 15 }; /* keys that repay several threads */

sly_sides sly_sides_of(const sly_computation *job);

/* Copies those keys and values from one side to the other. */
void sly_copy_across(const sly_sides *sides, int from, sly_range numbers);

/* Sort the first `count` numbers of side 0: on the calling thread, or on as many as that is worth. */
void sly_radix_sort_alone(const sly_sides *sides, sley_index count);
void sly_radix_sort(const sly_sides *sides, sley_index count);

sley_status sly_sort_segments_on_cpu(const sly_computation *job);
void sly_merge_sort_on_cpu(const sly_sides *sides, sley_index count, const sley_comparison *comparison);

#endif
