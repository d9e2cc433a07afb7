// Counts the next digit of the keys that have their line's prefix.
sley_entry(SLEY_THREADS) sley_count_candidates_kernel(SLEY_SELECT_PARAMETERS)
{
    sley_shared_storage unsigned histogram[sley_digits];
    const unsigned blocks_in_line = (params.tiles - 1) / params.tiles_in_block + 1,
                   line = sley_block_x / blocks_in_line;
    sley_global sley_search *const search = SLEY_SEARCH(line);
    const sley_key prefix = search->prefix, mask = search->mask;
    const long first = (sley_block_x - line * blocks_in_line) * params.tiles_in_block;
    const long end = search->is_done ? first : min(first + params.tiles_in_block, params.tiles);
    for (int digit = sley_thread_x; digit < sley_digits; digit += SLEY_THREADS)
        histogram[digit] = 0;
    sley_barrier();

    for (long at = first * sley_tile + sley_thread_x; at < end * sley_tile; at += sley_tile) {
        sley_key own[SLEY_ITEMS];
        const int count = sley_load_own(own, SLEY_LINE(line), params.length, at, SLEY_THREADS);
        SLEY_EACH_ITEM
        {
            const sley_key key = sley_key_of(own[k], &params.order);
            if (k < count && (key & mask) == prefix)
                sley_add_atomically(&histogram[key >> (int)params.shift & (sley_digits - 1)], 1U);
        }
    }
    sley_barrier();
    for (int digit = sley_thread_x; digit < sley_digits; digit += SLEY_THREADS)
        if (histogram[digit] > 0)
            sley_add_atomically(&search->histogram[digit], histogram[digit]);
}
