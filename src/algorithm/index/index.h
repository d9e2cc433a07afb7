/* The jobs of a gather, a scatter and a search. The mode of the first two says which they are, as in a sly_index_error.
 * A search's source is the sorted keys, and its third operand the wanted ones, and its mode is 1 for an upper bound.
 * Only the side that is indexed may be empty. */
#ifndef SLY_ALGORITHM_INDEX_INDEX_H
#define SLY_ALGORITHM_INDEX_INDEX_H

#include "algorithm/call.h"

enum { SLY_TARGET, SLY_ORIGIN, SLY_POSITIONS, SLY_WANTED = SLY_POSITIONS };

void sly_plan_gather(struct sly_planner *planner);
void sly_plan_scatter(struct sly_planner *planner);
void sly_plan_search(struct sly_planner *planner);

/* For a sort. */
void sly_gather(sly_call *call, const sly_operand *to, const sly_operand *from, const sly_operand *positions);

#endif
