// One tile of a set operation. Each thread takes its steps along the balanced path, and what is kept is gathered in
// shared memory. The tile learns how many come before it as a selection's does: by looking back or, in the last of
// three steps, from the scan of what the first has counted.
enum { sley_keeps_a_alone = 1, sley_keeps_b_alone = 2, sley_keeps_matched = 4 };
enum { sley_one_pass, sley_counting, sley_placing };

typedef struct sley_params {
    sley_inputs inputs;
    sley_layout to;
    long keeps, room, kept_count, workspace, step;
} sley_params;

// Returns a bit for each of the thread's keys that is kept.
sley_inline unsigned sley_walk(sley_key *keys, sley_shared const sley_key *staged, const sley_part *part, int keeps)
{
    const sley_run a = sley_staged_run(staged, part->a_count);
    const sley_run b = sley_staged_run(staged + part->a_count, part->count - part->a_count);
    const int first = sley_first_step(part), left = part->count - first;
    sley_split split;
    bool match_is_next = sley_balanced_path(&split, &a, &b, first);
    sley_merge_cursor cursor = sley_cursor_at(staged, split.a, part->a_count, part->a_count + split.b, part->count);
    unsigned of_a = 0, matched = 0;
    const unsigned first_is_match = match_is_next;
    SLEY_EACH_ITEM
    {
        const bool takes_a = !match_is_next && sley_a_is_next(&cursor);
        match_is_next = takes_a && cursor.b < cursor.b_end && !sley_is_before(cursor.a_key, cursor.b_key);
        if (takes_a)
            of_a |= 1U << k;
        if (match_is_next)
            matched |= 1U << k;
        sley_take_key(&cursor, staged, takes_a, &keys[k]);
    }
    unsigned kept = keeps & sley_keeps_matched ? matched : 0;
    if (keeps & sley_keeps_a_alone)
        kept |= of_a & ~matched;
    if (keeps & sley_keeps_b_alone)
        kept |= ~(of_a | matched << 1 | first_is_match);
    return kept & ((1U << (left < SLEY_ITEMS ? left : SLEY_ITEMS)) - 1);
}

SLEY_ENTRY_OF_BLOCKS sley_sets_kernel(const sley_params params, sley_global char *to, sley_global char *kept_count,
                                      sley_global const char *a, sley_global const char *b, sley_global char *workspace,
                                      sley_global sley_index_error *index_error)
{
    sley_shared_storage sley_key staged[sley_tile + SLEY_ITEMS + 1];
    sley_shared_storage sley_total held[sley_warps + 1];
    sley_global sley_total *const counts = (sley_global sley_total *)(workspace + params.workspace);
    const sley_inputs *const inputs = &params.inputs;
#if SLEY_WARP > 1
    const unsigned tile = sley_take_tile(workspace + params.workspace);
#else
    const unsigned tile = sley_block_x;
#endif
    const sley_part part = sley_part_of(inputs, workspace, tile);
    const sley_part later = sley_part_of(inputs, workspace, tile + (long)SLEY_AHEAD);
    sley_stage_keys(staged, SLEY_KEYS_AT(a, inputs->a), SLEY_KEYS_AT(b, inputs->b), &part, index_error);
    if (SLEY_AHEAD)
        sley_prefetch_part(a + inputs->a, b + inputs->b, SLEY_KEY_SIZE, inputs, &later);

    sley_key keys[SLEY_ITEMS];
    const unsigned kept_bits = sley_walk(keys, staged, &part, params.keeps);
    const sley_total mine = sley_count_bits(kept_bits);
    sley_total kept;
    int next = sley_scan_block(held, mine, &kept);
#if SLEY_WARP > 1
    if (sley_warp == 0)
        held[sley_warps] = sley_look_back(workspace + params.workspace, tile, kept, 0);
#else
    if (sley_thread_x == 0)
        held[sley_warps] = params.step == sley_placing ? counts[tile] : 0;
#endif
    SLEY_EACH_ITEM if (kept_bits >> k & 1) staged[next++] = keys[k];
    sley_barrier();
    if (SLEY_WARP == 1 && params.step == sley_counting) {
        if (sley_thread_x == 0)
            counts[tile] = kept;
        return;
    }

    // They fit, unless keys are out of order.
    const sley_count before = held[sley_warps], room = params.room;
    const bool fit = before + kept <= room;
    if (tile == inputs->tiles - 1 && sley_thread_x == 0)
        *(sley_global long *)(kept_count + params.kept_count) = fit ? before + kept : room;
    for (int place = sley_thread_x; fit && place < (int)kept; place += SLEY_THREADS)
        SLEY_ELEMENT(sley_key, to, params.to, before + place, SLEY_IS_FLAT) = staged[place];
}
