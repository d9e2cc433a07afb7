/* The public scans. */
#include "algorithm/scan/scan.h"

#include "algorithm/accumulator.h"
#include "algorithm/planner.h"
#include "algorithm/segmented/segmented.h"

void sly_scan_start(void *start, const sly_computation *job)
{
    if (job->axes)
        sly_empty_result(start, job, job->operands[SLY_RESULTS].view.type);
    else
        job->op->identity(start);
}

/* By form. A segment needn't reach every element. */
static const sly_algorithm algorithms[] = {
    {sly_scan_plainly, sly_scan_on_cpu, sly_plan_scan, 1U << SLY_RESULTS, 1U << SLY_REDUCED},
    {sly_scan_plainly, sly_scan_axis_on_cpu, sly_plan_segmented_scan, 1U << SLY_RESULTS, 1U << SLY_REDUCED},
    {sly_scan_plainly, sly_scan_on_cpu, sly_plan_segmented_scan, 1U << SLY_RESULTS, 1U << SLY_OFFSETS},
    {sly_scan_plainly, sly_scan_on_cpu, sly_plan_segmented_scan, 1U << SLY_RESULTS,
     1U << SLY_REDUCED | 1U << SLY_RUN_KEYS}};

/* `marks` are the offsets or the keys, or NULL. Returns whether all is well. */
static bool begin(sly_call *call, sly_computation *job, const sley_array *to, const sley_array *from,
                  const sley_array *marks, sley_op op)
{
    job->algorithm = &algorithms[job->form];
    sly_add_argument(call, to, "destination", job->form == SLY_BY_SEGMENTS ? SLY_UPDATES : SLY_REPLACES);
    sly_add_argument(call, from, job->form == SLY_BY_KEYS ? "values" : "source", SLY_READS);
    if (marks)
        sly_add_argument(call, marks, job->form == SLY_BY_KEYS ? "keys" : "offsets", SLY_READS);
    if (!sly_begin_call(call))
        return false;
    if (sly_is_arg(op))
        call->status = sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_ARGMIN and SLEY_ARGMAX are for reductions");
    sly_choose_operator(call, job, op, SLY_RESULTS, to->type, SLY_REDUCED, from->type);
    if (marks && job->axes)
        sly_require_same_limits(call, op, SLY_RESULTS, SLY_REDUCED);
    if (job->form != SLY_ALONG_AXIS)
        sly_require_count(call, SLY_RESULTS, sly_count_of(call, SLY_REDUCED));
    return call->status == SLEY_OK;
}

static void take_operands(sly_call *call, sly_computation *job)
{
    const sley_array *const to = call->uses[SLY_RESULTS].view, *const from = call->uses[SLY_REDUCED].view;
    const bool is_in_place = to->id == from->id && sly_same_elements(to, from);
    job->operands[SLY_RESULTS] = sly_operand_of(call, SLY_RESULTS);
    job->operands[SLY_REDUCED] =
        is_in_place ? sly_operand_of(call, SLY_REDUCED) : sly_plain_input_of(call, SLY_REDUCED);
    if (call->use_count > SLY_OFFSETS)
        job->operands[SLY_OFFSETS] = sly_input_of(call, SLY_OFFSETS);
}

/* On the CPU a chunk of the source must fit where one of the results does. */
static bool accepts_producer(const sly_computation *job, bool on_gpu)
{
    const sley_array *const from = &job->operands[SLY_REDUCED].view;
    return job->mode != SLY_OWN_OP && sly_is_row_major(from) &&
           (on_gpu || from->type.size <= job->operands[SLY_RESULTS].view.type.size);
}

static const sly_consumer consumer = {accepts_producer, sly_plan_again, .is_elementwise = true};

/* The identity of a minimum in another type needn't convert to the destination's. */
static void restore_identity(sly_call *call, const sly_computation *job)
{
    if (job->mode != SLEY_MIN && job->mode != SLEY_MAX)
        return;
    sly_operand first = job->operands[SLY_RESULTS];
    sly_value identity;
    if (job->form == SLY_ALONG_AXIS)
        first.view.extent.size[job->axis] = 1;
    else
        first.view.extent.rank = 0;
    job->op->identity(identity.bytes);
    sly_fill_operand(call, &first, identity.bytes);
}

static sley_status scan(const char *name, const sley_array *to, const sley_array *from, sley_op op, bool is_exclusive)
{
    sly_call call = SLY_CALL(name);
    sly_computation job = {.axes = is_exclusive, .form = SLY_WHOLE, .consumer = &consumer};
    if (begin(&call, &job, to, from, NULL, op) && sly_place_call(&call) && sly_count_of(&call, SLY_RESULTS) > 0) {
        take_operands(&call, &job);
        if (sly_accumulate(&call, &job) && is_exclusive)
            restore_identity(&call, &job);
    }
    return sly_end_call(&call);
}

