// What segmented scans and reductions share. A tile is staged in shared memory, and each thread takes adjacent elements
// from there, with a bit for each head among them. On CUDA a tile learns what comes before by looking back. On OpenCL a
// first launch leaves the tiles' totals in the workspace, and scan_stretches.h scans them.
enum { sley_tile = SLEY_THREADS * SLEY_ITEMS };
enum { sley_one_pass, sley_totalling, sley_finishing };

typedef struct sley_params {
    sley_layout to, from, keys, first_keys;
    long count, row, marks, run_count, workspace; // `row` is the length of one, or 0 if the heads are at `marks`
    int step, is_exclusive;
} sley_params;

#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)
#define sley_first_place ((int)sley_thread_x * SLEY_ITEMS)

// A tile, and the places in it of the elements that belong to a segment.
typedef struct sley_window {
    unsigned tile;
    sley_count start;
    int begin, end;
} sley_window;

sley_inline int sley_place_in_tile(long number, sley_count start)
{
    const long place = number - (long)start;
    if (place < 0)
        return 0;
    return place < sley_tile ? place : sley_tile;
}

sley_inline sley_window sley_take_window(const sley_params *params, sley_global char *workspace)
{
    long begin = 0, end = params->count;
#ifndef SLEY_KEY_SIZE
    if (params->row == 0) {
        begin = ((sley_global const long *)(workspace + params->marks))[0];
        end = ((sley_global const long *)(workspace + params->marks))[1];
    }
#endif
#if SLEY_WARP > 1
    const unsigned tile = sley_take_tile(workspace + params->workspace);
#else
    const unsigned tile = sley_block_x;
#endif
    const sley_count start = (sley_count)tile * sley_tile;
    const sley_window window = {tile, start, sley_place_in_tile(begin, start), sley_place_in_tile(end, start)};
    return window;
}

// Whether a tile's accesses can be unrolled, and be a constant distance apart.
sley_inline bool sley_is_plain(const sley_window *window, bool is_flat)
{
    return SLEY_UNROLLS && is_flat && window->begin == 0 && window->end == sley_tile;
}

#ifdef SLEY_KEY_SIZE
// The key before the tile comes first.
sley_inline void sley_stage_keys(sley_shared sley_key *staged, sley_global const char *keys, const sley_params *params,
                                 const sley_window *window)
{
    const sley_count start = window->start;
    sley_key earlier = 0;
    if (sley_thread_x == 0 && start > 0)
        earlier = SLEY_ELEMENT(const sley_key, keys, params->keys, start - 1, SLEY_KEYS_ARE_FLAT);
    if (sley_is_plain(window, SLEY_KEYS_ARE_FLAT)) {
        sley_global const sley_key *const mine =
            &SLEY_ELEMENT(const sley_key, keys, params->keys, start + sley_thread_x, true);
        SLEY_EACH_ITEM staged[1 + k * SLEY_THREADS + sley_thread_x] = mine[k * SLEY_THREADS];
    } else {
        for (int place = sley_thread_x; place < window->end; place += SLEY_THREADS)
            staged[1 + place] = SLEY_ELEMENT(const sley_key, keys, params->keys, start + place, SLEY_KEYS_ARE_FLAT);
    }
    if (sley_thread_x == 0)
        staged[0] = earlier;
}

sley_inline unsigned sley_heads_of_runs(sley_shared const sley_key *staged, const sley_window *window)
{
    const int left = window->end - sley_first_place;
    unsigned heads = window->start == 0 && sley_thread_x == 0;
    sley_key last = staged[sley_first_place];
    SLEY_EACH_ITEM
    {
        const sley_key key = staged[sley_first_place + 1 + k];
        if (sley_differ(key, last))
            heads |= 1U << k;
        last = key;
    }
    if (left <= 0)
        return 0;
    return left < SLEY_ITEMS ? heads & ((1U << left) - 1) : heads;
}

#else
sley_inline unsigned sley_heads_of_segments(const sley_params *params, sley_global const char *workspace,
                                            const sley_window *window)
{
    const sley_count first = window->start + sley_first_place, row = params->row;
    if (row == 0) {
        sley_global const unsigned *const words =
            (sley_global const unsigned *)(workspace + params->marks + 16) + first / 32;
        return (unsigned)((words[0] | (unsigned long)words[1] << 32) >> first % 32) & ((1U << SLEY_ITEMS) - 1);
    }
    unsigned heads = 0;
    for (sley_count k = row - 1 - (first + row - 1) % row; k < SLEY_ITEMS; k += row)
        heads |= 1U << k;
    return heads;
}
#endif

