// Selects from one tile. What is chosen is gathered in shared memory, so that it leaves in whole lines. The tile learns
// how many come before it by looking back or, in the last of three steps, from the scan of what the first has counted.
#define SLEY_BY_FLAG 0
#define SLEY_BY_CHANGE 1
enum { sley_one_pass, sley_counting, sley_placing };
enum { sley_tile = SLEY_THREADS * SLEY_ITEMS };

typedef struct sley_params {
    sley_layout to, from, keys;
    sley_key_order order;
    unsigned long argument[8];
    long count, selected_count, workspace, step;
} sley_params;

#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)

#if SLEY_BY > SLEY_BY_CHANGE
typedef sley_type_0 sley_selection_key;
#else
typedef sley_key sley_selection_key;
#endif

sley_inline bool sley_is_chosen(sley_selection_key key, sley_count number, sley_global const char *keys,
                                const sley_params *params)
{
#if SLEY_BY == SLEY_BY_FLAG
    return key != 0;
#elif SLEY_BY == SLEY_BY_CHANGE
    const sley_key last = SLEY_ELEMENT(const sley_key, keys, params->keys, number - (number > 0), SLEY_KEYS_ARE_FLAT);
    return number == 0 || sley_key_of(key, &params->order) != sley_key_of(last, &params->order);
#else
    sley_type_1 argument;
    int passes = 0;
    sley_memcpy(&argument, params->argument, sizeof argument);
    SLEY_ENTER_PROGRAM
    sley_body(SLEY_HERE 0, key, argument, &passes);
    return passes != 0;
#endif
}

// Returns a bit for each of the thread's elements that is chosen. Past the end, the last one is read again.
sley_inline unsigned sley_read_tile(sley_element *elements, sley_global const char *from, sley_global const char *keys,
                                    const sley_params *params, sley_count first, bool is_whole)
{
    const sley_count last = params->count - 1;
    sley_selection_key own_keys[SLEY_ITEMS];
    unsigned chosen_bits = 0;
#define SLEY_NUMBER (is_whole || first + k * SLEY_WARP < last ? first + k * SLEY_WARP : last)
    if (SLEY_KEYS_ARE_HELD || params->step != sley_counting)
        SLEY_EACH_ITEM elements[k] = sley_load_element(from, params->from, SLEY_NUMBER);
    SLEY_EACH_ITEM
    {
#if SLEY_KEYS_ARE_HELD
        sley_memcpy(&own_keys[k], &elements[k], sizeof own_keys[k]);
#else
        own_keys[k] = SLEY_ELEMENT(const sley_selection_key, keys, params->keys, SLEY_NUMBER, SLEY_KEYS_ARE_FLAT);
#endif
    }
    SLEY_EACH_ITEM if (sley_is_chosen(sley_value(own_keys[k]), SLEY_NUMBER, keys, params) &&
                       (is_whole || first + k * SLEY_WARP <= last)) chosen_bits |= 1U << k;
    return chosen_bits;
}

// The others follow those that are chosen.
sley_inline void sley_stage(sley_shared sley_element *staged, const sley_element *elements, unsigned chosen_bits,
                            int chosen_before, int all_chosen)
{
    const int first = sley_warp * SLEY_WARP * SLEY_ITEMS + sley_lane;
    SLEY_EACH_ITEM
    {
        const bool is_chosen = chosen_bits >> k & 1;
        const unsigned votes = sley_ballot(is_chosen);
        const int rank = chosen_before + sley_count_bits(votes & sley_lanes_before);
        if (is_chosen || SLEY_KEEPS_REST)
            staged[is_chosen ? rank : all_chosen + first + k * SLEY_WARP - rank] = elements[k];
        chosen_before += sley_count_bits(votes);
    }
}

SLEY_ENTRY_OF_BLOCKS sley_select_kernel(const sley_params params, sley_global char *__restrict__ to,
                                        sley_global char *selected_count, sley_global const char *__restrict__ from,
                                        sley_global const char *__restrict__ keys, sley_global char *workspace)
{
    sley_shared_storage sley_element staged[sley_tile];
    sley_shared_storage sley_total held[sley_warps + 1];
    sley_global sley_total *const counts = (sley_global sley_total *)(workspace + params.workspace);
#if SLEY_WARP > 1
    const unsigned tile = params.step == sley_one_pass ? sley_take_tile(workspace + params.workspace) : sley_block_x;
#else
    const unsigned tile = sley_block_x;
#endif
    const sley_count start = (sley_count)tile * sley_tile, left = params.count - start;
    const sley_count first = start + sley_warp * SLEY_WARP * SLEY_ITEMS + sley_lane;
    sley_element elements[SLEY_ITEMS];
    const unsigned chosen_bits = SLEY_UNROLLS && left >= sley_tile
                                     ? sley_read_tile(elements, from, keys, &params, first, true)
                                     : sley_read_tile(elements, from, keys, &params, first, false);
    sley_total chosen, before = params.step == sley_placing ? counts[tile] : 0;
    const sley_total warps_before = sley_scan_warps(held, sley_total_of_lanes(sley_count_bits(chosen_bits)), &chosen);
#if SLEY_WARP > 1
    const long ahead = SLEY_TILES_AHEAD(SLEY_ELEMENT_SIZE + (SLEY_KEYS_ARE_HELD ? 0 : sizeof(sley_selection_key)));
    if (SLEY_ELEMENTS_ARE_FLAT && (SLEY_KEYS_ARE_HELD || params.step != sley_counting))
        sley_prefetch_tile(from + params.from.offset, SLEY_ELEMENT_SIZE, params.count, start, sley_tile, ahead);
    if (SLEY_KEYS_ARE_FLAT && !SLEY_KEYS_ARE_HELD)
        sley_prefetch_tile(keys + params.keys.offset, sizeof(sley_selection_key), params.count, start, sley_tile,
                           ahead);
    if (params.step == sley_one_pass && sley_warp == 0)
        held[sley_warps] = sley_look_back(workspace + params.workspace, tile, chosen, 0);
#endif
    if (params.step != sley_counting)
        sley_stage(staged, elements, chosen_bits, warps_before, chosen);
    sley_barrier();
    if (params.step == sley_counting) {
        counts[tile] = chosen;
        return;
    }
    if (SLEY_WARP > 1 && params.step == sley_one_pass)
        before = held[sley_warps];
    if (left <= sley_tile && sley_thread_x == 0)
        *(sley_global long *)(selected_count + params.selected_count) = before + chosen;

    for (int k = sley_thread_x; k < (int)chosen; k += SLEY_THREADS)
        sley_store_element(to, params.to, before + k, sley_value(staged[k]), from, params.from);
    if (SLEY_KEEPS_REST) {
        const sley_count rest = params.step == sley_placing ? counts[sley_blocks_x] + start - before - chosen : 0;
        for (int k = chosen + sley_thread_x; k < sley_tile && k < left; k += SLEY_THREADS)
            sley_store_element(to, params.to, rest + k, sley_value(staged[k]), from, params.from);
    }
}
