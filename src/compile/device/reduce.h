// The building blocks of every reduction on a GPU, for the algorithms, a program's kernels and their sley_for loops.
//
//   Across           Function                 Order
//   one thread       sley_reduce_values       neighbours pair up
//   a warp, or part  sley_reduce_lanes        neighbours pair up
//   a thread block   sley_reduce_shared       neighbours pair up
//                    sley_reduce_block        any number of threads; without warps, the last add to the first
//   several blocks   sley_reduce_published    neighbours pair up, in the last block of the same launch; CUDA only
//                    sley_reduce_partials     each thread of one block takes every n-th total
//                    sley_collect_partials    the same, in the last block of the same launch; CUDA only
//   a group          sley_reduce_group        neighbours pair up, and then a team's blocks follow one another
//
// Each order is fixed, so results don't depend on timing. Where neighbours pair up, the operator needn't commute, and
// any mix of those functions builds the same balanced tree.
//
// OpenCL C has no templates, so a source has this file once for each operator, after warp.h and tile_status.cuh.
// print/variant.c and algorithm/device/operators.h define:
//
//   SLEY_TOTAL                  the type
//   SLEY_JOIN(a, b)             the operator
//   SLEY_REDUCER(name)          the name of that function for this operator
//   SLEY_CONTEXT, SLEY_PASS     a parameter that the operator needs and its argument, with commas; or empty

// `count` is a constant power of two. The values are overwritten.
sley_inline SLEY_TOTAL SLEY_REDUCER(sley_reduce_values)(SLEY_CONTEXT SLEY_TOTAL *values, int count)
{
    SLEY_UNROLL
    for (int level = 0; (1 << level) < count; level++) {
        SLEY_UNROLL
        for (int at = 0; at < count; at += 2 << level)
            values[at] = SLEY_JOIN(sley_value(values[at]), sley_value(values[at + (1 << level)]));
    }
    return values[0];
}

// The whole warp calls it. The first of each `lanes` threads, a constant power of two, gets their total.
sley_inline SLEY_TOTAL SLEY_REDUCER(sley_reduce_lanes)(SLEY_CONTEXT SLEY_TOTAL total, int lanes)
{
#pragma unroll
    for (int apart = 1; apart < lanes; apart *= 2)
        total = SLEY_JOIN(total, sley_from_lane(total, sley_lane + apart));
    return total;
}

// The same for the first `count` threads of the warp, which may have no more. `most` is a constant bound.
sley_inline SLEY_TOTAL SLEY_REDUCER(sley_reduce_some_lanes)(SLEY_CONTEXT SLEY_TOTAL total, int count, int most)
{
#pragma unroll
    for (int apart = 1; apart < most; apart *= 2) {
        const SLEY_TOTAL other = sley_from_lane(total, sley_lane + apart);
        if (sley_lane + apart < count)
            total = SLEY_JOIN(total, other);
    }
    return total;
}

// The whole block calls it. `held` has lines of 2^pitch_log totals. Each `together` lines, a power of two, are reduced
// column by column into the first of them.
sley_inline void SLEY_REDUCER(sley_reduce_shared)(SLEY_CONTEXT sley_shared SLEY_TOTAL *held, int lines, int together,
                                                  int pitch_log)
{
    sley_barrier();
#pragma unroll 1
    for (int level = 0; (1 << level) < together; level++) {
        for (int k = sley_thread_in_block; k < (lines >> (level + 1)) << pitch_log; k += sley_threads_in_block) {
            const int at = ((k >> pitch_log) << (level + 1 + pitch_log)) + (k & ((1 << pitch_log) - 1));
            held[at] = SLEY_JOIN(sley_value(held[at]), sley_value(held[at + (1 << (level + pitch_log))]));
        }
        sley_barrier();
    }
}

