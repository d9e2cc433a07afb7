/* A reduction's tree on one CPU thread. It is built a batch at a time, and the batches' totals join it as in binary
 * counting, so any power of two can be a thread's share. */
#ifndef SLY_ALGORITHM_REDUCE_CPU_TREE_H
#define SLY_ALGORITHM_REDUCE_CPU_TREE_H

#include "algorithm/reduce/reduce.h"
#include "base/util.h"

enum { SLY_LEVELS = 48 }; /* of the tree above the batches */

static inline int sly_levels_for(sley_index count)
{
    return count > 1 ? sly_log2(count - 1) + 1 : 0;
}

/* Combines each 2^levels of the values, and returns where the totals are. Neither buffer may be needed after it. */
const char *sly_fold_levels(const sley_operator_ *op, const char *values, sley_index count, int levels,
                            sly_batch buffers[2]);

/* Sets that range of the values to the identity. */
void sly_pad_totals(const sley_operator_ *op, char *values, sley_index size, sly_range padding);

#endif
