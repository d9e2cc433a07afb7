/* A scan's job has a reduction's first two operands, which are not empty, and its operator. `axes` is 1 if it is
 * exclusive. segmented/segmented.h describes the forms that start again. */
#ifndef SLY_ALGORITHM_SCAN_SCAN_H
#define SLY_ALGORITHM_SCAN_SCAN_H

#include "algorithm/reduce/reduce.h"

sley_status sly_scan_plainly(const sly_computation *computation);
sley_status sly_scan_on_cpu(const sly_computation *computation);
sley_status sly_scan_axis_on_cpu(const sly_computation *computation);
void sly_plan_scan(struct sly_planner *planner);

/* For other algorithms: replaces counts, in the workspace, with the sums of those before them. */
void sly_plan_scan_counts(struct sly_planner *planner, const sly_operand *counts);

/* What a scan goes on from. */
void sly_scan_start(void *start, const sly_computation *job);

#endif
