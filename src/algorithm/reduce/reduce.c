/* The public reductions. */
#include "algorithm/reduce/reduce.h"

#include "algorithm/accumulator.h"
#include "algorithm/planner.h"
#include "base/util.h"

static const sly_algorithm algorithm = {sly_reduce_plainly, sly_reduce_on_cpu, sly_plan_reduce, 1U << SLY_RESULTS,
                                        1U << SLY_REDUCED | 1U << SLY_OFFSETS};

/* A segment needn't reach every element. */
static const sly_algorithm by_segments = {sly_reduce_plainly, sly_reduce_on_cpu, sly_plan_reduce, 1U << SLY_RESULTS,
                                          1U << SLY_OFFSETS};

/* Appends the axes of `old` that are in a mask, unless their size is 1. */
static void take_axes(sley_array *view, const sley_array *old, unsigned mask)
{
    for (int axis = 0; axis < old->extent.rank; axis++) {
        if ((mask >> axis & 1) && old->extent.size[axis] != 1) {
            view->extent.size[view->extent.rank] = old->extent.size[axis];
            view->stride[view->extent.rank++] = old->stride[axis];
        }
    }
}

/* The lanes of a short vector, or in a sum the parts of a complex number, are reduced each by itself. */
static int lanes_of(sley_type type, sley_op op)
{
    const bool is_complex = sly_scalar_family((sley_scalar)type.scalar) == SLY_COMPLEX;
    if (is_complex && op == SLEY_SUM)
        return 2;
    return op >= SLEY_SUM && op <= SLEY_MAX ? type.lanes : 1;
}

static sley_type lane_type(sley_type type, int lanes)
{
    if (lanes == 1)
        return type;
    if (type.scalar == SLEY_COMPLEX64)
        return sly_scalar_type(SLEY_FLOAT32);
    return sly_scalar_type(type.scalar == SLEY_COMPLEX128 ? SLEY_FLOAT64 : (sley_scalar)type.scalar);
}

static void split_lanes(sley_array *view, int lanes)
{
    const sley_type type = lane_type(view->type, lanes);
    view->offset = sly_first_byte(view) / type.size;
    view->block_offset = 0;
    view->type = type;
    for (int axis = 0; axis < view->extent.rank; axis++)
        view->stride[axis] *= lanes;
    sly_add_first_axis(view, lanes, 1);
}

static void arrange(sly_call *call, sly_computation *job, unsigned reduced, int lanes)
{
    sley_array *const to = &job->operands[SLY_RESULTS].view, *const from = &job->operands[SLY_REDUCED].view;
    const sley_array old_to = *to, old_from = *from;
    to->extent.rank = from->extent.rank = 0;
    take_axes(to, &old_to, ~0U);
    take_axes(from, &old_from, ~reduced);
    job->axes = from->extent.rank + (lanes > 1);
    take_axes(from, &old_from, reduced);
    if (lanes > 1 && from->extent.rank == SLEY_MAX_RANK) {
        sly_fail_call(call,
                      sly_fail(SLEY_ERROR_RANK, "the lanes of %s would be a ninth axis", sley_type_name(from->type)));
        return;
    }
    if (lanes > 1) {
        split_lanes(to, lanes);
        split_lanes(from, lanes);
    }
    sly_order_axes(from, to, 0, job->axes);
    const bool has_reals = sly_scalar_family((sley_scalar)to->type.scalar) == SLY_REAL ||
                           sly_scalar_family((sley_scalar)from->type.scalar) == SLY_REAL;
    if (job->mode <= SLEY_MAX && !has_reals) /* any order will do */
        sly_order_axes(from, NULL, job->axes, from->extent.rank);
}

/* The CPU's search for a position reads elements again. */
static bool accepts_producer(const sly_computation *job, bool on_gpu)
{
    return job->mode != SLY_OWN_OP &&
           (on_gpu || (!sly_is_arg(job->mode) && sly_is_row_major(&job->operands[SLY_REDUCED].view)));
}

static const sly_consumer consumer = {accepts_producer, sly_plan_again, .is_elementwise = false};

