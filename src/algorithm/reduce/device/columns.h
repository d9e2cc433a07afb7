// A reduction whose rows lie side by side in memory. A block takes a strip of them, and a thread a pack of that.
sley_entry(SLEY_THREADS) sley_columns_kernel(const sley_plan plan, sley_global char *to, sley_global const char *from)
{
    sley_shared_storage sley_total held[SLEY_ITERATIONS * SLEY_THREADS * SLEY_WIDTH];
    const int width = 1 << plan.columns_log, across = width / SLEY_WIDTH, down = SLEY_THREADS / across;
    const int x = sley_thread_x & (across - 1), y = sley_thread_x / across;
    const unsigned strips = (plan.rows + width - 1) >> plan.columns_log;
    const sley_count part = sley_block_x / strips, first_row = (sley_count)(sley_block_x % strips) << plan.columns_log;
    const sley_count row = first_row + x * SLEY_WIDTH;
    const int valid = sley_valid_from(row, plan.rows);

#pragma unroll 1
    for (int iteration = 0; iteration < plan.iterations; iteration++) {
        const int line = iteration * down + y;
        const sley_count first = (part << plan.span_log) + line * SLEY_LOADS;
        sley_items items[SLEY_LOADS];
        SLEY_UNROLL
        for (int load = 0; load < SLEY_LOADS; load++)
            sley_load(&items[load], from, &plan, row, first + load, first + load < (sley_count)plan.count ? valid : 0,
                      true);
        SLEY_UNROLL
        for (int k = 0; k < SLEY_WIDTH; k++) {
            sley_total totals[SLEY_LOADS];
            SLEY_UNROLL
            for (int load = 0; load < SLEY_LOADS; load++)
                totals[load] = k < valid && first + load < (sley_count)plan.count
                                   ? sley_lift(items[load].at[k], first + load, &plan.order)
                                   : sley_neutral();
            SLEY_FOLD(totals, SLEY_LOADS)
            held[line * width + x * SLEY_WIDTH + k] = totals[0];
        }
    }
    sley_fold_held(held, plan.iterations * down, plan.iterations * down, plan.columns_log);
    for (int k = sley_thread_x; k < width && first_row + k < (sley_count)plan.rows; k += SLEY_THREADS)
        sley_store(to, &plan, part * (sley_count)plan.rows + first_row + k, sley_value(held[k]));
}
