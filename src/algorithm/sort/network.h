/* Sorts of short runs on the CPU, with a vectorised bitonic network. Each returns false, with the keys unchanged, where
 * a radix sort is faster: for other lengths, or without AVX2. */
#ifndef SLY_ALGORITHM_SORT_NETWORK_H
#define SLY_ALGORITHM_SORT_NETWORK_H

#include "algorithm/sort/split.h"

enum { SLY_LONGEST_NETWORK = 8192 };

/* For the first `count` numbers of side 0. The network orders tags of 32 bits, each the highest bits in which keys
 * differ and then a position, so it is stable and serves any keys and values. An insertion puts right the few keys
 * whose tags tie; it gives up if there are many. */
bool sly_sort_by_tags(const sly_sides *sides, sley_index count);

/* Whether the keys have 32 bits and no values, so that the network can order them as they are. */
bool sly_has_bare_keys(const sly_sides *sides);

/* For those, from one side to side 0. It gives up at a NaN or a negative zero, which equal keys with other bits. */
bool sly_sort_bare_keys(const sly_sides *sides, int side, sly_range numbers);

#endif