static void reduce(sly_call *call, sley_op op, unsigned reduced)
{
    const sley_type to = call->uses[SLY_RESULTS].view->type, from = call->uses[SLY_REDUCED].view->type;
    const int lanes = from.lanes == to.lanes && lanes_of(from, op) == lanes_of(to, op) ? lanes_of(to, op) : 1;
    sly_computation job = {.algorithm = &algorithm, .consumer = &consumer};
    sly_choose_operator(call, &job, op, SLY_RESULTS, lane_type(to, lanes), SLY_REDUCED, lane_type(from, lanes));
    const bool has_nothing = sly_count_of(call, SLY_REDUCED) == 0;
    if (call->status == SLEY_OK && has_nothing && sly_count_of(call, SLY_RESULTS) > 0 && op >= SLEY_MIN &&
        op <= SLEY_ARGMAX)
        call->status = sly_fail(SLEY_ERROR_SIZE, "%s has extent %s, and no elements have a minimum or a maximum",
                                sly_describe_array(call->uses[SLY_REDUCED].view, "source").text,
                                sly_describe_extent(&call->uses[SLY_REDUCED].view->extent).text);
    if (!sly_place_call(call))
        return;
    job.operands[SLY_RESULTS] = sly_operand_of(call, SLY_RESULTS);
    if (has_nothing) {
        sly_value result;
        for (int lane = 0; lane < lanes; lane++)
            sly_empty_result(result.bytes + lane * (int)to.size / lanes, &job, lane_type(to, lanes));
        sly_fill_operand(call, &job.operands[SLY_RESULTS], result.bytes);
        return;
    }
    job.operands[SLY_REDUCED] = sly_plain_input_of(call, SLY_REDUCED);
    arrange(call, &job, reduced, lanes);
    (void)sly_accumulate(call, &job);
}

static bool begin(sly_call *call, const sley_array *destination, const sley_array *source, const sley_array *offsets)
{
    sly_add_argument(call, destination, "destination", SLY_REPLACES);
    sly_add_argument(call, source, "source", SLY_READS);
    if (offsets)
        sly_add_argument(call, offsets, "offsets", SLY_READS);
    return sly_begin_call(call);
}

sley_status sley_reduce(sley_array destination, sley_array source, sley_op op)
{
    sly_call call = SLY_CALL(__func__);
    if (begin(&call, &destination, &source, NULL)) {
        sly_require_count(&call, SLY_RESULTS, 1);
        reduce(&call, op, ~0U);
    }
    return sly_end_call(&call);
}

static sley_status read_axes(const sley_array *to, const sley_array *from, const sley_extent *axes, unsigned *mask)
{
    const int rank = from->extent.rank;
    *mask = 0;
    if (axes->rank < 0 || axes->rank > rank)
        return sly_fail(SLEY_ERROR_RANK, "%d axes are listed, but the source has rank %d", axes->rank, rank);
    for (int k = 0; k < axes->rank; k++) {
        if (axes->size[k] < 0 || axes->size[k] >= rank || (*mask >> axes->size[k] & 1))
            return sly_fail(SLEY_ERROR_ARGUMENT, "%s are not different axes from 0 to %d",
                            sly_describe_extent(axes).text, rank - 1);
        *mask |= 1U << axes->size[k];
    }
    sley_extent dropped = {0}, kept = from->extent;
    for (int axis = 0; axis < rank; axis++) {
        if (*mask >> axis & 1)
            kept.size[axis] = 1;
        else
            dropped.size[dropped.rank++] = kept.size[axis];
    }
    if (sly_same_extent(&to->extent, &dropped) || sly_same_extent(&to->extent, &kept))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_SIZE, "%s has extent %s, but it must have %s or %s",
                    sly_describe_array(to, "destination").text, sly_describe_extent(&to->extent).text,
                    sly_describe_extent(&dropped).text, sly_describe_extent(&kept).text);
}

sley_status sley_reduce_axes(sley_array destination, sley_array source, sley_extent axes, sley_op op)
{
    sly_call call = SLY_CALL(__func__);
    unsigned mask;
    if (begin(&call, &destination, &source, NULL) &&
        (call.status = read_axes(&destination, &source, &axes, &mask)) == SLEY_OK)
        reduce(&call, op, mask);
    return sly_end_call(&call);
}

sley_status sley_reduce_segments(sley_array destination, sley_array source, sley_array offsets, sley_op op)
{
    sly_call call = SLY_CALL(__func__);
    sly_computation job = {.algorithm = &by_segments};
    if (begin(&call, &destination, &source, &offsets)) {
        sly_choose_operator(&call, &job, op, SLY_RESULTS, destination.type, SLY_REDUCED, source.type);
        sly_require_same_limits(&call, op, SLY_RESULTS, SLY_REDUCED);
        sly_require_positions(&call, SLY_OFFSETS, 0);
        sly_require_count(&call, SLY_OFFSETS, sly_count_of(&call, SLY_RESULTS) + 1);
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_RESULTS) > 0) {
        job.operands[SLY_RESULTS] = sly_operand_of(&call, SLY_RESULTS);
        job.operands[SLY_REDUCED] = sly_plain_input_of(&call, SLY_REDUCED);
        job.operands[SLY_OFFSETS] = sly_input_of(&call, SLY_OFFSETS);
        (void)sly_accumulate(&call, &job);
    }
    return sly_end_call(&call);
}
