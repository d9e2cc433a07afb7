// Copies and fills that the driver has no call for. It follows loops.h.
typedef struct sley_pattern {
    sley_word at[SLEY_PATTERN_SIZE / SLEY_WORD_SIZE];
} sley_pattern;

sley_inline sley_count sley_item(int k)
{
    return ((sley_count)sley_block_x * SLEY_PER_THREAD + k) * SLEY_THREADS + sley_thread_x;
}

#if SLEY_PERIOD == 0
// One word for each item, from `from` or, if that is null, from the pattern.
sley_entry(SLEY_THREADS)
    sley_move(const sley_loops loops, sley_global sley_word *__restrict__ to,
              sley_global const sley_word *__restrict__ from, const sley_pattern pattern, const unsigned pattern_words)
{
#pragma unroll
    for (int k = 0; k < SLEY_PER_THREAD; k++) {
        if (sley_item(k) < (sley_count)loops.count) {
            const sley_place place = sley_locate(&loops, sley_item(k));
            sley_word word;
            if (from)
                word = from[loops.from + place.from + place.within];
            else
                word = pattern.at[place.within % pattern_words];
            to[loops.to + place.to + place.within] = word;
        }
    }
}
#else
// One aligned 16-byte chunk for each item, whatever the element's size and alignment. The pattern holds chunk c of the
// allocation at c % SLEY_PERIOD. Only the chunks at a run's ends are written byte by byte.
sley_entry(SLEY_THREADS)
    sley_move(const sley_loops loops, sley_global sley_word *__restrict__ to,
              sley_global const sley_word *__restrict__ from, const sley_pattern pattern, const unsigned pattern_words)
{
#pragma unroll
    for (int k = 0; k < SLEY_PER_THREAD; k++) {
        if (sley_item(k) >= (sley_count)loops.count)
            return;
        const sley_place place = sley_locate(&loops, sley_item(k));
        const long begin = loops.to + place.to, end = begin + loops.run;
        const sley_count chunk = (sley_count)(begin >> 4) + place.within;
        const long first = (long)chunk << 4;

        sley_word word = pattern.at[0];
        const unsigned phase = chunk % SLEY_PERIOD;
#pragma unroll
        for (int other = 1; other < SLEY_PERIOD; other++)
            if (phase == other)
                word = pattern.at[other];

        if (first >= begin && first + 16 <= end) {
            to[chunk] = word;
        } else {
            const unsigned quarters[4] = {word.x, word.y, word.z, word.w};
#pragma unroll
            for (int byte = 0; byte < 16; byte++)
                if (first + byte >= begin && first + byte < end)
                    ((sley_global unsigned char *)to)[first + byte] = quarters[byte / 4] >> 8 * (byte % 4);
        }
    }
}
#endif
