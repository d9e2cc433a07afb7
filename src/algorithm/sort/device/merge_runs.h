// One merge pass. A block stages its tile's keys of both runs, and each thread merges its steps of them. The results go
// back to shared memory, so that they leave in whole lines: the keys themselves or, with values, their places.
typedef struct sley_storage {
    sley_merge_key keys[sley_tile + SLEY_ITEMS + 1];
    unsigned short sources[SLEY_VALUE_SIZE ? sley_tile : 1];
#if SLEY_HAS_COMPARISON
    unsigned short splits[SLEY_THREADS];
    int is_unsound;
#endif
} sley_storage;

sley_inline sley_count sley_number_at(const sley_part *part, int place)
{
    return (place < part->a_count ? part->a : part->b - part->a_count) + place;
}

// The whole block calls it. Returns false if the merge has lost keys.
sley_inline bool sley_merge_staged(sley_shared sley_storage *staged, const sley_part *part SLEY_ORDER_PARAMETER)
{
    const int first = sley_thread_x * SLEY_ITEMS, diagonal = min(first, part->count);
    const sley_run a_run = sley_staged_run(staged->keys, part->a_count);
    const sley_run b_run = sley_staged_run(staged->keys + part->a_count, part->count - part->a_count);
    const int from_a = sley_merge_path(&a_run, &b_run, diagonal SLEY_ORDER_ARGUMENT);
    sley_merge_cursor cursor =
        sley_cursor_at(staged->keys, from_a, part->a_count, part->a_count + diagonal - from_a, part->count);
    sley_merge_key keys[SLEY_ITEMS];
    SLEY_EACH_ITEM
    {
        const int place = sley_take_key(&cursor, staged->keys, sley_a_is_next(&cursor SLEY_ORDER_ARGUMENT), &keys[k]);
        if (SLEY_VALUE_SIZE)
            staged->sources[first + k] = place;
    }
#if SLEY_HAS_COMPARISON
    staged->splits[sley_thread_x] = from_a;
#endif
    if (!SLEY_VALUE_SIZE || SLEY_HAS_COMPARISON)
        sley_barrier();
    if (!SLEY_VALUE_SIZE)
        SLEY_EACH_ITEM staged->keys[first + k] = keys[k];
#if SLEY_HAS_COMPARISON
    if (first + SLEY_ITEMS < part->count && cursor.a != staged->splits[sley_thread_x + 1])
        staged->is_unsound = 1;
    sley_barrier();
    return !staged->is_unsound;
#else
    sley_barrier();
    return true;
#endif
}

// Past the end of a tile that is not whole, its last element is read again.
#define SLEY_LAST_OR(place) min(place, part.count - 1)
#define SLEY_SOURCE(place) (SLEY_VALUE_SIZE ? staged.sources[place] : (place))

SLEY_ENTRY_OF_BLOCKS sley_merge_runs_kernel(SLEY_SORT_PARAMETERS)
{
    sley_shared_storage sley_storage staged;
    SLEY_BEGIN_COMPARING
    const unsigned turns = sley_merged_tiles(&params, workspace);
    SLEY_EACH_TURN(turn, turns)
    {
        sley_part part = ((sley_global const sley_part *)(workspace + params.parts))[turn];
        if (part.count == 0)
            SLEY_SKIP_TURN;
#if SLEY_HAS_COMPARISON
        if (SLEY_TALLY(params)->is_unsound) { // the parts may overlap, so each tile only moves to the other side
            part.a = part.to;
            part.a_count = part.count;
        }
        staged.is_unsound = 0;
#endif
        sley_global const sley_merge_key *const from_keys = SLEY_SIDE(sley_merge_key, keys, part.is_from_spare);
        int thread = sley_thread_anew();
        sley_merge_key loaded[SLEY_ITEMS];
        SLEY_EACH_ITEM loaded[k] = from_keys[sley_number_at(&part, SLEY_LAST_OR(SLEY_PLACE))];
        SLEY_EACH_ITEM staged.keys[SLEY_PLACE] = loaded[k];
        sley_barrier();
        const bool is_sound = sley_merge_staged(&staged, &part SLEY_ORDER_ARGUMENT);

        thread = sley_thread_anew();
        if (!is_sound) { // the tile only moves. A thread goes on to read no places but those that it resets
            sley_note_index_error(index_error, sley_index_error_comparison, 0, 0, 0);
#pragma unroll 1
            for (int k = 0; k < SLEY_ITEMS; k++) {
                if (SLEY_VALUE_SIZE)
                    staged.sources[SLEY_PLACE] = SLEY_PLACE;
                else
                    staged.keys[SLEY_PLACE] = from_keys[sley_number_at(&part, SLEY_LAST_OR(SLEY_PLACE))];
            }
        }
#if SLEY_VALUE_SIZE
        sley_global const sley_payload *const from_values = SLEY_SIDE(sley_payload, values, part.is_from_spare);
        sley_global sley_payload *const to_values = SLEY_SIDE(sley_payload, values, !part.is_from_spare) + part.to;
        sley_payload moved[SLEY_ITEMS];
        SLEY_EACH_ITEM moved[k] =
            from_values[sley_number_at(&part, SLEY_PLACE < part.count ? staged.sources[SLEY_PLACE] : 0)];
        SLEY_EACH_ITEM if (SLEY_PLACE < part.count) to_values[SLEY_PLACE] = moved[k];
#endif
        sley_global sley_merge_key *const to_keys = SLEY_SIDE(sley_merge_key, keys, !part.is_from_spare) + part.to;
        const unsigned long flip = part.is_last ? params.flip : 0;
        SLEY_EACH_ITEM if (SLEY_PLACE < part.count) to_keys[SLEY_PLACE] =
            sley_flipped(staged.keys[SLEY_SOURCE(SLEY_PLACE)], flip);
    }
}
