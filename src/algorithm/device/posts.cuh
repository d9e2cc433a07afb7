// How a block hands a sley_total to another of the same launch, through a board that starts as zeros. Each word of the
// value is posted together with its own flag, so no fence is needed. It is for CUDA only.
#if SLEY_WARP > 1
enum { sley_words = (sizeof(sley_total) + 3) / 4 };

union sley_posting {
    sley_total total;
    unsigned words[sley_words];
};

sley_inline void sley_post(volatile unsigned long *board, long slot, sley_total total)
{
    const sley_posting value = {total};
#pragma unroll
    for (int k = 0; k < sley_words; k++)
        board[slot * sley_words + k] = 1UL << 32 | value.words[k];
}

sley_inline bool sley_read_post(const volatile unsigned long *board, long slot, sley_total *total)
{
    sley_posting value = {*total};
    unsigned flags = 1;
#pragma unroll
    for (int k = 0; k < sley_words; k++) {
        const unsigned long word = board[slot * sley_words + k];
        value.words[k] = word;
        flags &= word >> 32;
    }
    *total = value.total;
    return flags;
}

sley_inline void sley_clear_post(volatile unsigned long *board, long slot)
{
#pragma unroll
    for (int k = 0; k < sley_words; k++)
        board[slot * sley_words + k] = 0;
}
#endif
