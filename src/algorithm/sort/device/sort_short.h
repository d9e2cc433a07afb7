// Sorts the segments of bin 0, which are not listed. A block takes a segment for each thread, and lays the short ones
// end to end. Then each key counts those of its segment that go before it, and so finds its place.
typedef struct sley_short_params {
    sley_params common;
    sley_key_order order;
    sley_layout offsets;
    long offset_size, segments;
} sley_short_params;

typedef struct sley_storage {
    sley_key ranks[sley_tile];
    unsigned char owners[sley_tile];
    sley_count shifts[SLEY_THREADS];  // from a place here to the number of its element
    unsigned stretches[SLEY_THREADS]; // a segment's first place, with its end in the upper half
    sley_total held[sley_warps];
} sley_storage;

// Returns the places that the block's short segments take.
sley_inline int sley_lay_out(sley_shared sley_storage *staged, const sley_short_params *params,
                             sley_global const char *offsets)
{
    const long number = (long)sley_block_x * SLEY_THREADS + sley_thread_x;
    sley_count begin = 0, length = 0;
    if (number < params->segments) {
        begin = sley_read_position(offsets, &params->offsets, number, params->offset_size);
        length = sley_read_position(offsets, &params->offsets, number + 1, params->offset_size) - begin;
    }
    const int taken = length > 1 && length <= SLEY_ITEMS ? length : 0;
    sley_total all;
    const int first = sley_scan_block(staged->held, taken, &all);
    staged->shifts[sley_thread_x] = begin - first;
    staged->stretches[sley_thread_x] = first | (first + taken) << 16;
    SLEY_EACH_ITEM if (k < taken) staged->owners[first + k] = sley_thread_x;
    sley_barrier();
    return all;
}

sley_inline sley_count sley_find_destination(sley_shared const sley_storage *staged, int place)
{
    const int owner = staged->owners[place], first = staged->stretches[owner] & 0xffff;
    const int end = staged->stretches[owner] >> 16;
    const sley_key own = staged->ranks[place];
    int before = first;
#pragma unroll 2
    for (int other = first; other < end; other++) {
        const sley_key rank = staged->ranks[other];
        before += (rank < own) | ((rank == own) & (other < place));
    }
    return staged->shifts[owner] + before;
}

#define SLEY_EACH_PLACE SLEY_EACH_ITEM if (SLEY_PLACE < places)

SLEY_ENTRY_OF_BLOCKS sley_sort_short_kernel(const sley_short_params params, sley_global char *keys,
                                            sley_global char *values, sley_global const char *offsets,
                                            sley_global char *workspace)
{
    sley_shared_storage sley_storage staged;
    if (SLEY_TALLY(params.common)->is_unsound || !SLEY_TALLY(params.common)->has_short)
        return;
    const int places = sley_lay_out(&staged, &params, offsets), thread = sley_thread_x;
    sley_global sley_key *const all_keys = (sley_global sley_key *)(keys + params.common.keys);
    sley_global sley_payload *const all_values = (sley_global sley_payload *)(values + params.common.values);
    sley_key own_keys[SLEY_ITEMS];
    sley_payload own_values[SLEY_ITEMS];
    SLEY_EACH_PLACE
    {
        const sley_count number = staged.shifts[staged.owners[SLEY_PLACE]] + SLEY_PLACE;
        own_keys[k] = all_keys[number];
        if (SLEY_VALUE_SIZE)
            own_values[k] = all_values[number];
    }
    SLEY_EACH_PLACE staged.ranks[SLEY_PLACE] = sley_key_of(own_keys[k], &params.order);
    sley_phase_barrier();
    SLEY_EACH_PLACE
    {
        const sley_count number = sley_find_destination(&staged, SLEY_PLACE);
        all_keys[number] = own_keys[k];
        if (SLEY_VALUE_SIZE)
            all_values[number] = own_values[k];
    }
}
