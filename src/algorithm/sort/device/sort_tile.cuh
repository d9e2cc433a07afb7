// The whole sort of as many keys as one block holds.
sley_entry(SLEY_THREADS) sley_sort_tile_kernel(SLEY_SORT_PARAMETERS)
{
    sley_key *const all_keys = SLEY_SIDE(sley_key, keys, false), own_keys[SLEY_ITEMS];
    sley_payload *const all_values = SLEY_SIDE(sley_payload, values, false), own_values[SLEY_ITEMS];
    sley_load_items(own_keys, all_keys, params.count, (sley_key)params.padding);
    if (SLEY_VALUE_SIZE)
        sley_load_items(own_values, all_values, params.count, (sley_payload)0);
#pragma unroll 1
    for (int pass = 0; pass < SLEY_KEY_SIZE; pass++) {
        sley_clear_offsets();
        __syncwarp();
        sley_scan_digits(sley_count_tile(own_keys, pass, &params.order));
        sley_stage_tile(own_keys, own_values, pass, &params.order);
        __syncthreads();
        sley_load_items(own_keys, sley_tile_storage.keys, sley_tile, (sley_key)0);
        if (SLEY_VALUE_SIZE)
            sley_load_items(own_values, sley_tile_storage.values, sley_tile, (sley_payload)0);
    }
    SLEY_EACH_ITEM if (sley_first_item + 32 * k < params.count)
    {
        all_keys[sley_first_item + 32 * k] = own_keys[k];
        if (SLEY_VALUE_SIZE)
            all_values[sley_first_item + 32 * k] = own_values[k];
    }
}
