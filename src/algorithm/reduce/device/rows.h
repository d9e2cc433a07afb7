// A reduction whose rows lie along memory. A row is cut or padded to spans of a power of two, and a block takes one or
// several spans.

#if SLEY_PARTIALS
#define SLEY_STATUS_PARAMETER , volatile unsigned long *tile_status
#else
#define SLEY_STATUS_PARAMETER
#endif

sley_entry(SLEY_THREADS) sley_rows_kernel(const sley_params params, sley_global char *to,
                                          sley_global const char *from SLEY_STATUS_PARAMETER SLEY_PRODUCER_PARAMETERS)
{
    enum { group = SLEY_WARP * SLEY_WIDTH }; // the elements that a warp loads at once
    sley_shared_storage sley_total held[SLEY_ITERATIONS * sley_warps * SLEY_LOADS];
    const int groups = params.iterations * sley_warps * SLEY_LOADS, span = 1 << params.span_log,
              spans = groups * group >> params.span_log;
    const sley_count part = sley_block_x % (unsigned)params.parts, first = part << params.span_log;
    const sley_count first_row = (sley_count)(sley_block_x / (unsigned)params.parts) * spans;

#pragma unroll 1
    for (int iteration = 0; iteration < params.iterations; iteration++) {
        const int first_group = (iteration * sley_warps + sley_warp) * SLEY_LOADS;
        sley_items items[SLEY_LOADS];
#define SLEY_LOCATE(load)                                                                           \
    const int at = (first_group + (load)) * group + sley_lane * SLEY_WIDTH;                         \
    const sley_count row = first_row + (at >> params.span_log), number = first + (at & (span - 1)); \
    const int valid = row < (sley_count)params.rows ? sley_valid_from(number, params.count) : 0;
#ifdef SLEY_FLAT_ARRAYS // with a test before each of a producer's loads, each would wait for the work on the last
        bool is_whole = true;
        SLEY_UNROLL
        for (int load = 0; load < SLEY_LOADS; load++) {
            SLEY_LOCATE(load)
            is_whole &= valid == SLEY_WIDTH;
        }
        if (SLEY_LOADS > 1 && SLEY_HAS_PACKS && is_whole) {
            SLEY_UNROLL
            for (int load = 0; load < SLEY_LOADS; load++) {
                SLEY_LOCATE(load)
                sley_load(&items[load], from, &params, row, number, SLEY_WIDTH, false SLEY_PRODUCER_ARGUMENTS);
            }
        } else
#endif
        {
            SLEY_UNROLL
            for (int load = 0; load < SLEY_LOADS; load++) {
                SLEY_LOCATE(load)
                sley_load(&items[load], from, &params, row, number, valid, false SLEY_PRODUCER_ARGUMENTS);
            }
        }
        SLEY_UNROLL
        for (int load = 0; load < SLEY_LOADS; load++) {
            SLEY_LOCATE(load)
            sley_total totals[SLEY_WIDTH];
            SLEY_UNROLL
            for (int k = 0; k < SLEY_WIDTH; k++)
                totals[k] = k < valid ? sley_lift(items[load].at[k], number + k, &params.order) : sley_neutral();
            const sley_total total = sley_reduce_lanes(sley_reduce_values(totals, SLEY_WIDTH), SLEY_LANES);
            if (SLEY_LANES < SLEY_WARP && sley_lane % SLEY_LANES == 0 && valid > 0)
                sley_store(to, &params, row, total);
            if (SLEY_LANES == SLEY_WARP && sley_lane == 0)
                held[first_group + load] = total;
        }
    }
#if SLEY_PARTIALS
    sley_reduce_shared(held, groups, groups, 0);
    if (threadIdx.x == 0)
        sley_publish_status(tile_status, blockIdx.x, held[0]);
    if (blockIdx.x == gridDim.x - 1) {
        sley_reduce_published<SLEY_PARTIALS>(sley_neutral(), held, tile_status);
        if (threadIdx.x == 0)
            sley_store(to, &params, 0, held[0]);
    }
#elif SLEY_LANES == SLEY_WARP // or else a span was only that many lanes
    sley_reduce_shared(held, groups, span / group, 0);
    for (int k = sley_thread_x; k < spans && first_row + k < (sley_count)params.rows; k += SLEY_THREADS)
        sley_store(to, &params, (first_row + k) * (sley_count)params.parts + part,
                   sley_value(held[k * (span / group)]));
#endif
}
