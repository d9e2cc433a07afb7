#include "algorithm/segmented/segmented.h"

sly_computation sly_along_rows(const sly_computation *job)
{
    sly_computation rows = *job;
    for (; rows.axis < rows.operands[SLY_RESULTS].view.extent.rank - 1; rows.axis++) {
        sly_swap_axes(&rows.operands[SLY_RESULTS].view, rows.axis, rows.axis + 1);
        sly_swap_axes(&rows.operands[SLY_REDUCED].view, rows.axis, rows.axis + 1);
    }
    return rows;
}

sley_index sly_axis_pitch(const sly_computation *job)
{
    const sley_extent *const extent = &job->operands[SLY_RESULTS].view.extent;
    sley_index pitch = 1;
    for (int axis = job->axis + 1; axis < extent->rank; axis++)
        pitch *= extent->size[axis];
    return pitch;
}
