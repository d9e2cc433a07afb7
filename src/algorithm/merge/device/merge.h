// Merges one tile. Each thread merges its steps from shared memory, and the results go back there, so that they leave
// in whole lines. With values, what goes back is the place of each result's source, and the values are fetched by that.
typedef struct sley_params {
    sley_inputs inputs;
    sley_layout to, to_values, a_values, b_values;
} sley_params;

#ifdef SLEY_ELEMENT_SIZE
sley_inline void sley_move_values(sley_global char *to, sley_global const char *a, sley_global const char *b,
                                  const sley_params *params, const sley_part *part,
                                  sley_shared const unsigned short *sources, bool is_whole)
{
    const sley_count first = (sley_count)sley_block_x * sley_tile + sley_thread_x;
#if SLEY_ELEMENTS_ARE_FLAT && SLEY_ELEMENT_SIZE <= 16 && !defined(SLEY_LEAVES)
    sley_global const sley_element *const of_a = &sley_load_element(a, params->a_values, part->begin.a);
    sley_global const sley_element *const of_b = &sley_load_element(b, params->b_values, part->begin.b) - part->a_count;
    sley_element values[SLEY_ITEMS];
    SLEY_EACH_ITEM if (is_whole || k * SLEY_THREADS + (int)sley_thread_x < part->count)
    {
        const int source = sources[k * SLEY_THREADS + sley_thread_x];
        values[k] = (source < part->a_count ? of_a : of_b)[source];
    }
    sley_global sley_element *const target = &SLEY_ELEMENT(sley_element, to, params->to_values, first, true);
    SLEY_EACH_ITEM if (is_whole || k * SLEY_THREADS + (int)sley_thread_x < part->count) target[k * SLEY_THREADS] =
        values[k];
#else
    for (int step = 0; step + (int)sley_thread_x < part->count; step += SLEY_THREADS) {
        const int source = sources[step + sley_thread_x];
        if (source < part->a_count)
            sley_store_element(to, params->to_values, first + step,
                               sley_load_element(a, params->a_values, part->begin.a + source), a, params->a_values);
        else
            sley_store_element(to, params->to_values, first + step,
                               sley_load_element(b, params->b_values, part->begin.b + (source - part->a_count)), b,
                               params->b_values);
    }
#endif
}
#define SLEY_RESULT_AT(place) staged[sources[place]]
#else
#define SLEY_RESULT_AT(place) staged[place]
#endif

SLEY_ENTRY_OF_BLOCKS sley_merge_kernel(const sley_params params, sley_global char *to, sley_global const char *a,
                                       sley_global const char *b, sley_global char *to_values,
                                       sley_global const char *a_values, sley_global const char *b_values,
                                       sley_global const char *workspace, sley_global sley_index_error *index_error)
{
    sley_shared_storage sley_key staged[sley_tile + SLEY_ITEMS + 1];
    const sley_inputs *const inputs = &params.inputs;
    const sley_part part = sley_part_of(inputs, workspace, sley_block_x);
    const sley_part later = sley_part_of(inputs, workspace, sley_block_x + (long)SLEY_AHEAD);
    sley_stage_keys(staged, SLEY_KEYS_AT(a, inputs->a), SLEY_KEYS_AT(b, inputs->b), &part, index_error);
    if (SLEY_AHEAD)
        sley_prefetch_part(a + inputs->a, b + inputs->b, SLEY_KEY_SIZE, inputs, &later);
#if SLEY_ELEMENTS_ARE_FLAT
    sley_prefetch_part(a_values + params.a_values.offset, b_values + params.b_values.offset, SLEY_ELEMENT_SIZE, inputs,
                       &part);
#endif

    const sley_run a_run = sley_staged_run(staged, part.a_count);
    const sley_run b_run = sley_staged_run(staged + part.a_count, part.count - part.a_count);
    const int first = sley_first_step(&part), from_a = sley_merge_path(&a_run, &b_run, first);
    sley_merge_cursor cursor = sley_cursor_at(staged, from_a, part.a_count, part.a_count + first - from_a, part.count);
    sley_key keys[SLEY_ITEMS];
#ifdef SLEY_ELEMENT_SIZE
    sley_shared_storage unsigned short sources[sley_tile];
    SLEY_EACH_ITEM sources[sley_thread_x * SLEY_ITEMS + k] =
        sley_take_key(&cursor, staged, sley_a_is_next(&cursor), &keys[k]);
    sley_barrier();
    if (SLEY_UNROLLS && part.count == sley_tile)
        sley_move_values(to_values, a_values, b_values, &params, &part, sources, true);
    else
        sley_move_values(to_values, a_values, b_values, &params, &part, sources, false);
    if (!SLEY_IS_FLAT) // the keys may lie in the values, and are written last
        sley_phase_barrier();
#else
    SLEY_EACH_ITEM sley_take_key(&cursor, staged, sley_a_is_next(&cursor), &keys[k]);
    sley_barrier();
    SLEY_EACH_ITEM staged[sley_thread_x * SLEY_ITEMS + k] = keys[k];
    sley_barrier();
#endif

    const sley_count start = (sley_count)sley_block_x * sley_tile;
    if (SLEY_UNROLLS && SLEY_IS_FLAT && part.count == sley_tile) {
        sley_global sley_key *const target = &SLEY_ELEMENT(sley_key, to, params.to, start + sley_thread_x, true);
        SLEY_EACH_ITEM target[k * SLEY_THREADS] = SLEY_RESULT_AT(k * SLEY_THREADS + sley_thread_x);
    } else {
        for (int place = sley_thread_x; place < part.count; place += SLEY_THREADS)
            SLEY_ELEMENT(sley_key, to, params.to, start + place, SLEY_IS_FLAT) = SLEY_RESULT_AT(place);
    }
}
