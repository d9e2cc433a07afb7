// Decoupled look-back, which gives a tile the total of all those before it in the same pass. It follows block_scan.h
// and tile_status.cuh.
//
// Tiles are numbered as their blocks start, so one that is waited for is running. They form groups of 32. A tile
// publishes its total, and scans those of its group. The last of a group publishes the group's total and then, once it
// knows it, the inclusive prefix. A prefix is always folded from the left, a group at a time, so its bits don't depend
// on how far a reader had to look back.
#if SLEY_WARP > 1
// The workspace starts with the count of tiles taken, on a cache line of its own.
sley_inline unsigned sley_take_tile(char *memory)
{
    __shared__ unsigned tile;
    if (gridDim.x == 1)
        return 0;
    if (threadIdx.x == 0)
        tile = atomicAdd((unsigned *)memory, 1);
    __syncthreads();
    return tile;
}

sley_inline sley_total sley_groups_before(const volatile unsigned long *tile_status, long slot, int group,
                                          sley_total start)
{
    const int mine = group - 32 + sley_lane;
    for (;;) {
        sley_total own = start, so_far = start;
        const bool has_own = mine < 0 || sley_read_status(tile_status, slot + 2 * mine, &own);
        const bool has_so_far = mine < 0 || sley_read_status(tile_status, slot + 2 * mine + 1, &so_far);
        const unsigned known = sley_ballot(has_so_far), missing = sley_ballot(!has_own);
        const int nearest = 31 - __clz(known);
        if (known == 0 || missing >> nearest > 1)
            continue;
        sley_total before = sley_from_lane(so_far, nearest);
        for (int lane = nearest + 1; lane < 32; lane++)
            before = sley_join(before, sley_from_lane(own, lane));
        return before;
    }
}

// For one whole warp.
sley_inline sley_total sley_look_back(char *memory, unsigned tile, sley_total total, sley_total start)
{
    volatile unsigned long *const tile_status = (volatile unsigned long *)(memory + 128);
    const int group = tile / 32, in_group = tile % 32;
    if (gridDim.x == 1)
        return start;
    if (sley_lane == 0)
        sley_publish_status(tile_status, tile, total);
    sley_total mine = total;
    for (bool is_known = sley_lane >= in_group; !__all_sync(~0U, is_known);)
        is_known = is_known || sley_read_status(tile_status, 32L * group + sley_lane, &mine);
    mine = sley_scan_lanes(mine);

    const bool ends_group = in_group == 31 && sley_lane == 31;
    if (ends_group)
        sley_publish_status(tile_status, gridDim.x + 2L * group, mine);
    const sley_total before = sley_groups_before(tile_status, gridDim.x, group, start);
    if (ends_group)
        sley_publish_status(tile_status, gridDim.x + 2L * group + 1, sley_join(before, mine));
    const sley_total within = sley_from_lane(mine, in_group - 1);
    return in_group > 0 ? sley_join(before, within) : before;
}

// Whether a tile may do without sley_look_back. Later groups rely on the last of each to call it.
sley_inline bool sley_may_glance_back(unsigned tile)
{
    return tile > 0 && tile % 32 != 31;
}

// For one whole warp of such a tile: publishes its total, and returns that of the tile before. It may still look back.
sley_inline sley_total sley_glance_back(char *memory, unsigned tile, sley_total total)
{
    volatile unsigned long *const tile_status = (volatile unsigned long *)(memory + 128);
    if (sley_lane == 0)
        sley_publish_status(tile_status, tile, total);
    while (!__all_sync(~0U, sley_read_status(tile_status, tile - 1, &total)))
        continue;
    return total;
}
#endif
