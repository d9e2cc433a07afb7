/* A sort's job. Its operands are flat, and their elements are aligned primitives. There are at least two keys, and
 * there may be no values. The spares are as large as the others, and end up undefined. The mode is the sley_order. */
#ifndef SLY_ALGORITHM_SORT_SORT_H
#define SLY_ALGORITHM_SORT_SORT_H

#include "algorithm/access.h"
#include "algorithm/keys.h"

#include <sley/sort.h>

enum { SLY_KEYS, SLY_VALUES, SLY_SPARE_KEYS, SLY_SPARE_VALUES };

sley_status sly_sort_plainly(const sly_computation *job);
sley_status sly_sort_on_cpu(const sly_computation *job);
void sly_plan_sort(struct sly_planner *planner);

static inline sly_key_order sly_order_for_sort(const sly_computation *job)
{
    return sly_key_order_of(job->operands[SLY_KEYS].view.type, job->mode == SLEY_DESCENDING, false);
}

/* 0 if there are none. */
static inline sley_index sly_value_size(const sly_computation *job)
{
    return job->operands[SLY_VALUES].memory ? job->operands[SLY_VALUES].view.type.size : 0;
}

static inline sley_index sly_start_of(const sly_operand *operand)
{
    return operand->memory ? sly_layout_of(&operand->view, 0).blocking.offset : 0;
}

#endif
