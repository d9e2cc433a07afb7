/* A bitonic sorting network for unsigned numbers of 32 bits, in AVX2's vectors. */
#ifndef SLY_ALGORITHM_SORT_BITONIC_H
#define SLY_ALGORITHM_SORT_BITONIC_H

#include <stdint.h>

enum { SLY_BITONIC_LANES = 8 };

/* The rows are aligned, and their count is a power of two, at least 2. The order runs down each lane and then on to the
 * next, so that few of the stages cross lanes. */
void sly_sort_bitonic(uint32_t (*rows)[SLY_BITONIC_LANES], int count);

#endif
