/* The public merges and set operations. */
#include "algorithm/merge/merge.h"

#include "algorithm/call.h"
#include "algorithm/overlap.h"

#include <sley/merge.h>

static const sly_algorithm algorithm = {sly_merge_plainly, sly_merge_on_cpu, sly_plan_merge,
                                        1U << SLY_MERGED | 1U << SLY_MERGED_VALUES,
                                        1U << SLY_A_KEYS | 1U << SLY_B_KEYS};

static void check_keys(sly_call *call)
{
    sly_require_real(call, SLY_A_KEYS);
    sly_require_same_type(call, SLY_B_KEYS, SLY_A_KEYS);
    sly_require_same_type(call, SLY_MERGED, SLY_A_KEYS);
}

static sley_index count_of_both(const sly_call *call)
{
    return sly_count_of(call, SLY_A_KEYS) + sly_count_of(call, SLY_B_KEYS);
}

static sly_computation job_of(sly_call *call, int mode)
{
    sly_computation job = {&algorithm, .mode = mode};
    job.operands[SLY_MERGED] = sly_operand_of(call, SLY_MERGED);
    job.operands[SLY_A_KEYS] = sly_flat_input_of(call, SLY_A_KEYS);
    job.operands[SLY_B_KEYS] = sly_flat_input_of(call, SLY_B_KEYS);
    return job;
}

sley_status sley_merge(sley_array destination, sley_array a, sley_array b)
{
    sly_call call = SLY_CALL(__func__);
    sly_add_argument(&call, &destination, "destination", SLY_REPLACES);
    sly_add_argument(&call, &a, "a", SLY_READS);
    sly_add_argument(&call, &b, "b", SLY_READS);
    if (sly_begin_call(&call)) {
        check_keys(&call);
        sly_require_count(&call, SLY_MERGED, count_of_both(&call));
    }
    if (sly_place_call(&call) && count_of_both(&call) > 0) {
        sly_computation job = job_of(&call, 0);
        sly_compute(&call, &job);
    }
    return sly_end_call(&call);
}

static void check_values(sly_call *call, const sley_array *keys, const sley_array *values)
{
    sly_require_same_type(call, SLY_B_VALUES, SLY_A_VALUES);
    sly_require_same_type(call, SLY_MERGED_VALUES, SLY_A_VALUES);
    for (int k = SLY_MERGED; k <= SLY_B_KEYS; k++)
        sly_require_count(call, SLY_MERGED_VALUES + k, sly_count_of(call, k));
    if (call->status == SLEY_OK && count_of_both(call) > 0 && !sly_is_part_of_each(keys, values))
        sly_require_disjoint(call, SLY_MERGED, SLY_MERGED_VALUES, "a key may lie only in its own value");
}

sley_status sley_merge_pairs(sley_array keys, sley_array values, sley_array a_keys, sley_array a_values,
                             sley_array b_keys, sley_array b_values)
{
    sly_call call = SLY_CALL(__func__);
    sly_add_argument(&call, &keys, "keys", SLY_REPLACES);
    sly_add_argument(&call, &a_keys, "a_keys", SLY_READS);
    sly_add_argument(&call, &b_keys, "b_keys", SLY_READS);
    sly_add_argument(&call, &values, "values", SLY_REPLACES);
    sly_add_argument(&call, &a_values, "a_values", SLY_READS);
    sly_add_argument(&call, &b_values, "b_values", SLY_READS);
    if (sly_begin_call(&call)) {
        check_keys(&call);
        sly_require_count(&call, SLY_MERGED, count_of_both(&call));
        check_values(&call, &keys, &values);
    }
    if (sly_place_call(&call) && count_of_both(&call) > 0) {
        sly_computation job = job_of(&call, 0);
        job.operands[SLY_MERGED_VALUES] = sly_operand_of(&call, SLY_MERGED_VALUES);
        job.operands[SLY_A_VALUES] = sly_input_of(&call, SLY_A_VALUES);
        job.operands[SLY_B_VALUES] = sly_input_of(&call, SLY_B_VALUES);
        sly_compute(&call, &job);
    }
    return sly_end_call(&call);
}

static sley_index most_kept(const sly_call *call, int kept)
{
    if (kept == SLY_KEEPS_MATCHED)
        return sly_min(sly_count_of(call, SLY_A_KEYS), sly_count_of(call, SLY_B_KEYS));
    return kept & SLY_KEEPS_B_ALONE ? count_of_both(call) : sly_count_of(call, SLY_A_KEYS);
}

/* The views are in the order of the operands. */
static sley_status combine_sets(const char *name, const sley_array views[SLY_SET_COUNT + 1], int kept)
{
    sly_call call = SLY_CALL(name);
    sly_add_argument(&call, &views[SLY_MERGED], "destination", SLY_UPDATES);
    sly_add_argument(&call, &views[SLY_A_KEYS], "a", SLY_READS);
    sly_add_argument(&call, &views[SLY_B_KEYS], "b", SLY_READS);
    sly_add_argument(&call, &views[SLY_SET_COUNT], "count", SLY_REPLACES);
    if (sly_begin_call(&call)) {
        check_keys(&call);
        sly_require_room(&call, SLY_MERGED, most_kept(&call, kept));
        sly_require_counter(&call, SLY_SET_COUNT, SLY_MERGED);
    }
    if (!sly_place_call(&call))
        return sly_end_call(&call);
    const sly_operand count = sly_operand_of(&call, SLY_SET_COUNT);
    if (most_kept(&call, kept) == 0) {
        sly_fill_operand(&call, &count, &(int64_t){0});
        return sly_end_call(&call);
    }
    sly_computation job = job_of(&call, kept);
    job.operands[SLY_SET_COUNT] = count;
    sly_compute(&call, &job);
    return sly_end_call(&call);
}

sley_status sley_set_union(sley_array destination, sley_array count, sley_array a, sley_array b)
{
    return combine_sets(__func__, (const sley_array[]){destination, a, b, count},
                        SLY_KEEPS_A_ALONE | SLY_KEEPS_B_ALONE | SLY_KEEPS_MATCHED);
}

sley_status sley_set_intersection(sley_array destination, sley_array count, sley_array a, sley_array b)
{
    return combine_sets(__func__, (const sley_array[]){destination, a, b, count}, SLY_KEEPS_MATCHED);
}

sley_status sley_set_difference(sley_array destination, sley_array count, sley_array a, sley_array b)
{
    return combine_sets(__func__, (const sley_array[]){destination, a, b, count}, SLY_KEEPS_A_ALONE);
}
