// What the kernels of merges and set operations share: their inputs, and staging one tile of those in shared memory.
// It follows balanced_path.h.
enum { sley_tile = SLEY_THREADS * SLEY_ITEMS, sley_index_error_order = 3 };

typedef struct sley_inputs {
    long a, b; // the offsets of their first keys
    long a_count, b_count;
    long tiles,
        splits; // the offset in the workspace of the split before each tile, and after the last, if it has several
} sley_inputs;

#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)
#define SLEY_KEYS_AT(memory, offset) ((sley_global const sley_key *)((memory) + (offset)))

// A tile's part of each input. It is staged as its keys of `a`, and then those of `b`.
typedef struct sley_part {
    sley_split begin;
    int a_count, count;
    bool is_sound; // only keys that are out of order make a split fall, and the part is then empty
} sley_part;

sley_inline sley_part sley_part_of(const sley_inputs *inputs, sley_global const char *workspace, long tile)
{
    sley_split begin = {0, 0}, end = {(sley_count)inputs->a_count, (sley_count)inputs->b_count};
    if (inputs->tiles > 1) {
        sley_global const sley_split *const splits = (sley_global const sley_split *)(workspace + inputs->splits);
        begin = splits[tile < inputs->tiles ? tile : inputs->tiles];
        end = splits[tile < inputs->tiles ? tile + 1 : inputs->tiles];
    }
    const sley_count a_count = end.a - begin.a, b_count = end.b - begin.b;
    const bool is_sound = a_count <= sley_tile && b_count <= sley_tile;
    const sley_part part = {begin, is_sound ? (int)a_count : 0, is_sound ? (int)(a_count + b_count) : 0, is_sound};
    return part;
}

// Starts a later tile's elements on their way to L2.
sley_inline void sley_prefetch_part(sley_global const char *a, sley_global const char *b, int size,
                                    const sley_inputs *inputs, const sley_part *part)
{
    if (part->a_count >= 16)
        sley_prefetch_tile(a, size, inputs->a_count, part->begin.a, part->a_count, 0);
    if (part->count - part->a_count >= 16)
        sley_prefetch_tile(b, size, inputs->b_count, part->begin.b, part->count - part->a_count, 0);
}

sley_inline void sley_load_keys(sley_key *keys, sley_global const sley_key *a, sley_global const sley_key *b,
                                const sley_part *part, bool is_nearly_whole)
{
    sley_global const sley_key *const of_a = a + part->begin.a + sley_thread_x;
    sley_global const sley_key *const of_b = b + part->begin.b + sley_thread_x - part->a_count;
    SLEY_EACH_ITEM
    {
        const int place = k * SLEY_THREADS + sley_thread_x;
        keys[k] = 0;
        if ((is_nearly_whole && k < SLEY_ITEMS - 1) || place < part->count)
            keys[k] = (place < part->a_count ? of_a : of_b)[k * SLEY_THREADS];
    }
}

// The whole block calls it. `staged` has a cursor's spare keys. It checks each key against the next of its tile, and
// merge_splits.h has checked those at the ends.
sley_inline void sley_stage_keys(sley_shared sley_key *staged, sley_global const sley_key *a,
                                 sley_global const sley_key *b, const sley_part *part,
                                 sley_global sley_index_error *index_error)
{
    sley_key keys[SLEY_ITEMS];
    if (SLEY_UNROLLS && part->count > sley_tile - SLEY_THREADS)
        sley_load_keys(keys, a, b, part, true);
    else
        sley_load_keys(keys, a, b, part, false);
    SLEY_EACH_ITEM staged[k * SLEY_THREADS + sley_thread_x] = keys[k];
    sley_barrier();

    unsigned falls = 0;
    SLEY_EACH_ITEM if (sley_is_before(staged[k * SLEY_THREADS + sley_thread_x + 1], keys[k])) falls |= 1U << k;
    for (; falls != 0; falls &= falls - 1) {
        const int place = sley_trailing_zeros(falls) * SLEY_THREADS + sley_thread_x + 1;
        if (place < part->a_count)
            sley_note_index_error(index_error, sley_index_error_order, part->begin.a + place, 0, 0);
        else if (place > part->a_count && place < part->count)
            sley_note_index_error(index_error, sley_index_error_order, part->begin.b + (place - part->a_count), 1, 0);
    }
    if (!part->is_sound && sley_thread_x == 0)
        sley_note_index_error(index_error, sley_index_error_order, -1, 0, 0);
}

// The first of the thread's steps in the tile's merge.
sley_inline int sley_first_step(const sley_part *part)
{
    const int first = sley_thread_x * SLEY_ITEMS;
    return first < part->count ? first : part->count;
}
