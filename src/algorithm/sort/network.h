/* Sorts a short line or segment on the CPU with a vectorised bitonic network. The network orders tags of 32 bits, each
 * the highest bits in which keys differ and then a position, so it is stable and serves any keys and values. An
 * insertion puts right the few keys whose tags tie. */
#ifndef SLY_ALGORITHM_SORT_NETWORK_H
#define SLY_ALGORITHM_SORT_NETWORK_H

#include "algorithm/sort/split.h"

/* Sorts the first `count` numbers of side 0. Returns false, with those unchanged, where a radix sort is faster: for
 * other lengths, if many tags tie, or without AVX2. */
bool sly_sort_by_network(const sly_sides *sides, sley_index count);

#endif
