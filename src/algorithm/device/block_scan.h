// Scans across a warp and across a block, of any sley_total. It follows operators.h.

sley_inline sley_total sley_scan_lanes(sley_total mine)
{
#pragma unroll
    for (int apart = 1; apart < SLEY_WARP; apart *= 2) {
        const sley_total earlier = sley_from_lane(mine, sley_lane - apart);
        if (sley_lane >= apart)
            mine = sley_join(earlier, mine);
    }
    return mine;
}

#define sley_total_of_lanes(mine) sley_from_lane(sley_scan_lanes(mine), SLEY_WARP - 1)

// Returns what the warps before this one come to, given each one's total. `held` has room for those.
sley_inline sley_total sley_scan_warps(sley_shared sley_total *held, sley_total mine, sley_total *all)
{
    if (sley_lane == 0)
        held[sley_warp] = mine;
    sley_barrier();
    sley_total before = sley_neutral();
#if SLEY_WARP > 1
    *all = before;
#pragma unroll
    for (int warp = 0; warp < sley_warps; warp++) {
        if (warp == sley_warp)
            before = *all;
        *all = sley_join(*all, held[warp]);
    }
#else
#pragma unroll 1
    for (int apart = 1; apart < sley_warps; apart *= 2) {
        if (sley_warp >= apart)
            mine = sley_join(sley_value(held[sley_warp - apart]), mine);
        sley_barrier();
        held[sley_warp] = mine;
        sley_barrier();
    }
    *all = held[sley_warps - 1];
    if (sley_warp > 0)
        before = held[sley_warp - 1];
#endif
    return before;
}

// Returns what the threads before this one come to. It is a barrier, as sley_scan_warps is.
sley_inline sley_total sley_scan_block(sley_shared sley_total *held, sley_total mine, sley_total *all)
{
    const sley_total so_far = sley_scan_lanes(mine), earlier = sley_from_lane(so_far, sley_lane - 1);
    const sley_total warps_before = sley_scan_warps(held, sley_from_lane(so_far, SLEY_WARP - 1), all);
    return sley_lane > 0 ? sley_join(warps_before, earlier) : warps_before;
}
