// A reduction whose rows lie side by side in memory. A block takes a strip of them, and a thread a pack of that.
sley_entry(SLEY_THREADS) sley_columns_kernel(const sley_params params, sley_global char *to,
                                             sley_global const char *from SLEY_PRODUCER_PARAMETERS)
{
    sley_shared_storage sley_total held[SLEY_ITERATIONS * SLEY_THREADS * SLEY_WIDTH];
    const int width = 1 << params.columns_log, across = width / SLEY_WIDTH, down = SLEY_THREADS / across;
    const int x = sley_thread_x & (across - 1), y = sley_thread_x / across;
    const unsigned strips = (params.rows + width - 1) >> params.columns_log;
    const sley_count part = sley_block_x / strips, first_row = (sley_count)(sley_block_x % strips)
                                                               << params.columns_log;
    const sley_count row = first_row + x * SLEY_WIDTH;
    const int valid = sley_valid_from(row, params.rows);

#pragma unroll 1
    for (int iteration = 0; iteration < params.iterations; iteration++) {
        const int line = iteration * down + y;
        const sley_count first = (part << params.span_log) + line * SLEY_LOADS;
        sley_items items[SLEY_LOADS];
        SLEY_UNROLL
        for (int load = 0; load < SLEY_LOADS; load++)
            sley_load(&items[load], from, &params, row, first + load,
                      first + load < (sley_count)params.count ? valid : 0, true SLEY_PRODUCER_ARGUMENTS);
        SLEY_UNROLL
        for (int k = 0; k < SLEY_WIDTH; k++) {
            sley_total totals[SLEY_LOADS];
            SLEY_UNROLL
            for (int load = 0; load < SLEY_LOADS; load++)
                totals[load] = k < valid && first + load < (sley_count)params.count
                                   ? sley_lift(items[load].at[k], first + load, &params.order)
                                   : sley_neutral();
            held[line * width + x * SLEY_WIDTH + k] = sley_reduce_values(totals, SLEY_LOADS);
        }
    }
    sley_reduce_shared(held, params.iterations * down, params.iterations * down, params.columns_log);
    for (int k = sley_thread_x; k < width && first_row + k < (sley_count)params.rows; k += SLEY_THREADS)
        sley_store(to, &params, part * (sley_count)params.rows + first_row + k, sley_value(held[k]));
}
