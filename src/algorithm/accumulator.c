#include "algorithm/accumulator.h"

#include "algorithm/convert_part.h"
#include "algorithm/reduce/reduce.h"

static bool holds_every_integer(sley_scalar to, sley_scalar from)
{
    const sly_family to_family = sly_scalar_family(to), from_family = sly_scalar_family(from);
    if (from_family == SLY_TRUTH)
        return true;
    if (to_family == from_family)
        return sly_scalar_type(to).size >= sly_scalar_type(from).size;
    return to_family == SLY_SIGNED && sly_scalar_type(to).size > sly_scalar_type(from).size;
}

/* A conversion that keeps the order of numbers, and their NaN, may come before a minimum as well as after it. */
static sley_scalar for_extremes(sley_scalar to, sley_scalar from)
{
    if (sly_scalar_family(to) == SLY_REAL)
        return to;
    if (sly_scalar_family(from) == SLY_REAL)
        return from == SLEY_FLOAT16 ? SLEY_FLOAT32 : from;
    if (to == SLEY_BOOL && sly_scalar_family(from) == SLY_UNSIGNED)
        return to;
    return holds_every_integer(to, from) ? to : from;
}

/* For a built-in sum, product, minimum or maximum of `count` elements at most. */
static sley_scalar accumulator_for(int op, sley_scalar to, sley_scalar from, sley_index count)
{
    if (op == SLEY_MIN || op == SLEY_MAX)
        return for_extremes(to, from);
    if (to == SLEY_BOOL || to == SLEY_FLOAT64)
        return to;
    if (to != SLEY_FLOAT32) /* integers wrap to the same bits in any width */
        return sly_scalar_family(from) == SLY_REAL ? SLEY_FLOAT64 : to;
    if (from == SLEY_FLOAT64)
        return SLEY_FLOAT64;

    /* Integers that a float would round may cancel in a sum. */
    const sley_index size = sly_scalar_type(from).size;
    if (op == SLEY_PRODUCT || from == SLEY_FLOAT32 || size < 4)
        return to;
    return size == 4 && count <= INT32_MAX ? SLEY_INT64 : SLEY_FLOAT64;
}

/* The job's accumulator if that is not the destination's type, else SLEY_STRUCT. */
static sley_scalar other_accumulator(const sly_computation *job)
{
    const sly_operand *const from = &job->operands[SLY_REDUCED];
    const sley_scalar wanted = (sley_scalar)job->operands[SLY_RESULTS].view.type.scalar;
    if (job->mode > SLEY_MAX)
        return SLEY_STRUCT;
    const sley_scalar accumulator =
        accumulator_for(job->mode, wanted, (sley_scalar)from->view.type.scalar, sly_length(from));
    return accumulator == wanted ? SLEY_STRUCT : accumulator;
}

static sly_computation into_temporary(sly_call *call, const sly_computation *job, sley_scalar accumulator,
                                      const sley_extent *extent)
{
    sly_computation wide = *job;
    wide.op = sly_built_in_operator(job->mode, accumulator);
    wide.operands[SLY_RESULTS] = sly_temporary(call, sly_scalar_type(accumulator), extent);
    return wide;
}

bool sly_accumulate(sly_call *call, sly_computation *job)
{
    const sly_operand *const to = &job->operands[SLY_RESULTS];
    const sley_scalar accumulator = other_accumulator(job);
    if (accumulator == SLEY_STRUCT) {
        sly_compute(call, job);
        return false;
    }
    sly_computation wide = into_temporary(call, job, accumulator, &to->view.extent);
    sly_compute(call, &wide);
    sly_copy_operand(call, to, &wide.operands[SLY_RESULTS]);
    return true;
}

/* The job may have other outputs, so the conversion is planned first. */
void sly_accumulate_part(sly_call *call, sly_computation *job, const sly_operand *bounds)
{
    const sley_scalar accumulator = other_accumulator(job);
    if (accumulator == SLEY_STRUCT || !job->operands[SLY_REDUCED].memory) {
        sly_compute(call, job);
        return;
    }
    sly_computation wide = into_temporary(call, job, accumulator, &job->operands[SLY_REDUCED].view.extent);
    sly_computation conversion = sly_convert_part(&job->operands[SLY_RESULTS], &wide.operands[SLY_RESULTS], bounds);
    sly_plan_computation(call, &conversion);
    sly_compute(call, &wide);
    sly_submit(call, &conversion);
}

void sly_require_same_limits(sly_call *call, sley_op op, int to, int from)
{
    if (call->status != SLEY_OK || (op != SLEY_MIN && op != SLEY_MAX))
        return;
    const sley_type given = call->uses[from].view->type;
    const sley_scalar wanted = (sley_scalar)call->uses[to].view->type.scalar;
    const sley_scalar accumulator = accumulator_for(op, wanted, (sley_scalar)given.scalar, 0);
    sly_require_type(call, to,
                     accumulator == wanted || (sly_scalar_family(accumulator) == SLY_REAL && wanted != SLEY_BOOL),
                     sly_phrase_of("any %s, for the extremes of its segments", sley_type_name(given)).text);
}
