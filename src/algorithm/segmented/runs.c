/* The public reductions of runs of equal keys, and their reference. */
#include "algorithm/accumulator.h"
#include "algorithm/changes.h"
#include "algorithm/segmented/segmented.h"

static sley_status reduce_runs_plainly(const sly_computation *job)
{
    sly_access all[SLY_RUN_COUNT + 1];
    for (int k = 0; k <= SLY_RUN_COUNT; k++)
        all[k] = sly_access_of(&job->operands[k], 0);
    const sly_access *const totals = &all[SLY_RESULTS];
    sly_value total, next;
    sley_index runs = 0, head = 0;
    for (sley_index k = 0, count = sly_length(&job->operands[SLY_RUN_KEYS]); k < count; k++) {
        if (sly_starts_run(&all[SLY_RUN_KEYS], k)) {
            sly_move_element(&all[SLY_FIRST_KEYS], runs++, &all[SLY_RUN_KEYS], k);
            job->op->identity(total.bytes);
            head = k;
        }
        if (!all[SLY_REDUCED].memory) {
            sly_write_position(totals, runs - 1, k + 1 - head);
            continue;
        }
        sly_read_elements(next.bytes, &all[SLY_REDUCED], (sly_range){k, k + 1}, (sley_scalar)totals->type.scalar);
        job->op->lanes(next.bytes, total.bytes, 1);
        total = next;
        sly_write_elements(totals, (sly_range){runs - 1, runs}, total.bytes);
    }
    sly_write_position(&all[SLY_RUN_COUNT], 0, runs);
    return SLEY_OK;
}

static const sly_algorithm algorithm = {reduce_runs_plainly, sly_reduce_runs_on_cpu, sly_plan_run_reduction,
                                        1U << SLY_RESULTS | 1U << SLY_FIRST_KEYS | 1U << SLY_RUN_COUNT,
                                        1U << SLY_REDUCED | 1U << SLY_RUN_KEYS};

/* The arguments, of which run lengths have all but the last. */
enum { FIRST_KEYS, TOTALS, COUNT, KEYS, VALUES };

static bool begin(sly_call *call, const sley_array *views, bool has_values)
{
    sly_add_argument(call, &views[FIRST_KEYS], "unique_keys", SLY_UPDATES);
    sly_add_argument(call, &views[TOTALS], has_values ? "totals" : "lengths", SLY_UPDATES);
    sly_add_argument(call, &views[COUNT], "count", SLY_REPLACES);
    sly_add_argument(call, &views[KEYS], "keys", SLY_READS);
    if (has_values)
        sly_add_argument(call, &views[VALUES], "values", SLY_READS);
    if (!sly_begin_call(call))
        return false;
    sly_require_real(call, KEYS);
    sly_require_same_type(call, FIRST_KEYS, KEYS);
    for (int output = FIRST_KEYS; output <= TOTALS; output++) {
        sly_require_room(call, output, sly_count_of(call, KEYS));
        sly_require_counter(call, COUNT, output);
    }
    sly_require_disjoint(call, FIRST_KEYS, TOTALS, "give each an array or a field of its own");
    return call->status == SLEY_OK;
}

static sley_status reduce_runs(sly_call *call, sly_computation *job)
{
    if (!sly_place_call(call))
        return sly_end_call(call);
    const sly_operand count = job->operands[SLY_RUN_COUNT] = sly_operand_of(call, COUNT);
    if (sly_count_of(call, KEYS) == 0) {
        sly_fill_operand(call, &count, &(int64_t){0});
        return sly_end_call(call);
    }
    job->operands[SLY_RESULTS] = sly_operand_of(call, TOTALS);
    job->operands[SLY_FIRST_KEYS] = sly_operand_of(call, FIRST_KEYS);
    job->operands[SLY_RUN_KEYS] = sly_input_of(call, KEYS);
    if (call->use_count > VALUES) {
        job->operands[SLY_REDUCED] = sly_plain_input_of(call, VALUES);
        sly_accumulate_part(call, job, &count);
    } else {
        sly_compute(call, job);
    }
    return sly_end_call(call);
}

sley_status sley_reduce_by_key(sley_array unique_keys, sley_array totals, sley_array count, sley_array keys,
                               sley_array values, sley_op op)
{
    const sley_array views[] = {unique_keys, totals, count, keys, values};
    sly_call call = SLY_CALL(__func__);
    sly_computation job = {&algorithm, .form = SLY_BY_KEYS};
    if (begin(&call, views, true)) {
        if (sly_is_arg(op))
            call.status =
                sly_fail(SLEY_ERROR_ARGUMENT, "SLEY_ARGMIN and SLEY_ARGMAX need offsets: use sley_reduce_segments");
        sly_choose_operator(&call, &job, op, TOTALS, totals.type, VALUES, values.type);
        sly_require_count(&call, VALUES, sly_count_of(&call, KEYS));
    }
    return reduce_runs(&call, &job);
}

sley_status sley_run_lengths(sley_array unique_keys, sley_array lengths, sley_array count, sley_array keys)
{
    const sley_array views[] = {unique_keys, lengths, count, keys};
    sly_call call = SLY_CALL(__func__);
    sly_computation job = {&algorithm, .mode = SLEY_SUM, .form = SLY_BY_KEYS};
    if (begin(&call, views, false))
        sly_require_positions(&call, TOTALS, sly_count_of(&call, KEYS));
    if (call.status == SLEY_OK)
        job.op = sly_built_in_operator(SLEY_SUM, (sley_scalar)lengths.type.scalar);
    return reduce_runs(&call, &job);
}
