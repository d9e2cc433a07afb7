/* Reductions as they are defined. */
#include "algorithm/reduce/reduce.h"
#include "base/util.h"

/* The left part is the largest power of two that leaves something for the right. */
static void total(void *result, const sly_computation *job, const sly_access *source, sly_range numbers)
{
    if (numbers.end - numbers.begin == 1) {
        sly_read_elements(result, source, numbers, (sley_scalar)job->operands[SLY_RESULTS].view.type.scalar);
        return;
    }
    const sley_index middle = numbers.begin + (INT64_C(1) << sly_log2(numbers.end - numbers.begin - 1));
    sly_value left;
    total(left.bytes, job, source, (sly_range){numbers.begin, middle});
    total(result, job, source, (sly_range){middle, numbers.end});
    job->op->lanes(result, left.bytes, 1);
}

static sley_index position_of_best(const sly_computation *job, const sly_access *source, sly_range numbers)
{
    const sly_key_order order = sly_order_for_position(job);
    sley_index best = numbers.begin;
    for (sley_index k = best + 1; k < numbers.end; k++)
        if (sly_key_of(sly_bits_at(sly_address_of(source, k), 0, source->type.size), &order) <
            sly_key_of(sly_bits_at(sly_address_of(source, best), 0, source->type.size), &order))
            best = k;
    return best - numbers.begin;
}

sly_range sly_segment_at(const sly_access *offsets, sley_index k, sley_index count, sly_index_error *index_error)
{
    const sly_range segment = {sly_read_position(offsets, k), sly_read_position(offsets, k + 1)};
    if (segment.begin >= 0 && segment.begin <= segment.end && segment.end <= count)
        return segment;
    sly_note_index_error(index_error, SLY_INDEX_ERROR_SEGMENT, k, segment.end, count);
    return (sly_range){0, 0};
}

sley_status sly_reduce_plainly(const sly_computation *job)
{
    const sly_operand *const from = &job->operands[SLY_REDUCED];
    const sly_access results = sly_access_of(&job->operands[SLY_RESULTS], 0),
                     first_row = sly_access_of(from, job->axes);
    const sly_access offsets = sly_access_of(&job->operands[SLY_OFFSETS], 0);
    const sly_map kept = sly_map_of(&from->view, 0, job->axes);
    const sley_index rows = sly_length(&job->operands[SLY_RESULTS]), count = sly_length(from);
    sly_index_error index_error = {0};
    for (sley_index row = 0; row < rows; row++) {
        const sly_access source = offsets.memory ? first_row : sly_access_moved(&first_row, sly_follow_map(&kept, row));
        const sly_range numbers =
            offsets.memory ? sly_segment_at(&offsets, row, count, &index_error) : (sly_range){0, count / rows};
        sly_value result;
        if (numbers.begin == numbers.end)
            sly_empty_result(result.bytes, job, results.type);
        else if (sly_is_arg(job->mode))
            memcpy(result.bytes, &(sley_index){position_of_best(job, &source, numbers)}, sizeof(sley_index));
        else
            total(result.bytes, job, &source, numbers);
        sly_write_elements(&results, (sly_range){row, row + 1}, result.bytes);
    }
    return sly_explain_index_error(&index_error);
}
