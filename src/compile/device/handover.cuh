// Adds up the partial sums that the kernel ahead has left: see backend/gpu/handover.h. The order is that of
// sley_collect_partials and sley_reduce_block in a block of that kernel: each of its threads adds every n-th partial
// sum, and then neighbours pair up. A thread here stands for the one that has its number there.
//
// The whole block calls sley_request_sum, and then sley_receive_sum. Its other loads go between them, so that they
// don't hold up these, and are under way while the sum is made.
enum { sley_handing_warps = 8 };

template <class T> struct sley_share {
    T partials[SLEY_HANDED_ROUNDS];
};

template <class T> sley_inline sley_share<T> sley_request_sum(const char *tile_status, int word, int count, int threads)
{
    const T *const first = (const T *)((const long *)tile_status + word) + sley_thread_in_block;
    const int left = sley_thread_in_block < threads ? count - sley_thread_in_block : 0;
    sley_share<T> share;
#pragma unroll
    for (int round = 0; round < SLEY_HANDED_ROUNDS; round++)
        share.partials[round] = round * threads < left ? first[round * SLEY_HANDED_ROUND] : 0;
    return share;
}

// The block's last warp may be short. The first block also stores the sum.
template <class T> sley_inline T sley_receive_sum(const T *result, T *held, sley_share<T> share)
{
    const int warps = (sley_threads_in_block + SLEY_WARP - 1) / SLEY_WARP;
    T sum = 0;
    if (sley_warp < warps) { // always, but the assembler moves none of the other loads into a branch
#pragma unroll
        for (int round = 0; round < SLEY_HANDED_ROUNDS; round++)
            sum += share.partials[round];
#pragma unroll
        for (int apart = 1; apart < SLEY_WARP; apart *= 2) {
            const T other = __shfl_down_sync(~0U, sum, apart);
            if (sley_thread_in_block + apart < sley_threads_in_block)
                sum += other;
        }
        if (sley_lane == 0)
            held[sley_warp] = sum;
    }
    if (sley_thread_in_block >= warps && sley_thread_in_block < sley_handing_warps)
        held[sley_thread_in_block] = 0;
    sley_barrier();
    sum = (held[0] + held[1] + (held[2] + held[3])) + (held[4] + held[5] + (held[6] + held[7]));
    if ((sley_thread_in_block | sley_block_x | sley_block_y | sley_block_z) == 0)
        *(T *)result = sum;
    return sum;
}
