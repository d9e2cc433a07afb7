// Checks each segment's offsets, and sets the bit of its first element. No two segments that have elements start at the
// same one, so adding a bit sets it. Before the bits come the first offset and the last.
enum { sley_index_error_segment = 2 };

typedef struct sley_params {
    sley_layout offsets;
    long offset_size, segments, count, marks;
} sley_params;

sley_entry(SLEY_THREADS) sley_mark_heads_kernel(const sley_params params, sley_global const char *offsets,
                                                sley_global char *workspace, sley_global sley_index_error *index_error)
{
    const sley_count segment = (sley_count)sley_block_x * SLEY_THREADS + sley_thread_x;
    if (segment >= (sley_count)params.segments)
        return;
    sley_global long *const covered = (sley_global long *)(workspace + params.marks);
    const long start = sley_read_position(offsets, &params.offsets, segment, params.offset_size);
    const long end = sley_read_position(offsets, &params.offsets, segment + 1, params.offset_size);
    if (start < 0 || start > end || end > params.count) {
        sley_note_index_error(index_error, sley_index_error_segment, segment, end, params.count);
        return;
    }
    if (segment == 0)
        covered[0] = start;
    if (segment == params.segments - 1)
        covered[1] = end;
    if (start < end)
        sley_add_atomically((sley_global unsigned *)(covered + 2) + start / 32, 1U << start % 32);
}
