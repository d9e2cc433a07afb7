// Scans one tile of rows, segments or runs. What earlier tiles come to joins the elements before the first head as they
// leave, so the look-back overlaps the rest of the work.
sley_inline sley_term sley_result_at(sley_shared const sley_term *staged, int place, int first_head, sley_term carry)
{
    const sley_term term = staged[place];
    return place < first_head ? sley_join_terms(carry, term) : term;
}

SLEY_ENTRY_OF_BLOCKS sley_scan_segments_kernel(const sley_params params, sley_global char *to,
                                               sley_global const char *from, sley_global const char *keys,
                                               sley_global char *workspace)
{
    sley_shared_storage sley_term staged[sley_tile];
    sley_shared_storage sley_stretch held[sley_warps + 1];
    sley_shared_storage int first_head;
    const sley_window window = sley_take_window(&params, workspace);
#ifdef SLEY_KEY_SIZE
    sley_shared_storage sley_key staged_keys[1 + sley_tile];
    sley_stage_keys(staged_keys, keys, &params, &window);
    sley_stage_terms(staged, from, &params, &window);
    sley_barrier();
    const unsigned heads = sley_heads_of_runs(staged_keys, &window);
#else
    const unsigned heads = sley_heads_of_segments(&params, workspace, &window);
    sley_stage_terms(staged, from, &params, &window);
    sley_barrier();
#endif
    sley_prefetch_inputs(from, keys, &params, &window);

    sley_term terms[SLEY_ITEMS];
    sley_stretch all;
    const sley_stretch earlier =
        sley_scan_block(held, sley_scan_terms(terms, staged, heads, params.is_exclusive), &all);
    sley_restage_terms(staged, terms, heads, earlier.tail);
    if (earlier.heads == 0 && heads != 0)
        first_head = sley_first_place + sley_trailing_zeros(heads);
    sley_exchange_totals(&held[sley_warps], workspace, &params, window.tile, all, false);
    sley_barrier();
    if (SLEY_WARP == 1 && params.step == sley_totalling)
        return;

    const sley_term carry = held[sley_warps].tail;
    const int open = all.heads > 0 ? first_head : sley_tile;
    if (sley_is_plain(&window, SLEY_IS_FLAT)) {
        sley_global sley_term *const mine = &SLEY_ELEMENT(sley_term, to, params.to, window.start + sley_thread_x, true);
        SLEY_EACH_ITEM mine[k * SLEY_THREADS] = sley_result_at(staged, k * SLEY_THREADS + sley_thread_x, open, carry);
        return;
    }
    for (int place = window.begin + sley_thread_x; place < window.end; place += SLEY_THREADS)
        SLEY_ELEMENT(sley_term, to, params.to, window.start + place, SLEY_IS_FLAT) =
            sley_result_at(staged, place, open, carry);
}