sley_status sley_scan(sley_array destination, sley_array source, sley_op op)
{
    return scan(__func__, &destination, &source, op, false);
}

sley_status sley_scan_exclusive(sley_array destination, sley_array source, sley_op op)
{
    return scan(__func__, &destination, &source, op, true);
}

/* Puts the axes in the order of the destination's strides, or makes the job a whole scan if it has one row. */
static void arrange_axes(sly_computation *job)
{
    sley_array *const to = &job->operands[SLY_RESULTS].view;
    if (sly_axis_length(job) == sly_element_count(&to->extent)) {
        job->form = SLY_WHOLE;
        job->algorithm = &algorithms[SLY_WHOLE];
        return;
    }
    const sley_index stride = llabs(to->stride[job->axis]);
    int slower = 0;
    for (int axis = 0; axis < to->extent.rank; axis++)
        slower += llabs(to->stride[axis]) > stride || (llabs(to->stride[axis]) == stride && axis < job->axis);
    job->axis = slower;
    sly_order_axes(to, &job->operands[SLY_REDUCED].view, 0, to->extent.rank);
}

static sley_status scan_axis(const char *name, const sley_array *to, const sley_array *from, int axis, sley_op op,
                             bool is_exclusive)
{
    sly_call call = SLY_CALL(name);
    sly_computation job = {.axes = is_exclusive, .form = SLY_ALONG_AXIS, .axis = axis};
    if (begin(&call, &job, to, from, NULL, op)) {
        sly_require_axis(&call, SLY_REDUCED, axis);
        sly_require_extent(&call, SLY_RESULTS, &from->extent);
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_RESULTS) > 0) {
        take_operands(&call, &job);
        arrange_axes(&job);
        if (sly_accumulate(&call, &job) && is_exclusive)
            restore_identity(&call, &job);
    }
    return sly_end_call(&call);
}

sley_status sley_scan_axis(sley_array destination, sley_array source, int axis, sley_op op)
{
    return scan_axis(__func__, &destination, &source, axis, op, false);
}

sley_status sley_scan_axis_exclusive(sley_array destination, sley_array source, int axis, sley_op op)
{
    return scan_axis(__func__, &destination, &source, axis, op, true);
}

static sley_status scan_segments(const char *name, const sley_array *to, const sley_array *from,
                                 const sley_array *offsets, sley_op op, bool is_exclusive)
{
    sly_call call = SLY_CALL(name);
    sly_computation job = {.axes = is_exclusive, .form = SLY_BY_SEGMENTS};
    if (begin(&call, &job, to, from, offsets, op)) {
        sly_require_positions(&call, SLY_OFFSETS, 0);
        sly_require_room(&call, SLY_OFFSETS, 1);
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_OFFSETS) > 1) {
        take_operands(&call, &job);
        sly_accumulate_part(&call, &job, &job.operands[SLY_OFFSETS]);
    }
    return sly_end_call(&call);
}

sley_status sley_scan_segments(sley_array destination, sley_array source, sley_array offsets, sley_op op)
{
    return scan_segments(__func__, &destination, &source, &offsets, op, false);
}

sley_status sley_scan_segments_exclusive(sley_array destination, sley_array source, sley_array offsets, sley_op op)
{
    return scan_segments(__func__, &destination, &source, &offsets, op, true);
}

static sley_status scan_by_key(const char *name, const sley_array *to, const sley_array *keys, const sley_array *values,
                               sley_op op, bool is_exclusive)
{
    sly_call call = SLY_CALL(name);
    sly_computation job = {.axes = is_exclusive, .form = SLY_BY_KEYS};
    if (begin(&call, &job, to, values, keys, op)) {
        sly_require_real(&call, SLY_RUN_KEYS);
        sly_require_count(&call, SLY_RUN_KEYS, sly_count_of(&call, SLY_REDUCED));
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_RESULTS) > 0) {
        take_operands(&call, &job);
        (void)sly_accumulate(&call, &job);
    }
    return sly_end_call(&call);
}

sley_status sley_scan_by_key(sley_array destination, sley_array keys, sley_array values, sley_op op)
{
    return scan_by_key(__func__, &destination, &keys, &values, op, false);
}

sley_status sley_scan_by_key_exclusive(sley_array destination, sley_array keys, sley_array values, sley_op op)
{
    return scan_by_key(__func__, &destination, &keys, &values, op, true);
}
