// Checks the offsets, and lists each segment by its length: bin k has those that take 2^k threads, and the long bin
// has each tile of those that take more than a block. Bin 0 needs no list. The order in a list depends on timing, and
// no result does.
typedef struct sley_binning_params {
    sley_params common;
    sley_layout offsets;
    long segments, count, capacities[sley_bins];
} sley_binning_params;

sley_entry(SLEY_THREADS)
    sley_bin_segments_kernel(const sley_binning_params params, sley_global const char *offsets,
                             sley_global char *workspace, sley_global sley_index_error *index_error)
{
    sley_shared_storage unsigned counts[sley_bins];
    sley_global sley_tally *const tally = SLEY_TALLY(params.common);
    const long number = (long)sley_block_x * SLEY_THREADS + sley_thread_x;
    for (int bin = sley_thread_x; bin < sley_bins; bin += SLEY_THREADS)
        counts[bin] = 0;
    sley_barrier();

    sley_segment segment = {0, 0, 0};
    if (number < params.segments) {
        const long begin = SLEY_OFFSET(offsets, params.offsets, number);
        const long end = SLEY_OFFSET(offsets, params.offsets, number + 1);
        if (begin >= 0 && begin <= end && end <= params.count) {
            segment.begin = begin;
            segment.length = end - begin;
        } else {
            sley_note_index_error(index_error, sley_index_error_segment, number, end, params.count);
            tally->is_unsound = 1;
        }
    }
    unsigned entries = 0, rank = 0;
    int own_bin = sley_long_bin;
    if (segment.length > 1 && segment.length <= SLEY_ITEMS) {
        counts[0] = 1;
    } else if (segment.length > 1) {
        entries = (segment.length - 1) / sley_tile + 1;
        if (entries == 1)
            own_bin = 32 - (int)sley_leading_zeros((unsigned)(segment.length - 1) / SLEY_ITEMS);
        rank = sley_add_atomically(&counts[own_bin], entries);
    }
    sley_barrier();
    if (sley_thread_x == 0 && counts[0] && !tally->has_short)
        tally->has_short = 1;
    for (int bin = sley_thread_x + 1; bin < sley_bins; bin += SLEY_THREADS)
        if (counts[bin] > 0)
            counts[bin] = sley_add_atomically(&tally->counts[bin], counts[bin]);
    sley_barrier();

    const long first = (long)counts[own_bin] + rank;
    if (first + entries > params.capacities[own_bin]) // segments overlap, so some other one runs backwards
        return;
    for (; segment.tile < entries; segment.tile++)
        SLEY_LIST(params.common, own_bin)[first + segment.tile] = segment;
    for (int pass = 0; pass < sley_passes_for(segment.length); pass++)
        tally->needs_pass[pass] = 1;
}