// The whole block calls it, each of its `threads` with its own number, and thread 0 gets the total. `held` has room for
// `room` totals, however many threads there are, and is free again on return. With warps, that is also a bound on
// those.
sley_inline SLEY_TOTAL SLEY_REDUCER(sley_reduce_block)(SLEY_CONTEXT SLEY_TOTAL total, sley_shared SLEY_TOTAL *held,
                                                       int room, int thread, int threads)
{
#if SLEY_WARP > 1
    const int warps = (threads + SLEY_WARP - 1) / SLEY_WARP, left_in_warp = threads - thread + thread % SLEY_WARP;
    if (threads % SLEY_WARP == 0)
        total = SLEY_REDUCER(sley_reduce_lanes)(SLEY_PASS total, SLEY_WARP);
    else
        total = SLEY_REDUCER(sley_reduce_some_lanes)(SLEY_PASS total, left_in_warp, SLEY_WARP);
    if (warps == 1)
        return total;
    if (thread % SLEY_WARP == 0)
        held[thread / SLEY_WARP] = total;
    sley_barrier();
    if (thread < SLEY_WARP)
        total = SLEY_REDUCER(sley_reduce_some_lanes)(SLEY_PASS held[thread < warps ? thread : 0], warps, room);
    sley_barrier();
#else
    for (int left = threads, leaving; left > 1; left -= leaving) {
        leaving = left / 2 < room ? left / 2 : room;
        if (thread < left && thread >= left - leaving)
            held[thread - (left - leaving)] = total;
        sley_barrier();
        if (thread < leaving)
            total = SLEY_JOIN(total, sley_value(held[thread]));
        sley_barrier();
    }
#endif
    return total;
}

// Adds this thread's share of an earlier launch's partial totals to its own. sley_reduce_block follows.
sley_inline SLEY_TOTAL SLEY_REDUCER(sley_reduce_partials)(SLEY_CONTEXT SLEY_TOTAL total,
                                                          sley_global const SLEY_TOTAL *partials, sley_offset count,
                                                          int thread, int threads)
{
    for (int k = thread; k < count; k += threads)
        total = SLEY_JOIN(total, sley_value(partials[k]));
    return total;
}

#if SLEY_WARP > 1
// The same for this launch's, which it waits for and clears. Only the last block calls it, so all the others get to
// run.
sley_inline SLEY_TOTAL SLEY_REDUCER(sley_collect_partials)(SLEY_CONTEXT SLEY_TOTAL total,
                                                           volatile unsigned long *tile_status, int thread, int threads)
{
    enum { at_once = sizeof(SLEY_TOTAL) <= 8 ? 4 : 1 };
#pragma unroll 1
    for (int first = thread; first < gridDim.x; first += at_once * threads) {
        SLEY_TOTAL partials[at_once];
        sley_take_statuses<at_once>(tile_status, first, threads, partials);
#pragma unroll
        for (int k = 0; k < at_once; k++)
            if (first + k * threads < gridDim.x)
                total = SLEY_JOIN(total, partials[k]);
    }
    return total;
}

// The launch's last block calls it, once each block's total is on its way through sley_publish_status. It waits for
// them, leaves their total in held[0], and zeroes the tile status again. No other block waits for anything, so all of
// them get to run. There are at most `per_thread` blocks for each thread, and `held` has room for a total from each
// warp.
template <int per_thread>
sley_inline void SLEY_REDUCER(sley_reduce_published)(SLEY_CONTEXT SLEY_TOTAL neutral, SLEY_TOTAL *held,
                                                     volatile unsigned long *tile_status)
{
    const unsigned first = sley_thread_in_block * per_thread;
    SLEY_TOTAL totals[per_thread];
#pragma unroll
    for (int k = 0; k < per_thread; k++)
        totals[k] = neutral;
    for (bool has_all = false; !has_all;) {
        has_all = true;
#pragma unroll
        for (int k = 0; k < per_thread; k++)
            if (first + k < gridDim.x)
                has_all &= sley_read_status(tile_status, first + k, &totals[k]);
    }
#pragma unroll
    for (int k = 0; k < per_thread; k++)
        if (first + k < gridDim.x)
            sley_clear_status<SLEY_TOTAL>(tile_status, first + k);

    const int warps = sley_threads_in_block / SLEY_WARP;
    SLEY_TOTAL total = SLEY_REDUCER(sley_reduce_values)(SLEY_PASS totals, per_thread);
    total = SLEY_REDUCER(sley_reduce_lanes)(SLEY_PASS total, SLEY_WARP);
    sley_barrier();
    if (sley_lane == 0)
        held[sley_warp] = total;
    SLEY_REDUCER(sley_reduce_shared)(SLEY_PASS held, warps, warps, 0);
}
#endif

