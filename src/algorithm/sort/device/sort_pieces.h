// Sorts pieces in shared memory: whole short segments, or one tile of a long one. Each piece has a group of 2^k
// threads. A thread sorts its own keys, and then runs merge in pairs. A key takes along only its first place, by which
// its value is fetched at the end.
typedef struct sley_storage {
    sley_merge_key keys[sley_tile + SLEY_ITEMS + 1];
    sley_count begins[SLEY_IS_ONE_PIECE ? 1 : SLEY_THREADS];
    int lengths[SLEY_IS_ONE_PIECE ? 1 : SLEY_THREADS];
    unsigned short origins[SLEY_VALUE_SIZE ? sley_tile + SLEY_ITEMS + 1 : 1];
#if SLEY_HAS_COMPARISON
    unsigned short splits[SLEY_THREADS];
    int is_unsound;
#endif
} sley_storage;

// What a block does in one turn. `begin` and `length` are those of the thread's own piece.
typedef struct sley_turn {
    int group_log, length;
    sley_count begin;
    int passes; // that will merge it
} sley_turn;

// The blocks that a bin's short segments fill.
sley_inline unsigned sley_turns_of_bin(sley_global const sley_tally *tally, int bin)
{
    return (tally->counts[bin] + (SLEY_THREADS >> bin) - 1) / (SLEY_THREADS >> bin);
}

sley_inline unsigned sley_count_turns(const sley_params *params, sley_global char *workspace)
{
#if SLEY_HAS_OFFSETS
    unsigned turns = sley_long_tiles(params, workspace);
    for (int bin = 1; bin <= SLEY_THREADS_LOG; bin++)
        turns += sley_turns_of_bin(SLEY_TALLY(*params), bin);
    return SLEY_TALLY(*params)->is_unsound ? 0 : turns;
#else
    return sley_blocks_x;
#endif
}

sley_inline sley_turn sley_turn_at(const sley_params *params, sley_global char *workspace, unsigned number)
{
    sley_turn turn = {SLEY_THREADS_LOG, 0, 0, 0};
    const bool has_tiles = SLEY_IS_ONE_PIECE || SLEY_HAS_OFFSETS || params->group_log == SLEY_THREADS_LOG;
    const unsigned tiles = has_tiles ? sley_long_tiles(params, workspace) : 0;
    if (SLEY_IS_ONE_PIECE || number < tiles) {
        const sley_segment segment = sley_long_tile_at(params, workspace, number);
        const sley_count left = segment.length - segment.tile * sley_tile;
        turn.begin = segment.begin + segment.tile * sley_tile;
        turn.length = left < sley_tile ? left : sley_tile;
        turn.passes = sley_passes_for(segment.length);
        return turn;
    }
#if SLEY_HAS_OFFSETS
    sley_global const sley_tally *const tally = SLEY_TALLY(*params);
    for (number -= tiles; number >= sley_turns_of_bin(tally, turn.group_log); turn.group_log--)
        number -= sley_turns_of_bin(tally, turn.group_log);
    const unsigned entry = number * (SLEY_THREADS >> turn.group_log) + (sley_thread_x >> turn.group_log);
    if (entry < tally->counts[turn.group_log]) {
        turn.begin = SLEY_LIST(*params, turn.group_log)[entry].begin;
        turn.length = SLEY_LIST(*params, turn.group_log)[entry].length;
    }
#else
    turn.group_log = params->group_log;
    const long line = (long)number * (SLEY_THREADS >> turn.group_log) + (sley_thread_x >> turn.group_log);
    if (line < params->lines) {
        turn.begin = line * params->line_length;
        turn.length = params->line_length;
    }
#endif
    return turn;
}

// Gives the number of the element at a place in shared memory, and returns whether there is one.
sley_inline bool sley_find_element(sley_count *number, sley_shared const sley_storage *staged, const sley_turn *turn,
                                   unsigned place)
{
#if SLEY_IS_ONE_PIECE
    *number = turn->begin + place;
    return (int)place < turn->length;
#else
    const unsigned group = place / SLEY_ITEMS >> turn->group_log;
    const int in_piece = place - group * (SLEY_ITEMS << turn->group_log);
    *number = staged->begins[group] + in_piece;
    return in_piece < staged->lengths[group];
#endif
}

sley_inline void sley_sync_group(int threads)
{
#if SLEY_WARP > 1
    if (threads <= SLEY_WARP) {
        __syncwarp();
        return;
    }
#endif
    sley_barrier();
}

// Odd-even transposition, which is stable.
sley_inline void sley_sort_own(sley_merge_key *keys, int *origins, int count SLEY_ORDER_PARAMETER)
{
    SLEY_UNROLL
    for (int round = 0; round < SLEY_ITEMS; round++) {
        SLEY_UNROLL
        for (int k = round & 1; k + 1 < SLEY_ITEMS; k += 2) {
            const sley_merge_key left = keys[k], right = keys[k + 1];
            const int left_origin = origins[k], right_origin = origins[k + 1];
            const bool swaps = k + 1 < count && sley_is_before(right, left);
            keys[k] = swaps ? right : left;
            keys[k + 1] = swaps ? left : right;
            origins[k] = swaps ? right_origin : left_origin;
            origins[k + 1] = swaps ? left_origin : right_origin;
        }
    }
}

sley_inline void sley_stage_own(sley_shared sley_storage *staged, const sley_merge_key *keys, const int *origins)
{
    SLEY_EACH_ITEM staged->keys[sley_thread_x * SLEY_ITEMS + k] = keys[k];
    if (SLEY_VALUE_SIZE)
        SLEY_EACH_ITEM staged->origins[sley_thread_x * SLEY_ITEMS + k] = origins[k];
}

