/* Scans and reductions that start again at each *head*, which is the first element of a row, of a segment, or of a run
 * of equal keys. The job is a scan's, and its `form` says where the heads are.
 *
 * Along an axis, the two views have one extent, with the axes in the order of the destination's strides. By segments,
 * there are at least two offsets, and the views may be empty. A reduction is by keys, and with no source it counts. */
#ifndef SLY_ALGORITHM_SEGMENTED_SEGMENTED_H
#define SLY_ALGORITHM_SEGMENTED_SEGMENTED_H

#include "algorithm/scan/scan.h"

enum { SLY_WHOLE, SLY_ALONG_AXIS, SLY_BY_SEGMENTS, SLY_BY_KEYS };
enum { SLY_RUN_KEYS = SLY_OFFSETS, SLY_FIRST_KEYS, SLY_RUN_COUNT };

/* The same job along an axis, with that axis moved to the end, so that it scans rows. */
sly_computation sly_along_rows(const sly_computation *job);

static inline sley_index sly_axis_length(const sly_computation *job)
{
    return job->operands[SLY_RESULTS].view.extent.size[job->axis];
}

/* The elements from one step along the axis to the next. */
sley_index sly_axis_pitch(const sly_computation *job);

sley_status sly_scan_columns_on_cpu(const sly_computation *computation);
sley_status sly_reduce_runs_on_cpu(const sly_computation *computation);

void sly_plan_column_scan(struct sly_planner *planner);
void sly_plan_segmented_scan(struct sly_planner *planner);
void sly_plan_run_reduction(struct sly_planner *planner);

#endif
