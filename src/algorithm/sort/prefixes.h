/* The first split of a large sort on the CPU, for keys whose highest byte has few values, as with most real numbers. A
 * sample cuts the highest two bytes into buckets with about as many keys in each, and those are the digits. */
#ifndef SLY_ALGORITHM_SORT_PREFIXES_H
#define SLY_ALGORITHM_SORT_PREFIXES_H

#include "algorithm/sort/split.h"

/* The keys are on side 0. The caller frees the result, which is NULL if the highest byte would do as well, or if there
 * is no memory. */
sly_prefixes *sly_choose_prefixes(const sly_sides *sides, sley_index count);

#endif