#ifdef SLEY_REDUCES_GROUPS
#if SLEY_WARP > 1
// Every thread joins the same pairs in the same order, and so gets the same bits.
sley_inline SLEY_TOTAL SLEY_REDUCER(sley_reduce_butterfly)(SLEY_CONTEXT SLEY_TOTAL total, int lanes, unsigned mask)
{
#pragma unroll
    for (int apart = 1; apart < lanes; apart *= 2) {
        const SLEY_TOTAL other = __shfl_xor_sync(mask, total, apart);
        const bool is_second = sley_lane & apart;
        total = SLEY_JOIN(is_second ? other : total, is_second ? total : other);
    }
    return total;
}
#endif

// All of a group of groups.h calls it, and gets the total. It is also a barrier for the group.
sley_inline SLEY_TOTAL SLEY_REDUCER(sley_reduce_group)(sley_context *here, SLEY_CONTEXT int lanes, SLEY_TOTAL total)
{
    if (!SLEY_GROUPS || lanes == 1) // unless it optimises, PoCL miscompiles even a barrier that is never reached
        return total;
    sley_shared SLEY_TOTAL *const held = (sley_shared SLEY_TOTAL *)here->exchange;
#if SLEY_WARP > 1 && SLEY_INTERLEAVED == 1
    total = SLEY_REDUCER(sley_reduce_butterfly)(SLEY_PASS total, lanes < SLEY_WARP ? lanes : SLEY_WARP,
                                                sley_group_mask(lanes));
    if (lanes <= SLEY_WARP) {
        sley_order_writes(here, lanes);
        return total;
    }
    if (sley_lane == 0)
        held[sley_warp] = total;
    sley_barrier();
    total =
        SLEY_REDUCER(sley_reduce_butterfly)(SLEY_PASS held[sley_lane % (lanes / SLEY_WARP)], lanes / SLEY_WARP, ~0U);
#else
    held[sley_thread_x] = total;
    SLEY_REDUCER(sley_reduce_shared)(SLEY_PASS held, lanes, lanes, sley_trailing_zeros(SLEY_INTERLEAVED));
    total = held[here->totals_from];
#endif
#if SLEY_TEAMS // a block may be one barrier ahead of another, so the barriers use two sets of totals by turns
    const int count = here->blocks * SLEY_INTERLEAVED;
    long *const totals = here->team_totals + here->arrivals / here->blocks % 2 * count;
    if (sley_thread_x < SLEY_INTERLEAVED)
        *(volatile SLEY_TOTAL *)&totals[here->block * SLEY_INTERLEAVED + sley_thread_x] = total;
    sley_team_barrier(here);
    if (sley_thread_x < count) // a team has no more blocks than a group has threads
        held[sley_thread_x] = *(volatile SLEY_TOTAL *)&totals[sley_thread_x];
    sley_barrier();
    total = held[sley_thread_x % SLEY_INTERLEAVED];
    for (int at = SLEY_INTERLEAVED; at < count; at += SLEY_INTERLEAVED)
        total = SLEY_JOIN(total, held[at + sley_thread_x % SLEY_INTERLEAVED]);
#endif
    sley_phase_barrier();
    return total;
}
#endif

#undef SLEY_REDUCES_GROUPS
#undef SLEY_TOTAL
#undef SLEY_JOIN
#undef SLEY_REDUCER
#undef SLEY_CONTEXT
#undef SLEY_PASS