sley_inline void sley_stage_terms(sley_shared sley_term *staged, sley_global const char *from,
                                  const sley_params *params, const sley_window *window)
{
    if (sley_is_plain(window, SLEY_IS_FLAT)) {
        sley_global const sley_from_item *const mine =
            &SLEY_ELEMENT(const sley_from_item, from, params->from, window->start + sley_thread_x, true);
        SLEY_EACH_ITEM staged[k * SLEY_THREADS + sley_thread_x] = sley_lift(sley_value(mine[k * SLEY_THREADS]), 0, 0);
        return;
    }
    for (int place = sley_thread_x; place < sley_tile; place += SLEY_THREADS) {
        sley_term term = sley_no_term();
        if (place >= window->begin && place < window->end)
            term = sley_lift(
                sley_value(SLEY_ELEMENT(const sley_from_item, from, params->from, window->start + place, SLEY_IS_FLAT)),
                0, 0);
        staged[place] = term;
    }
}

sley_inline void sley_prefetch_inputs(sley_global const char *from, sley_global const char *keys,
                                      const sley_params *params, const sley_window *window)
{
    if (SLEY_AHEAD && SLEY_IS_FLAT && !SLEY_COUNTS)
        sley_prefetch_tile(from + params->from.offset, sizeof(sley_from_item), params->count, window->start, sley_tile,
                           SLEY_AHEAD);
#ifdef SLEY_KEY_SIZE
    if (SLEY_AHEAD && SLEY_KEYS_ARE_FLAT)
        sley_prefetch_tile(keys + params->keys.offset, SLEY_KEY_SIZE, params->count, window->start, sley_tile,
                           SLEY_AHEAD);
#endif
}

// Scans the thread's terms as if nothing came before them, and returns their total.
sley_inline sley_stretch sley_scan_terms(sley_term *terms, sley_shared const sley_term *staged, unsigned heads,
                                         bool is_exclusive)
{
    const sley_term start = is_exclusive ? sley_empty_total() : sley_no_term();
    sley_stretch mine = sley_neutral();
    mine.heads = sley_count_bits(heads);
    SLEY_EACH_ITEM
    {
        const sley_term before = heads >> k & 1 ? start : mine.tail;
        mine.tail = sley_join_terms(before, sley_value(staged[sley_first_place + k]));
        terms[k] = is_exclusive ? before : mine.tail;
    }
    return mine;
}

// Stages them again, with what the threads before come to in those before the first head.
sley_inline void sley_restage_terms(sley_shared sley_term *staged, const sley_term *terms, unsigned heads,
                                    sley_term earlier)
{
    const unsigned open = ~heads & (heads - 1);
    SLEY_EACH_ITEM staged[sley_first_place + k] =
        open >> k & 1 ? sley_join_terms(earlier, sley_value(terms[k])) : terms[k];
}

// The whole block calls it. After a barrier, *before has what the earlier tiles come to. A scan needs only its tail, so
// the tile before is enough if that has a head.
sley_inline void sley_exchange_totals(sley_shared sley_stretch *before, sley_global char *workspace,
                                      const sley_params *params, unsigned tile, sley_stretch all, bool needs_heads)
{
#if SLEY_WARP > 1
    if (sley_warp != 0)
        return;
    sley_stretch found = sley_neutral();
    if (!needs_heads && sley_may_glance_back(tile))
        found = sley_glance_back(workspace + params->workspace, tile, all);
    if (found.heads == 0)
        found = sley_look_back(workspace + params->workspace, tile, all, sley_neutral());
    if (sley_lane == 0)
        *before = found;
#else
    sley_global sley_stretch *const totals = (sley_global sley_stretch *)(workspace + params->workspace);
    if (sley_thread_x != 0)
        return;
    *before = sley_neutral();
    if (params->step == sley_totalling)
        totals[tile] = all;
    else if (params->step == sley_finishing)
        *before = totals[tile];
#endif
}
