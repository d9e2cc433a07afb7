// One pass of the Onesweep radix sort, over one portion of the keys. A thread for each digit looks back over earlier
// tiles.
//
// A tile's state for a digit is a count under two bits: that it is the tile's own, or that it includes all before.
// Every launch that runs leaves all states inclusive, and the next one inverts the top bit, so they are zeroed only
// once.
enum : unsigned { sley_own = 1U << 30, sley_inclusive = 1U << 31, sley_count_bits_only = sley_own - 1 };

// Small tiles finish close together, so it takes many states to reach one that is inclusive: a window reads them at
// once.
sley_inline unsigned sley_count_before(const volatile unsigned *state, int tile, unsigned inverted)
{
    unsigned before = 0;
    for (;;) {
        unsigned states[SLEY_WINDOW];
#pragma unroll
        for (int k = 0; k < SLEY_WINDOW; k++)
            states[k] = k < tile ? state[-(k + 1) * sley_digits] ^ inverted : sley_inclusive;
#pragma unroll
        for (int k = 0; k < SLEY_WINDOW; k++) {
            if (states[k] < sley_own)
                break;
            before += states[k] & sley_count_bits_only;
            if (states[k] >= sley_inclusive)
                return before;
            state -= sley_digits;
            tile--;
        }
    }
}

sley_inline void sley_put_item(sley_key *keys, sley_payload *values, int offset, const sley_params *params)
{
    const sley_key key = sley_tile_storage.keys[offset];
    const sley_count number = sley_tile_storage.shifts[sley_digit_of(key, params->pass, &params->order)] + offset;
    keys[number] = key;
    if (SLEY_VALUE_SIZE)
        values[number] = sley_tile_storage.values[offset];
}

SLEY_ENTRY_OF_BLOCKS sley_onesweep_kernel(SLEY_SORT_PARAMETERS)
{
    const sley_line line = sley_line_of_block(&params, workspace);
    sley_pass_state *const pass_state = sley_pass_state_of(line.histograms, params.portion, params.pass);
    const int ordinal = ((const sley_schedule *)line.histograms)->ordinals[params.pass];
    if (threadIdx.x == 0)
        sley_tile_storage.tile = atomicAdd(&pass_state->ticket, 1);
    sley_clear_offsets();
    __syncthreads();
    if (ordinal < 0)
        return;
    const unsigned tile = sley_tile_storage.tile, inverted = (unsigned)(ordinal * params.portions + params.portion)
                                                             << 31;
    const long first = ((long)params.portion * line.blocks + tile) * sley_tile;
    const int valid = max(min(params.count - first, (long)sley_tile), 0L);
    volatile unsigned *const state =
        (unsigned *)(workspace + params.states) + (line.number * line.blocks + tile) * sley_digits + threadIdx.x;

    sley_key own_keys[SLEY_ITEMS];
    sley_payload own_values[SLEY_ITEMS];
    const sley_key *const from_keys = SLEY_SIDE(const sley_key, keys, ordinal & 1);
    const sley_payload *const from_values = SLEY_SIDE(const sley_payload, values, ordinal & 1);
    sley_load_items(own_keys, from_keys + line.first + first, valid, (sley_key)params.padding);
    if (SLEY_VALUE_SIZE)
        sley_load_items(own_values, from_values + line.first + first, valid, (sley_payload)0);
    const unsigned count = sley_count_tile(own_keys, params.pass, &params.order);
    sley_count start = 0;
    if (threadIdx.x < sley_digits) {
        *state = (count | sley_own) ^ inverted;
        start = pass_state->starts[threadIdx.x];
    }
    const unsigned offset = sley_scan_digits(count);
    sley_prefetch_tile((const char *)from_keys, SLEY_KEY_SIZE,
                       SLEY_HAS_LINES ? params.lines * params.count : params.count, line.first + first, sley_tile, 64);
    sley_stage_tile(own_keys, own_values, params.pass, &params.order);

    if (threadIdx.x < sley_digits) {
        const unsigned before = sley_count_before(state, tile, inverted);
        *state = ((before + count) | sley_inclusive) ^ inverted;
        sley_tile_storage.shifts[threadIdx.x] = (sley_count)line.first + start + before - offset;
        if (tile == line.blocks - 1 && params.portion + 1 < params.portions)
            pass_state[sley_passes].starts[threadIdx.x] = start + before + count;
    }
    __syncthreads();

    sley_key *const to_keys = SLEY_SIDE(sley_key, keys, !(ordinal & 1));
    sley_payload *const to_values = SLEY_SIDE(sley_payload, values, !(ordinal & 1));
    if (valid == sley_tile)
        SLEY_EACH_ITEM sley_put_item(to_keys, to_values, threadIdx.x + k * SLEY_THREADS, &params);
    else
        for (int k = threadIdx.x; k < valid; k += SLEY_THREADS)
            sley_put_item(to_keys, to_values, k, &params);
}
