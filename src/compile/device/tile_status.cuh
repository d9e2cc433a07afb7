// The tile status array, through which a thread block passes a total to another of the same launch. It starts as zeros.
// Each 32 bits of a total are stored together with their own ready flag, so no fence is needed. For CUDA only.
#if SLEY_WARP > 1
template <class T> sley_inline void sley_publish_status(volatile unsigned long *tile_status, long tile, T total)
{
    const sley_words_of<T> value = {total};
#pragma unroll
    for (int k = 0; k < value.count; k++)
        tile_status[tile * value.count + k] = 1UL << 32 | value.words[k];
}

// Returns whether it has been published.
template <class T> sley_inline bool sley_read_status(const volatile unsigned long *tile_status, long tile, T *total)
{
    sley_words_of<T> value = {*total};
    unsigned flags = 1;
#pragma unroll
    for (int k = 0; k < value.count; k++) {
        const unsigned long flagged = tile_status[tile * value.count + k];
        value.words[k] = flagged;
        flags &= flagged >> 32;
    }
    *total = value.whole;
    return flags;
}

template <class T> sley_inline void sley_clear_status(volatile unsigned long *tile_status, long tile)
{
#pragma unroll
    for (int k = 0; k < sley_words_of<T>::count; k++)
        tile_status[tile * sley_words_of<T>::count + k] = 0;
}

// Waits for `most` tiles that are so far apart, or for as many of them as the grid has, and clears them. All their
// loads are under way at once.
template <int most, class T>
sley_inline void sley_take_statuses(volatile unsigned long *tile_status, int first, int apart, T *totals)
{
    enum { words = sley_words_of<T>::count };
    sley_words_of<T> values[most];
    for (unsigned flags = 0; !flags;) {
        unsigned long flagged[most][words];
#pragma unroll
        for (int k = 0; k < most * words; k++) {
            const int tile = first + k / words * apart;
            flagged[k / words][k % words] = tile < gridDim.x ? tile_status[tile * words + k % words] : 1UL << 32;
        }
        flags = 1;
#pragma unroll
        for (int k = 0; k < most * words; k++) {
            values[k / words].words[k % words] = flagged[k / words][k % words];
            flags &= flagged[k / words][k % words] >> 32;
        }
    }
#pragma unroll
    for (int k = 0; k < most; k++) {
        if (first + k * apart < gridDim.x)
            sley_clear_status<T>(tile_status, first + k * apart);
        totals[k] = values[k].whole;
    }
}
#endif
