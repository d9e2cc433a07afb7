// Onesweep's first kernel counts the digits of all passes. The last block to finish turns the counts into
// starts, and drops passes in which all keys have one digit, two at a time so that the keys end up where they began.
//
// Each lane of a warp counts in a bank of its own, so there are no conflicts, whatever the keys. The bank decides the
// pass, and the lanes take the passes in different orders.
sley_inline void sley_count_key(unsigned (*bins)[32], sley_key bits, const sley_key_order *order)
{
    const sley_key key = sley_key_of(bits, order);
#pragma unroll
    for (int step = 0; step < sley_passes; step++) {
        const int bank = sley_lane ^ step;
        atomicAdd(&bins[__byte_perm(key, (unsigned long)key >> 32, bank % sley_passes) & 255][bank], 1);
    }
}

sley_inline void sley_plan_passes(char *memory, sley_count count, sley_total *held)
{
    unsigned trivial = 0;
    for (int pass = 0; pass < sley_passes; pass++) {
        volatile sley_count *const start = &sley_pass_state_of(memory, 0, pass)->starts[threadIdx.x % sley_digits];
        const sley_count own = threadIdx.x < sley_digits ? *start : 0, so_far = sley_scan_lanes(own);
        sley_total all;
        const sley_count before = sley_scan_warps(held, sley_from_lane(so_far, 31), &all) + so_far - own;
        if (threadIdx.x < sley_digits)
            *start = before;
        trivial |= (__syncthreads_or(own == count) != 0) << pass;
    }
    if (__popc(trivial) % 2 != 0)
        trivial &= trivial - 1;
    if (threadIdx.x < sley_passes)
        ((sley_schedule *)memory)->ordinals[threadIdx.x] =
            trivial >> threadIdx.x & 1 ? -1 : __popc(~trivial & sley_lanes_before);
}

sley_entry(SLEY_THREADS) sley_count_digits_kernel(SLEY_SORT_PARAMETERS)
{
    __shared__ unsigned bins[sley_digits][32];
    __shared__ sley_total held[sley_warps];
    const sley_line line = sley_line_of_block(&params, workspace);
    const sley_key *const from = SLEY_SIDE(const sley_key, keys, false) + line.first;
    char *const histograms = line.histograms;
    for (int k = threadIdx.x; k < sley_digits * 32; k += SLEY_THREADS)
        bins[k / 32][k % 32] = 0;
    __syncthreads();

    long first = (long)line.block * sley_tile;
    for (; first + sley_tile <= params.count; first += (long)line.blocks * sley_tile) {
        sley_key mine[SLEY_ITEMS];
        SLEY_EACH_ITEM mine[k] = (from + first + threadIdx.x)[k * SLEY_THREADS];
        SLEY_EACH_ITEM sley_count_key(bins, mine[k], &params.order);
    }
    for (first += threadIdx.x; first < params.count; first += SLEY_THREADS)
        sley_count_key(bins, from[first], &params.order);
    __syncthreads();

    for (int k = threadIdx.x; k < sley_digits * sley_passes; k += SLEY_THREADS) {
        unsigned sum = 0;
#pragma unroll
        for (int bank = 0; bank < 32; bank += sley_passes)
            sum += bins[k / sley_passes][(k + bank) % 32];
        sley_count *const total = &sley_pass_state_of(histograms, 0, k % sley_passes)->starts[k / sley_passes];
        if (sum > 0 && SLEY_WIDE)
            atomicAdd((unsigned long long *)total, sum);
        else if (sum > 0)
            atomicAdd((unsigned *)total, sum);
    }
    __threadfence();
    __syncthreads();
    if (__syncthreads_or(threadIdx.x == 0 &&
                         atomicAdd(&((sley_schedule *)histograms)->finished, 1) == line.blocks - 1)) {
        __threadfence();
        sley_plan_passes(histograms, params.count, held);
    }
}
