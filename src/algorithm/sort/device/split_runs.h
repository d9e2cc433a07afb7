// Before a merge pass: finds what each tile takes from its two runs. A tile ends where the next begins, so the last
// thread of a block only serves the one before it.
sley_entry(SLEY_THREADS) sley_split_runs_kernel(SLEY_SORT_PARAMETERS)
{
    sley_shared_storage sley_count splits[SLEY_THREADS];
    SLEY_BEGIN_COMPARING
    const unsigned number = sley_block_x * (SLEY_THREADS - 1) + sley_thread_x;
    const bool has_tile = number < sley_merged_tiles(&params, workspace);
    sley_segment segment = {0, 0, 0};
    if (has_tile)
        segment = sley_long_tile_at(&params, workspace, number);
    const int passes_left = sley_passes_for(segment.length) - (int)params.pass;

    sley_part part = {0, 0, 0, 0, 0, passes_left & 1, passes_left == 1};
    sley_count from_a = 0, a_count = 0;
    bool ends_pair = true;
    if (passes_left > 0) {
        const sley_count run = (sley_count)sley_tile << params.pass;
        const sley_count pair = (segment.tile >> params.pass >> 1) * run * 2, left = segment.length - pair;
        const sley_count diagonal = segment.tile * sley_tile - pair;
        a_count = left < run ? left : run;
        const sley_count b_count = left - a_count < run ? left - a_count : run, to_go = a_count + b_count - diagonal;
        sley_global const sley_merge_key *const from = SLEY_SIDE(sley_merge_key, keys, passes_left & 1);
        const sley_run a_run = sley_global_run(from + segment.begin + pair, a_count);
        const sley_run b_run = sley_global_run(from + segment.begin + pair + a_count, b_count);
        from_a = sley_merge_path(&a_run, &b_run, diagonal SLEY_ORDER_ARGUMENT);
        ends_pair = to_go <= sley_tile;
        part.a = segment.begin + pair + from_a;
        part.b = segment.begin + pair + a_count + (diagonal - from_a);
        part.to = segment.begin + pair + diagonal;
        part.count = ends_pair ? to_go : sley_tile;
    }
    splits[sley_thread_x] = from_a;
    sley_barrier();
    if (!has_tile || sley_thread_x == SLEY_THREADS - 1)
        return;
    const sley_count taken = (ends_pair ? a_count : splits[sley_thread_x + 1]) - from_a;
    part.a_count = taken;
    ((sley_global sley_part *)(workspace + params.parts))[number] = part;
#if SLEY_HAS_COMPARISON
    if (taken > (sley_count)part.count) {
        SLEY_TALLY(params)->is_unsound = 1;
        sley_note_index_error(index_error, sley_index_error_comparison, 0, 0, 0);
    }
#endif
}
