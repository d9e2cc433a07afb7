// For OpenCL: one block replaces the totals of the tiles with what the tiles before each come to.
typedef struct sley_params {
    long tiles, workspace;
} sley_params;

sley_entry(SLEY_THREADS) sley_scan_stretches_kernel(const sley_params params, sley_global char *workspace)
{
    sley_shared_storage sley_stretch held[sley_warps];
    sley_global sley_stretch *const totals = (sley_global sley_stretch *)(workspace + params.workspace);
    const long share = (params.tiles + SLEY_THREADS - 1) / SLEY_THREADS, first = share * sley_thread_x;
    const long end = first + share < params.tiles ? first + share : params.tiles;
    sley_stretch mine = sley_neutral(), all;
    for (long tile = first; tile < end; tile++)
        mine = sley_join(mine, sley_value(totals[tile]));
    sley_stretch before = sley_scan_block(held, mine, &all);
    for (long tile = first; tile < end; tile++) {
        const sley_stretch total = totals[tile];
        totals[tile] = before;
        before = sley_join(before, total);
    }
}
