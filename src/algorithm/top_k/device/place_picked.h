// Counts one tile's keys that are below their line's prefix, and those that have it. Once the counts have been scanned,
// it places them in that order, as far as there is room. Most tiles then have none, and read nothing.
enum { sley_tie = 1 << 16 }; // one total holds both counts

sley_entry(SLEY_THREADS) sley_place_picked_kernel(SLEY_SELECT_PARAMETERS)
{
    sley_shared_storage sley_total held[sley_warps];
    const unsigned line = sley_block_x / (unsigned)params.tiles, tile = sley_block_x - line * (unsigned)params.tiles;
    sley_global const sley_search *const search = SLEY_SEARCH(line);
    sley_global sley_count *const belows =
        (sley_global sley_count *)(workspace + params.counts) + 2 * line * params.tiles;
    sley_global sley_count *const ties = belows + params.tiles;
    sley_count next_below = 0, next_tie = 0;
    if (params.is_placing) {
        next_below = belows[tile] - belows[0];
        next_tie = search->below + (ties[tile] - ties[0]);
        if (belows[tile + 1] == belows[tile] && (ties[tile + 1] == ties[tile] || next_tie >= params.k))
            return;
    }

    // Only placing needs a thread's keys to be adjacent.
    const long first = (long)tile * sley_tile + sley_thread_x * (params.is_placing ? SLEY_ITEMS : 1);
    const sley_key prefix = search->prefix, mask = search->mask;
    sley_key own[SLEY_ITEMS];
    const int count = params.is_placing ? sley_load_own(own, SLEY_LINE(line), params.length, first, 1)
                                        : sley_load_own(own, SLEY_LINE(line), params.length, first, SLEY_THREADS);
    unsigned below_bits = 0, tie_bits = 0;
    SLEY_EACH_ITEM
    {
        const sley_key known = sley_key_of(own[k], &params.order) & mask;
        if (known < prefix)
            below_bits |= 1U << k;
        if (known == prefix)
            tie_bits |= 1U << k;
    }
    below_bits &= (1U << count) - 1;
    tie_bits &= (1U << count) - 1;
    sley_total all;
    const sley_total before =
        sley_scan_block(held, sley_count_bits(below_bits) + sley_count_bits(tie_bits) * sley_tie, &all);
    if (!params.is_placing) {
        if (sley_thread_x == 0) {
            belows[tile] = all % sley_tie;
            ties[tile] = all / sley_tie;
        }
        return;
    }

    next_below += before % sley_tie;
    next_tie += before / sley_tie;
    for (unsigned bits = below_bits | tie_bits; bits != 0; bits &= bits - 1) {
        const int k = sley_trailing_zeros(bits);
        const sley_count rank = below_bits >> k & 1 ? next_below++ : next_tie++;
        const long to = line * params.k + rank;
        if (rank >= params.k)
            continue;
        ((sley_global sley_key *)picked)[to] = SLEY_LINE(line)[first + k];
        if (params.position_size == sizeof(int))
            ((sley_global int *)positions)[to] = first + k;
        else
            ((sley_global long *)positions)[to] = first + k;
    }
}
