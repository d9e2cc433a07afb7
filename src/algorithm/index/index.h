/* The jobs of a gather, a scatter and a search. The mode of the first two says which they are, as in a sly_index_error.
 * A search's source is the sorted keys, and its third operand the wanted ones. Only the side that is indexed may be
 * empty. */
#ifndef SLY_ALGORITHM_INDEX_INDEX_H
#define SLY_ALGORITHM_INDEX_INDEX_H

#include "algorithm/call.h"

enum { SLY_TARGET, SLY_ORIGIN, SLY_POSITIONS, SLY_WANTED = SLY_POSITIONS };

sley_status sly_gather_on_gpu(struct sly_gpu_work *work);
sley_status sly_scatter_on_gpu(struct sly_gpu_work *work);
sley_status sly_search_on_gpu(struct sly_gpu_work *work);

/* For a sort. */
void sly_gather(sly_call *call, const sly_operand *to, const sly_operand *from, const sly_operand *positions);

#endif
