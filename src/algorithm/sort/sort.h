/* A sort's job. Its keys and values are flat and aligned, and unless there are offsets there are at least two keys.
 * Values are primitives, and there may be none. The spares are as large as the others, and end up undefined.
 *
 * Keys are numbers, and the mode is the sley_order, unless there is a comparison. Numbers may be sorted in parts: by
 * segments if there are offsets, or in lines along their last axis if `axes` is 1. */
#ifndef SLY_ALGORITHM_SORT_SORT_H
#define SLY_ALGORITHM_SORT_SORT_H

#include "algorithm/access.h"
#include "algorithm/keys.h"

#include <sley/sort.h>

enum { SLY_KEYS, SLY_VALUES, SLY_SPARE_KEYS, SLY_SPARE_VALUES, SLY_SEGMENT_OFFSETS };

sley_status sly_sort_plainly(const sly_computation *job);
sley_status sly_sort_on_cpu(const sly_computation *job);
void sly_plan_sort(struct sly_planner *planner);

/* For those jobs that the radix sort does not take. */
void sly_plan_merge_sort(struct sly_planner *planner);

static inline bool sly_has_comparison(const sly_computation *job)
{
    return job->comparison.sley_comparator_of_ != NULL;
}

static inline bool sly_has_offsets(const sly_computation *job)
{
    return job->operands[SLY_SEGMENT_OFFSETS].memory != NULL;
}

/* All the keys, unless they are sorted in lines. */
static inline sley_index sly_line_length(const sly_computation *job)
{
    const sley_extent *const extent = &job->operands[SLY_KEYS].view.extent;
    return job->axes ? extent->size[extent->rank - 1] : sly_element_count(extent);
}

static inline bool sly_sorts_in_parts(const sly_computation *job)
{
    return sly_has_offsets(job) || sly_line_length(job) < sly_length(&job->operands[SLY_KEYS]);
}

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
