// Fills that the driver has no call for. It follows loops.h.
typedef struct sley_params {
    sley_word pattern[SLEY_PATTERN_SIZE / SLEY_WORD_SIZE];
    sley_loops loops;
    long pattern_words, unused;
} sley_params;

sley_inline sley_count sley_item(int k)
{
    return ((sley_count)sley_block_x * SLEY_PER_THREAD + k) * SLEY_THREADS + sley_thread_x;
}

#if SLEY_PERIOD == 0
// One word for each item.
sley_entry(SLEY_THREADS) sley_fill_kernel(const sley_params params, sley_global sley_word *to)
{
#pragma unroll
    for (int k = 0; k < SLEY_PER_THREAD; k++) {
        if (sley_item(k) < (sley_count)params.loops.count) {
            const sley_location location = sley_locate(&params.loops, sley_item(k));
            to[params.loops.to + location.to + location.within] =
                params.pattern[location.within % (unsigned)params.pattern_words];
        }
    }
}
#else
// One aligned 16-byte chunk for each item, whatever the element's size and alignment. The pattern holds chunk c of the
// allocation at c % SLEY_PERIOD. Only the chunks at a run's ends are written in parts.
//
// A sector that is written in part has to be read first, and memory is slow to mix reads with writes. So a large fill
// has one launch for the lines at the ends of its runs, and another for those between.
enum { all_chunks, end_chunks, inner_chunks };
enum { per_line = 8 };

sley_entry(SLEY_THREADS) sley_fill_kernel(const sley_params params, sley_global sley_word *to)
{
#pragma unroll
    for (int k = 0; k < SLEY_PER_THREAD; k++) {
        if (sley_item(k) >= (sley_count)params.loops.count)
            return;
        const sley_location location = sley_locate(&params.loops, sley_item(k));
        const sley_offset begin = (sley_offset)params.loops.to + location.to;
        const sley_offset end = begin + (sley_offset)params.loops.run, first = (begin >> 7) * per_line,
                          last = ((end - 1) >> 7) * per_line;
        const sley_offset number = location.within;
        sley_offset chunk = (begin >> 4) + number;
        if (SLEY_CHUNKS == inner_chunks)
            chunk = first + number;
        else if (SLEY_CHUNKS != all_chunks)
            chunk = (number < per_line ? first : last) + number % per_line;
        const sley_offset within = chunk * 16 - begin, left = (sley_offset)params.loops.run - within;
        if (SLEY_CHUNKS == inner_chunks && (chunk < first + per_line || chunk >= last))
            continue;

        sley_word word = params.pattern[0];
        const unsigned phase = (sley_count)chunk % SLEY_PERIOD;
#pragma unroll
        for (int other = 1; other < SLEY_PERIOD; other++)
            if (phase == other)
                word = params.pattern[other];

        if (SLEY_CHUNKS == inner_chunks || (within >= 0 && left >= 16)) {
            to[chunk] = word;
        } else {
            const unsigned quarters[4] = {word.x, word.y, word.z, word.w};
            sley_global SLEY_BYTES(SLEY_EDGE_SIZE) *const parts =
                (sley_global SLEY_BYTES(SLEY_EDGE_SIZE) *)(to + chunk);
#pragma unroll
            for (int byte = 0; byte < 16; byte += SLEY_EDGE_SIZE)
                if (within + byte >= 0 && byte < left)
                    parts[byte / SLEY_EDGE_SIZE] = quarters[byte / 4] >> 8 * (byte % 4);
        }
    }
}
#endif
