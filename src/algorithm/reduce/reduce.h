/* A reduction's job. Its first `axes` axes of the source are kept, and are those of the results, and the rest are
 * reduced. With offsets, it is by segments, and `axes` is 0. The mode is the operator. Nothing is empty but, perhaps,
 * the source of segments. */
#ifndef SLY_ALGORITHM_REDUCE_REDUCE_H
#define SLY_ALGORITHM_REDUCE_REDUCE_H

#include "algorithm/access.h"
#include "algorithm/keys.h"
#include "algorithm/operator.h"

enum { SLY_RESULTS, SLY_REDUCED, SLY_OFFSETS };

sley_status sly_reduce_plainly(const sly_computation *job);
sley_status sly_reduce_on_cpu(const sly_computation *computation);
void sly_plan_reduce(struct sly_planner *planner);

/* For a scan: the total of each `span` elements of a source that is all reduced, into the workspace. The span is a
 * power of two, and at most a block's tile. */
void sly_plan_total_spans(struct sly_planner *planner, const sly_computation *job, const sly_operand *totals,
                          const sly_operand *source, sley_index span);

/* On the CPU: the tree over a range of elements, which is not empty, in this type. */
void sly_total_of(void *result, const sley_operator_ *op, sley_type type, const sly_access *source, sly_range numbers);

/* The same for each stretch from one of `starts` to the next. None is empty, and the totals fit a batch. */
enum { SLY_MOST_TOTALLED = 512 };
void sly_total_runs(void *totals, const sley_operator_ *op, sley_type type, const sly_access *source,
                    const sley_index *starts, sley_index count);

/* The elements of segment k; none, and an index error, if its offsets are wrong. */
sly_range sly_segment_at(const sly_access *offsets, sley_index k, sley_index count, sly_index_error *index_error);

static inline sly_key_order sly_order_for_position(const sly_computation *job)
{
    return sly_key_order_of(job->operands[SLY_REDUCED].view.type, job->mode == SLEY_ARGMAX, true);
}

#endif
