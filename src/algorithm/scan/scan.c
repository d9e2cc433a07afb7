/* The public scans, and their reference. */
#include "algorithm/scan/scan.h"

#include "algorithm/accumulator.h"

void sly_scan_start(void *start, const sly_computation *job)
{
    if (job->axes)
        sly_empty_result(start, job, job->operands[SLY_RESULTS].view.type);
    else
        job->op->identity(start);
}

static sley_status scan_plainly(const sly_computation *job)
{
    const sly_access to = sly_access_of(&job->operands[SLY_RESULTS], 0),
                     from = sly_access_of(&job->operands[SLY_REDUCED], 0);
    sly_value before, after;
    sly_scan_start(before.bytes, job);
    for (sley_index k = 0, count = sly_length(&job->operands[SLY_RESULTS]); k < count; k++, before = after) {
        sly_read_elements(after.bytes, &from, (sly_range){k, k + 1}, (sley_scalar)to.type.scalar);
        job->op->lanes(after.bytes, before.bytes, 1);
        sly_write_elements(&to, (sly_range){k, k + 1}, job->axes ? before.bytes : after.bytes);
    }
    return SLEY_OK;
}

static const sly_algorithm algorithm = {scan_plainly, sly_scan_on_cpu, sly_plan_scan, 1U << SLY_RESULTS,
                                        1U << SLY_REDUCED};

/* The identity of a minimum in another type needn't convert to the destination's. */
static void restore_identity(sly_call *call, const sly_computation *job)
{
    if (job->mode != SLEY_MIN && job->mode != SLEY_MAX)
        return;
    sly_operand first = job->operands[SLY_RESULTS];
    sly_value identity;
    first.view.extent.rank = 0;
    job->op->identity(identity.bytes);
    sly_fill_operand(call, &first, identity.bytes);
}

static sley_status scan(const char *name, const sley_array *to, const sley_array *from, sley_op op, bool is_exclusive)
{
    sly_call call = SLY_CALL(name);
    sly_computation job = {&algorithm, .axes = is_exclusive};
    sly_add_argument(&call, to, "destination", SLY_REPLACES);
    sly_add_argument(&call, from, "source", SLY_READS);
    if (sly_begin_call(&call)) {
        if (sly_is_arg(op))
            call.status = sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_ARGMIN and SLEY_ARGMAX are for reductions");
        sly_choose_operator(&call, &job, op, SLY_RESULTS, to->type, SLY_REDUCED, from->type);
        sly_require_count(&call, SLY_RESULTS, sly_count_of(&call, SLY_REDUCED));
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_RESULTS) > 0) {
        const bool is_in_place = to->id == from->id && sly_same_elements(to, from);
        job.operands[SLY_RESULTS] = sly_operand_of(&call, SLY_RESULTS);
        job.operands[SLY_REDUCED] =
            is_in_place ? sly_operand_of(&call, SLY_REDUCED) : sly_plain_input_of(&call, SLY_REDUCED);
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
