// A lower or an upper bound for each thread. All take the same number of steps.
typedef struct sley_params {
    sley_layout positions, sorted, wanted;
    long count, sorted_count, position_size;
    sley_key_order order;
} sley_params;

sley_entry(SLEY_THREADS) sley_search_kernel(const sley_params params, sley_global char *positions,
                                            sley_global const char *sorted, sley_global const char *wanted)
{
    const sley_count number = (sley_count)sley_block_x * SLEY_THREADS + sley_thread_x;
    if (number >= (sley_count)params.count)
        return;
    const sley_key key = sley_key_of(SLEY_ELEMENT(const sley_key, wanted, params.wanted, number, false), &params.order);
    sley_count found = 0;
    for (sley_count candidates = params.sorted_count + 1; candidates > 1; candidates -= candidates / 2) {
        const sley_key tried =
            sley_key_of(SLEY_ELEMENT(const sley_key, sorted, params.sorted, found + candidates / 2 - 1, SLEY_IS_FLAT),
                        &params.order);
        if (SLEY_IS_UPPER ? tried <= key : tried < key)
            found += candidates / 2;
    }
    if (params.position_size == 4)
        SLEY_ELEMENT(int, positions, params.positions, number, false) = found;
    else
        SLEY_ELEMENT(long, positions, params.positions, number, false) = found;
}
