#include "algorithm/accumulator.h"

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

sley_scalar sly_accumulator_for(int op, sley_scalar to, sley_scalar from, sley_index count)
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

bool sly_accumulate(sly_call *call, sly_computation *job)
{
    const sly_operand *const to = &job->operands[SLY_RESULTS], *const from = &job->operands[SLY_REDUCED];
    const sley_scalar wanted = (sley_scalar)to->view.type.scalar;
    sley_scalar accumulator = wanted;
    if (job->mode <= SLEY_MAX)
        accumulator = sly_accumulator_for(job->mode, wanted, (sley_scalar)from->view.type.scalar, sly_length(from));
    if (accumulator == wanted) {
        sly_compute(call, job);
        return false;
    }
    sly_computation wide = *job;
    wide.op = sly_built_in_operator(job->mode, accumulator);
    wide.operands[SLY_RESULTS] = sly_temporary(call, sly_scalar_type(accumulator), &to->view.extent);
    sly_compute(call, &wide);
    sly_copy_operand(call, to, &wide.operands[SLY_RESULTS]);
    return true;
}
