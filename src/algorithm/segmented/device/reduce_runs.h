// Reduces the runs of one tile, or counts their keys. It lists the places of its heads, and then each thread takes a
// head: it writes that key, and the total of the run that ends there. The last tile also ends the last run.

#if SLEY_COUNTS
// The thread's keys from its last head on.
sley_inline sley_stretch sley_count_keys(unsigned heads, const sley_window *window)
{
    const int end = sley_place_in_tile(window->end, sley_first_place), own = end < SLEY_ITEMS ? end : SLEY_ITEMS;
    const sley_stretch mine = {(sley_count)sley_count_bits(heads),
                               heads ? own - 31 + (int)sley_leading_zeros(heads) : own};
    return mine;
}
#endif

SLEY_ENTRY_OF_BLOCKS sley_reduce_runs_kernel(const sley_params params, sley_global char *to,
                                             sley_global const char *__restrict__ from,
                                             sley_global const char *__restrict__ keys, sley_global char *workspace,
                                             sley_global char *first_keys, sley_global char *run_count)
{
    sley_shared_storage sley_key staged_keys[1 + sley_tile];
    sley_shared_storage unsigned short places[sley_tile];
    sley_shared_storage sley_stretch held[sley_warps + 1];
    const sley_window window = sley_take_window(&params, workspace);
    sley_stage_keys(staged_keys, keys, &params, &window);
#if !SLEY_COUNTS
    sley_shared_storage sley_term staged[sley_tile];
    sley_stage_terms(staged, from, &params, &window);
#endif
    sley_barrier();
    sley_prefetch_inputs(from, keys, &params, &window);

    const unsigned heads = sley_heads_of_runs(staged_keys, &window);
    sley_stretch all;
#if SLEY_COUNTS
    const sley_stretch earlier = sley_scan_block(held, sley_count_keys(heads, &window), &all);
#else
    sley_term terms[SLEY_ITEMS];
    const sley_stretch earlier = sley_scan_block(held, sley_scan_terms(terms, staged, heads, false), &all);
    sley_restage_terms(staged, terms, heads, earlier.tail);
#endif
    sley_exchange_totals(&held[sley_warps], workspace, &params, window.tile, all, true);
    int next = earlier.heads;
    for (unsigned left = heads; left != 0; left &= left - 1)
        places[next++] = sley_first_place + sley_trailing_zeros(left);
    sley_barrier();
    if (SLEY_WARP == 1 && params.step == sley_totalling)
        return;

    const sley_stretch before = held[sley_warps];
    for (int head = sley_thread_x; head < (int)all.heads; head += SLEY_THREADS) {
        const int place = places[head];
        const sley_count run = before.heads + head;
#if SLEY_COUNTS
        sley_term total = head > 0 ? place - places[head - 1] : place;
#else
        sley_term total = place > 0 ? staged[place - 1] : sley_no_term();
#endif
        if (head == 0)
            total = sley_join_terms(before.tail, total);
        SLEY_ELEMENT(sley_key, first_keys, params.first_keys, run, SLEY_KEYS_ARE_FLAT) = staged_keys[1 + place];
        if (run > 0)
            SLEY_ELEMENT(sley_term, to, params.to, run - 1, SLEY_IS_FLAT) = total;
    }
    if (window.tile == sley_blocks_x - 1 && sley_thread_x == 0) {
        const sley_stretch whole = sley_join(before, all);
        SLEY_ELEMENT(sley_term, to, params.to, whole.heads - 1, SLEY_IS_FLAT) = whole.tail;
        *(sley_global long *)(run_count + params.run_count) = whole.heads;
    }
}
