// A scatter, in two launches so that the last of equal positions wins. The first leaves in a table, by atomic maxima,
// the highest number that has each position. The second moves those elements.
//
// The table has a slot for each element of the destination. If that would be over twice the number of positions, it is
// a hash table of that size instead, with linear probing. A slot holds 0, or a number plus 1.
#if SLEY_WARP > 1
#define sley_raise atomicMax
#define sley_compare_and_swap atomicCAS
#else
#define sley_raise atomic_max
#define sley_compare_and_swap atomic_cmpxchg
#endif

enum { sley_index_error_scatter = 1 };

typedef struct sley_params {
    sley_layout to, from, positions;
    long count, limit, position_size;
    long first;        // of the `count` positions that this launch takes
    long table, slots; // its offset in the workspace, and its size
    long moves;        // 0 in the first launch
} sley_params;

#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)

sley_inline unsigned long sley_position_at(sley_global const char *positions, const sley_params *params,
                                           unsigned number)
{
    return sley_read_position(positions, &params->positions, (sley_count)params->first + number, params->position_size);
}

sley_inline void sley_enter_hashed(sley_global unsigned *table, sley_global const char *positions,
                                   const sley_params *params, unsigned long position, unsigned number)
{
    unsigned slot = sley_high_product((unsigned)(position * 0x9e3779b97f4a7c15UL >> 32), (unsigned)params->slots);
    for (;;) {
        const unsigned held = sley_compare_and_swap(&table[slot], 0U, number + 1);
        if (held == 0)
            return;
        if (sley_position_at(positions, params, held - 1) == position)
            break;
        slot = slot + 1 < (unsigned)params->slots ? slot + 1 : 0;
    }
    (void)sley_raise(&table[slot], number + 1);
}

// Blocks start from the end. So where positions repeat a lot, most find that they have lost, and need no atomic.
sley_inline void sley_find_winners(sley_global unsigned *table, sley_global const char *positions,
                                   const sley_params *params, sley_global sley_index_error *index_error)
{
    const unsigned first = (sley_blocks_x - 1 - sley_block_x) * SLEY_THREADS * SLEY_ITEMS + sley_thread_x;
    const unsigned last = params->count - 1;
    const bool is_crowded = SLEY_WARP > 1 && params->count > 4 * params->limit;
    unsigned long wanted[SLEY_ITEMS];
    SLEY_EACH_ITEM wanted[k] = sley_position_at(positions, params, min(first + k * SLEY_THREADS, last));
    SLEY_EACH_ITEM
    {
        const unsigned number = first + k * SLEY_THREADS;
        if (number > last)
            continue;
        if (wanted[k] >= params->limit)
            sley_note_index_error(index_error, sley_index_error_scatter, params->first + number, wanted[k],
                                  params->limit);
        else if (params->slots < params->limit)
            sley_enter_hashed(table, positions, params, wanted[k], number);
        else if (!is_crowded || ((volatile sley_global unsigned *)table)[wanted[k]] <= number)
            (void)sley_raise(&table[wanted[k]], number + 1);
    }
}

sley_entry(SLEY_THREADS)
    sley_scatter_kernel(const sley_params params, sley_global char *__restrict__ to,
                        sley_global const char *__restrict__ from, sley_global const char *__restrict__ positions,
                        sley_global char *workspace, sley_global sley_index_error *index_error)
{
    sley_global unsigned *const table = (sley_global unsigned *)(workspace + params.table);
    if (!params.moves) {
        sley_find_winners(table, positions, &params, index_error);
        return;
    }
    const unsigned first = sley_block_x * SLEY_THREADS * SLEY_ITEMS + sley_thread_x;
    unsigned winners[SLEY_ITEMS];
    sley_element elements[SLEY_ITEMS];
    SLEY_EACH_ITEM winners[k] = first + k * SLEY_THREADS < params.slots ? table[first + k * SLEY_THREADS] : 0;
    SLEY_EACH_ITEM if (winners[k] > 0) elements[k] =
        sley_load_element(from, params.from, (sley_count)params.first + winners[k] - 1);
    SLEY_EACH_ITEM if (winners[k] > 0)
    {
        const sley_count position = params.slots < params.limit ? sley_position_at(positions, &params, winners[k] - 1)
                                                                : first + k * SLEY_THREADS;
        sley_store_element(to, params.to, position, elements[k], from, params.from);
    }
}
