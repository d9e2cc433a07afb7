// Scans one tile in registers. On CUDA it learns what comes before by looking back. OpenCL promises no progress between
// blocks, so there earlier launches have put that in `workspace`, for every tile.
typedef struct sley_params {
    sley_layout to, from;
    long count, workspace; // the offset of the tile status, or of the totals
    long is_exclusive;
    SLEY_PRODUCER_PACK
} sley_params;

SLEY_DEFINE_PACK(sley_inputs, sley_from_item, SLEY_WIDTH, SLEY_HAS_PACKS)
SLEY_DEFINE_PACK(sley_outputs, sley_total, SLEY_WIDTH, SLEY_HAS_PACKS)

enum { sley_group = SLEY_WARP * SLEY_WIDTH, sley_tile = SLEY_THREADS * SLEY_LOADS * SLEY_WIDTH };

#define SLEY_EACH_LOAD SLEY_UNROLL for (int load = 0; load < SLEY_LOADS; load++)
#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_WIDTH; k++)

sley_inline void sley_load_tile(sley_outputs *values, sley_global const char *from, const sley_params *params,
                                sley_count first, bool is_whole SLEY_PRODUCER_PARAMETERS)
{
#ifdef SLEY_FLAT_ARRAYS
    SLEY_EACH_LOAD
    {
        const sley_count number = first + load * sley_group;
        const long left = params->count - (long)number;
        const int valid = is_whole || left > SLEY_WIDTH ? SLEY_WIDTH : left;
        long bytes[SLEY_WIDTH];
        sley_inputs items;
        SLEY_EACH_ITEM bytes[k] = sley_byte_of(&params->from, number + k, sizeof(sley_from_item), SLEY_IS_FLAT);
        sley_produce(items.at, bytes, valid, params->pack SLEY_PRODUCER_ARGUMENTS);
        SLEY_EACH_ITEM values[load].at[k] = k < valid ? sley_lift(items.at[k], 0, 0) : sley_neutral();
    }
#else
    if (SLEY_HAS_PACKS && is_whole) {
        SLEY_EACH_LOAD
        {
            const sley_inputs items =
                *(sley_global const sley_inputs *)(from + sley_byte_of(&params->from, first + load * sley_group,
                                                                       sizeof(sley_from_item), SLEY_IS_FLAT));
            SLEY_EACH_ITEM values[load].at[k] = sley_lift(items.at[k], 0, 0);
        }
        return;
    }
    // What lies past the end is never stored, so on CUDA the last element stands for it, with no branch. On OpenCL that
    // read would race with a scan in place, as a barrier there orders only shared memory.
    const sley_count last = params->count - 1;
    SLEY_EACH_LOAD SLEY_EACH_ITEM
    {
        const sley_count number = first + load * sley_group + k;
        if (SLEY_WARP == 1 && number > last)
            values[load].at[k] = sley_neutral();
        else
            values[load].at[k] = sley_lift(
                SLEY_ELEMENT(const sley_from_item, from, params->from, number < last ? number : last, SLEY_IS_FLAT), 0,
                0);
    }
#endif
}

// Scans the warp's elements, and returns their total.
sley_inline sley_total sley_scan_values(sley_outputs *values, bool is_exclusive)
{
    sley_total carry = sley_neutral();
    SLEY_EACH_LOAD
    {
        sley_total mine = sley_neutral();
        SLEY_EACH_ITEM
        {
            const sley_total next = sley_join(mine, values[load].at[k]);
            values[load].at[k] = is_exclusive ? mine : next;
            mine = next;
        }
        const sley_total so_far = sley_join(carry, sley_scan_lanes(mine)),
                         earlier = sley_from_lane(so_far, sley_lane - 1);
        const sley_total before = sley_lane > 0 ? earlier : carry;
        SLEY_EACH_ITEM values[load].at[k] = sley_join(before, values[load].at[k]);
        carry = sley_from_lane(so_far, SLEY_WARP - 1);
    }
    return carry;
}

SLEY_ENTRY_OF_BLOCKS sley_scan_kernel(const sley_params params, sley_global char *to, sley_global const char *from,
                                      sley_global char *workspace SLEY_PRODUCER_PARAMETERS)
{
    sley_shared_storage sley_total held[sley_warps + 1];
#if SLEY_WARP > 1
    const unsigned tile = sley_take_tile(workspace + params.workspace);
#else
    const unsigned tile = sley_block_x;
#endif
    const sley_count first =
        (sley_count)tile * sley_tile + sley_warp * SLEY_LOADS * sley_group + sley_lane * SLEY_WIDTH;
    const bool is_whole = (tile + 1L) * sley_tile <= params.count;
    sley_outputs values[SLEY_LOADS];
    sley_total all, start = params.is_exclusive ? sley_empty_total() : sley_neutral();
#if SLEY_WARP > 1 && defined(SLEY_FLAT_ARRAYS) // with no test between them, all of a thread's loads start at once
    if (is_whole)
        sley_load_tile(values, from, &params, first, true SLEY_PRODUCER_ARGUMENTS);
    else
#endif
        sley_load_tile(values, from, &params, first, is_whole SLEY_PRODUCER_ARGUMENTS);
    const sley_total warps_before = sley_scan_warps(held, sley_scan_values(values, params.is_exclusive), &all);

#if SLEY_WARP > 1
#ifdef SLEY_FLAT_ARRAYS
#define SLEY_ADD_SIZE(k) +sizeof(sley_type_##k)
#define SLEY_PREFETCH_ARRAY(k)                                                                              \
    sley_prefetch_tile(sley_buffer_##k + params.pack.packed_##k.at[0], sizeof(sley_type_##k), params.count, \
                       (long)tile * sley_tile, sley_tile, ahead);
    const long ahead = SLEY_TILES_AHEAD((sizeof(sley_total) + 1 SLEY_LOADED_ARRAYS(SLEY_ADD_SIZE)) / 2);
    SLEY_LOADED_ARRAYS(SLEY_PREFETCH_ARRAY)
#else
    if (SLEY_IS_FLAT)
        sley_prefetch_tile(from + params.from.offset, sizeof(sley_from_item), params.count, (long)tile * sley_tile,
                           sley_tile, SLEY_TILES_AHEAD((sizeof(sley_from_item) + sizeof(sley_total)) / 2));
#endif
    if (sley_warp == 0) {
        start = sley_look_back(workspace + params.workspace, tile, all, start);
        if (sley_lane == 0)
            held[sley_warps] = start;
    }
    sley_barrier();
    start = held[sley_warps];
#else
    if (tile > 0)
        start =
            sley_join(start, sley_value(((sley_global const sley_total *)(workspace + params.workspace))[tile - 1]));
#endif
    start = sley_join(start, warps_before);

    SLEY_EACH_LOAD
    {
        const sley_count number = first + load * sley_group;
        SLEY_EACH_ITEM values[load].at[k] = sley_join(start, values[load].at[k]);
        if (SLEY_HAS_PACKS && is_whole)
            *(sley_global sley_outputs *)(to + sley_byte_of(&params.to, number, sizeof(sley_total), SLEY_IS_FLAT)) =
                values[load];
        else
            SLEY_EACH_ITEM if (number + k < (sley_count)params.count)
                SLEY_ELEMENT(sley_total, to, params.to, number + k, SLEY_IS_FLAT) = values[load].at[k];
    }
}