// Takes the thread's share of the merge of two runs of `width` threads. Its piece ends at that place.
// Keys are read ahead, past the runs too, where other threads may be writing; those are never compared or stored.
sley_inline void sley_merge_runs(sley_merge_key *keys, int *origins, sley_shared sley_storage *staged, int width,
                                 int end SLEY_ORDER_PARAMETER)
{
    const int a = min((int)(sley_thread_x & -2 * width) * SLEY_ITEMS, end);
    const int b = min(a + width * SLEY_ITEMS, end), b_end = min(b + width * SLEY_ITEMS, end);
    const int diagonal = min((int)sley_thread_x * SLEY_ITEMS, b_end) - a;
    const sley_run a_run = sley_staged_run(staged->keys + a, b - a);
    const sley_run b_run = sley_staged_run(staged->keys + b, b_end - b);
    const int from_a = sley_merge_path(&a_run, &b_run, diagonal SLEY_ORDER_ARGUMENT);
    sley_merge_cursor cursor = sley_cursor_at(staged->keys, a + from_a, b, b + diagonal - from_a, b_end);
    SLEY_EACH_ITEM
    {
        const int place = sley_take_key(&cursor, staged->keys, sley_a_is_next(&cursor SLEY_ORDER_ARGUMENT), &keys[k]);
        if (SLEY_VALUE_SIZE)
            origins[k] = staged->origins[place];
    }
#if SLEY_HAS_COMPARISON
    staged->splits[sley_thread_x] = a + from_a;
#endif
    sley_sync_group(2 * width);
#if SLEY_HAS_COMPARISON // keys would be lost unless each thread has stopped where the next began
    if (a + diagonal + SLEY_ITEMS < b_end && cursor.a != staged->splits[sley_thread_x + 1])
        staged->is_unsound = 1;
#endif
}

sley_inline void sley_sort_staged(sley_shared sley_storage *staged, const sley_turn *turn SLEY_ORDER_PARAMETER)
{
    const int first = sley_thread_x * SLEY_ITEMS, group = 1 << turn->group_log;
    const int end = (int)(sley_thread_x & -group) * SLEY_ITEMS + turn->length;
    const int longest = SLEY_IS_ONE_PIECE ? turn->length : group * SLEY_ITEMS;
    sley_merge_key keys[SLEY_ITEMS];
    int origins[SLEY_ITEMS];
    SLEY_EACH_ITEM keys[k] = staged->keys[first + k];
    SLEY_EACH_ITEM origins[k] = first + k;
    sley_sort_own(keys, origins, end - first SLEY_ORDER_ARGUMENT);
    sley_stage_own(staged, keys, origins);
#pragma unroll 1
    for (int width = 1; width * SLEY_ITEMS < longest; width *= 2) {
        sley_sync_group(2 * width);
        sley_merge_runs(keys, origins, staged, width, end SLEY_ORDER_ARGUMENT);
        sley_stage_own(staged, keys, origins);
    }
}

#define SLEY_EACH_ELEMENT SLEY_EACH_ITEM if (sley_find_element(&number, &staged, &turn, SLEY_PLACE))

SLEY_ENTRY_OF_BLOCKS sley_sort_pieces_kernel(SLEY_SORT_PARAMETERS)
{
    sley_shared_storage sley_storage staged;
    SLEY_BEGIN_COMPARING
    const unsigned turns = sley_count_turns(&params, workspace);
    SLEY_EACH_TURN(turn_number, turns)
    {
        const sley_turn turn = sley_turn_at(&params, workspace, turn_number);
#if SLEY_HAS_COMPARISON
        staged.is_unsound = 0;
#elif !SLEY_IS_ONE_PIECE
        if ((sley_thread_x & ((1 << turn.group_log) - 1)) == 0) {
            staged.begins[sley_thread_x >> turn.group_log] = turn.begin;
            staged.lengths[sley_thread_x >> turn.group_log] = turn.length;
        }
        sley_barrier();
#endif
        sley_count number;
        int thread = sley_thread_anew();
        sley_global const sley_merge_key *const from_keys = SLEY_SIDE(sley_merge_key, keys, false);
        sley_merge_key loaded[SLEY_ITEMS] = {0};
        SLEY_EACH_ELEMENT loaded[k] = from_keys[number];
        SLEY_EACH_ITEM staged.keys[SLEY_PLACE] = sley_flipped(loaded[k], params.flip);
        sley_barrier();
        sley_sort_staged(&staged, &turn SLEY_ORDER_ARGUMENT);
        sley_barrier();

        thread = sley_thread_anew();
#if SLEY_HAS_COMPARISON
        if (staged.is_unsound) { // the piece stays as it was
            sley_note_index_error(index_error, sley_index_error_comparison, 0, 0, 0);
            SLEY_EACH_ELEMENT
            {
                staged.keys[SLEY_PLACE] = from_keys[number];
                if (SLEY_VALUE_SIZE)
                    staged.origins[SLEY_PLACE] = SLEY_PLACE;
            }
        }
#endif
        SLEY_EACH_ELEMENT SLEY_SIDE(sley_merge_key, keys, turn.passes & 1)[number] =
            sley_flipped(staged.keys[SLEY_PLACE], turn.passes > 0 ? 0 : params.flip);
#if SLEY_VALUE_SIZE
        sley_payload moved[SLEY_ITEMS];
        SLEY_EACH_ELEMENT moved[k] =
            SLEY_SIDE(sley_payload, values, false)[number - SLEY_PLACE + staged.origins[SLEY_PLACE]];
        sley_phase_barrier();
        SLEY_EACH_ELEMENT SLEY_SIDE(sley_payload, values, turn.passes & 1)[number] = moved[k];
#endif
    }
}
