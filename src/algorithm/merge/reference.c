/* Merges and set operations as they are defined. */
#include "algorithm/merge/merge.h"

static uint64_t key_at(const sly_access *keys, sley_index k)
{
    const sly_key_order order = sly_key_order_of(keys->type, false, false);
    return sly_key_of(sly_bits_at(sly_address_of(keys, k), 0, keys->type.size), &order);
}

sley_status sly_check_ascending(const sly_computation *job)
{
    sly_index_error index_error = {0};
    for (int side = 0; side < 2; side++) {
        const sly_operand *const operand = &job->operands[SLY_A_KEYS + side];
        const sly_access keys = sly_access_of(operand, 0);
        for (sley_index k = 1, count = sly_length(operand); k < count && !index_error.is_claimed; k++)
            if (key_at(&keys, k) < key_at(&keys, k - 1))
                sly_note_index_error(&index_error, SLY_INDEX_ERROR_ORDER, k, side, count);
    }
    return sly_explain_index_error(&index_error);
}

sley_status sly_merge_plainly(const sly_computation *job)
{
    const sley_status status = sly_check_ascending(job);
    if (status != SLEY_OK)
        return status;
    sly_access all[SLY_B_VALUES + 1];
    for (int k = 0; k <= SLY_B_VALUES; k++)
        all[k] = sly_access_of(&job->operands[k], 0);
    const sley_index a_count = sly_length(&job->operands[SLY_A_KEYS]), b_count = sly_length(&job->operands[SLY_B_KEYS]);
    sley_index next = 0;
    for (sley_index a = 0, b = 0; a < a_count || b < b_count;) {
        const bool has_both = a < a_count && b < b_count;
        const bool takes_a = has_both ? key_at(&all[SLY_A_KEYS], a) <= key_at(&all[SLY_B_KEYS], b) : a < a_count;
        const bool is_matched = job->mode && has_both && key_at(&all[SLY_A_KEYS], a) == key_at(&all[SLY_B_KEYS], b);
        const int alone = takes_a ? SLY_KEEPS_A_ALONE : SLY_KEEPS_B_ALONE;
        if (!job->mode && all[SLY_MERGED_VALUES].memory)
            sly_move_element(&all[SLY_MERGED_VALUES], next, &all[takes_a ? SLY_A_VALUES : SLY_B_VALUES],
                             takes_a ? a : b);
        if (!job->mode || job->mode & (is_matched ? SLY_KEEPS_MATCHED : alone))
            sly_move_element(&all[SLY_MERGED], next++, &all[takes_a ? SLY_A_KEYS : SLY_B_KEYS], takes_a ? a : b);
        a += takes_a;
        b += !takes_a || is_matched;
    }
    if (job->mode)
        sly_write_position(&all[SLY_SET_COUNT], 0, next);
    return SLEY_OK;
}
