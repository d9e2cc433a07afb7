// One pass of the sort for OpenCL, where no block may wait for another: each tile counts its digits of four bits, the
// counts are scanned, and then each tile counts again and moves its keys. A thread counts adjacent keys by itself.
enum { sley_digits = 16, sley_counting = 0 };

sley_inline int sley_digit_of(sley_key bits, const sley_params *params)
{
    return sley_key_of(bits, &params->order) >> 4 * params->pass & (sley_digits - 1);
}

// Makes an exclusive scan of the threads' counts, which lie digit by digit.
sley_inline void sley_scan_digits(sley_shared unsigned short *offsets, sley_shared sley_total *held)
{
    sley_shared unsigned short *const mine = offsets + sley_thread_x * sley_digits;
    sley_total sum = 0, all;
    for (int k = 0; k < sley_digits; k++)
        sum += mine[k];
    sum = sley_scan_warps(held, sum, &all);
    for (int k = 0; k < sley_digits; k++) {
        const unsigned short count = mine[k];
        mine[k] = sum;
        sum += count;
    }
}

sley_entry(SLEY_THREADS) sley_split_kernel(SLEY_SORT_PARAMETERS)
{
    sley_shared_storage sley_key staged[sley_tile];
    sley_shared_storage unsigned short origins[sley_tile], offsets[sley_digits * SLEY_THREADS];
    sley_shared_storage sley_total held[sley_warps], shifts[sley_digits];
    const int me = sley_thread_x, is_odd = params.pass & 1;
    const long first = (long)sley_block_x * sley_tile;
    const int valid = min(params.count - first, (long)sley_tile), end = min((me + 1) * SLEY_ITEMS, valid);
    SLEY_EACH_ITEM if (k * SLEY_THREADS + me < valid) staged[k * SLEY_THREADS + me] =
        SLEY_SIDE(const sley_key, keys, is_odd)[first + k * SLEY_THREADS + me];
    for (int digit = 0; digit < sley_digits; digit++)
        offsets[digit * SLEY_THREADS + me] = 0;
    sley_barrier();
    for (int k = me * SLEY_ITEMS; k < end; k++)
        offsets[sley_digit_of(staged[k], &params) * SLEY_THREADS + me]++;
    sley_barrier();
    sley_scan_digits(offsets, held);
    sley_barrier();

    for (int digit = me; digit < sley_digits; digit += SLEY_THREADS) {
        sley_global sley_count *const count =
            (sley_global sley_count *)(workspace + params.states) + (long)digit * sley_blocks_x + sley_block_x;
        const int offset = offsets[digit * SLEY_THREADS];
        if (params.step == sley_counting)
            *count = (digit + 1 < sley_digits ? offsets[(digit + 1) * SLEY_THREADS] : valid) - offset;
        else
            shifts[digit] = sley_blocks_x > 1 ? *count - offset : 0;
    }
    sley_barrier();
    const int moved = params.step == sley_counting ? 0 : valid;
    for (int k = me * SLEY_ITEMS; k < min(end, moved); k++)
        origins[offsets[sley_digit_of(staged[k], &params) * SLEY_THREADS + me]++] = k;
    sley_barrier();
    for (int k = me; k < moved; k += SLEY_THREADS) {
        const int origin = origins[k];
        const sley_count number = shifts[sley_digit_of(staged[origin], &params)] + k;
        SLEY_SIDE(sley_key, keys, !is_odd)[number] = staged[origin];
        if (SLEY_VALUE_SIZE)
            SLEY_SIDE(sley_payload, values, !is_odd)
        [number] = SLEY_SIDE(const sley_payload, values, is_odd)[first + origin];
    }
}
