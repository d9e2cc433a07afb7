// Sorts the segments of bin 0, which are not listed. A block takes a segment for each thread, and lays the short ones
// end to end, so that it reads and writes them together. In between, each thread compares all pairs of its own keys in
// registers, and so finds how far each moves.
typedef struct sley_short_params {
    sley_params common;
    sley_key_order order;
    sley_layout offsets;
    long segments;
} sley_short_params;

typedef struct sley_storage {
    sley_key ranks[sley_tile];
    unsigned char owners[sley_tile];
    signed char moves[sley_tile];
    sley_count shifts[SLEY_THREADS]; // from a place here to the number of its element
    sley_total held[sley_warps];
} sley_storage;

// The places of one thread's segment.
typedef struct sley_stretch {
    int first, length;
} sley_stretch;

// Returns the places that the block's short segments take.
sley_inline int sley_lay_out(sley_shared sley_storage *staged, sley_stretch *own, const sley_short_params *params,
                             sley_global const char *offsets)
{
    const long number = (long)sley_block_x * SLEY_THREADS + sley_thread_x;
    sley_count begin = 0, length = 0;
    if (number < params->segments) {
        begin = SLEY_OFFSET(offsets, params->offsets, number);
        length = SLEY_OFFSET(offsets, params->offsets, number + 1) - begin;
    }
    const int taken = length > 1 && length <= SLEY_ITEMS ? length : 0;
    sley_total all;
    const int first = sley_scan_block(staged->held, taken, &all);
    staged->shifts[sley_thread_x] = begin - first;
    own->first = first;
    own->length = taken;
    SLEY_EACH_ITEM if (k < taken) staged->owners[first + k] = sley_thread_x;
    sley_barrier();
    return all;
}

// Each key's position among those so far is a field of a word, so a comparison takes two instructions. A
// field holds the position of any of 32 items.
enum { sley_field_bits = 5, sley_fields = 32 / sley_field_bits, sley_words = (SLEY_ITEMS - 1) / sley_fields + 1 };
#define SLEY_FIELD_SHIFT(k) ((k) % sley_fields * sley_field_bits)

sley_inline void sley_find_moves(sley_shared sley_storage *staged, sley_stretch own)
{
    sley_key ranks[SLEY_ITEMS];
    unsigned positions[sley_words] = {0};
    SLEY_EACH_ITEM
    {
        if (k >= own.length)
            break;
        ranks[k] = staged->ranks[own.first + k];
        unsigned position = k;
        SLEY_UNROLL
        for (int word = 0; word < sley_words; word++) {
            unsigned passed = 0;
            SLEY_UNROLL
            for (int earlier = word * sley_fields; earlier < (word + 1) * sley_fields; earlier++)
                if (earlier < k && ranks[k] < ranks[earlier])
                    passed |= 1U << SLEY_FIELD_SHIFT(earlier);
            positions[word] += passed;
            position -= sley_count_bits(passed);
        }
        positions[k / sley_fields] += position << SLEY_FIELD_SHIFT(k);
    }
    SLEY_EACH_ITEM if (k < own.length) staged->moves[own.first + k] =
        (positions[k / sley_fields] >> SLEY_FIELD_SHIFT(k) & 31) - k;
}

#define SLEY_EACH_PLACE                             \
    SLEY_EACH_ITEM if (SLEY_PLACE >= places) break; \
    else

SLEY_ENTRY_OF_BLOCKS sley_sort_short_kernel(const sley_short_params params, sley_global char *keys,
                                            sley_global char *values, sley_global const char *offsets,
                                            sley_global char *workspace)
{
    sley_shared_storage sley_storage staged;
    if (SLEY_TALLY(params.common)->is_unsound || !SLEY_TALLY(params.common)->has_short)
        return;
    sley_stretch own;
    const int places = sley_lay_out(&staged, &own, &params, offsets), thread = sley_thread_x;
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
    sley_barrier();
    sley_find_moves(&staged, own);
    sley_phase_barrier();
    SLEY_EACH_PLACE
    {
        const sley_count number = staged.shifts[staged.owners[SLEY_PLACE]] + (SLEY_PLACE + staged.moves[SLEY_PLACE]);
        all_keys[number] = own_keys[k];
        if (SLEY_VALUE_SIZE)
            all_values[number] = own_values[k];
    }
}
