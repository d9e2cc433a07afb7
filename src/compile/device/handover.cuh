// Adds up the `count` partial sums that the kernel ahead has left: see backend/gpu/handover.h. The order is that of
// sley_collect_partials and sley_reduce_block, in a block of that kernel's `threads`: each adds every n-th partial sum,
// and then neighbours pair up.
//
// Every thread of the block calls it, though not all from one place. The first block also stores the sum.
enum { sley_handing_warps = 8 };
template <class T>
sley_inline T sley_receive_sum(const T *result, T *held, const char *tile_status, int word, int count, int threads)
{
    const T *const partials = (const T *)((const long *)tile_status + word);
    const int whole_warps = sley_threads_in_block / SLEY_WARP;
#pragma unroll 1
    for (int warp = sley_warp; warp < sley_handing_warps && sley_warp < whole_warps; warp += whole_warps) {
        const int thread = warp * SLEY_WARP + sley_lane;
        T sum = 0;
#pragma unroll
        for (int round = 0; round < SLEY_HANDED_ROUNDS; round++)
            sum += thread < threads && round * threads + thread < count ? partials[round * threads + thread] : 0;
#pragma unroll
        for (int apart = 1; apart < SLEY_WARP; apart *= 2)
            sum += __shfl_down_sync(~0U, sum, apart);
        if (sley_lane == 0)
            held[warp] = sum;
    }
    asm volatile("barrier.sync 1;" : : : "memory");
    const T sum = (held[0] + held[1] + (held[2] + held[3])) + (held[4] + held[5] + (held[6] + held[7]));
    if ((sley_thread_in_block | sley_block_x | sley_block_y | sley_block_z) == 0)
        *(T *)result = sum;
    return sum;
}
